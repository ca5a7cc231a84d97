// Which of several providers did best at one function.
#pragma once

#include "conformance/results/row.h"

// Whether two rows are of one function, variant and rounding, and so had the same inputs.
bool is_same_test(const Row *row, const Row *other);

// For a modelled row, the largest in its spread.
double cautious_ulp(const Row *row);

// Whether the row has a rival among `rows`, and none that is better. Passing counts first, then
// fewer faults, a smaller cautious_ulp() to three decimals, and fewer misrounded results.
bool is_best(const Row *row, const Rows *rows);
