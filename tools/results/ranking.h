// Which of several providers did best at one function.
#pragma once

#include <jansson.h>
#include <stdbool.h>

// Whether two rows are of one function, variant and rounding, and so had the same inputs.
bool is_same_test(const json_t *row, const json_t *other);

// Neither skipped nor an error.
bool was_measured(const json_t *row);

// For a modelled row, the largest in its spread.
double cautious_ulp(const json_t *row);

// Whether the row has a rival among `rows`, and none that is better. Passing counts first, then
// fewer faults, a smaller cautious_ulp() to three decimals, and fewer misrounded results.
bool is_best(const json_t *row, const json_t *rows);
