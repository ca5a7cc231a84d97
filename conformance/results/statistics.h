// A result's histogram and its cells, as a row shows them.
#pragma once

#include "conformance/oracle/result.h"
#include "conformance/results/row.h"

void row_set_statistics(Arena *arena, Row *row, int arity, const Result *result);

// Of two chunks of a run. NULL if either is damaged.
Binades *merge_binades(Arena *arena, const Binades *first, const Binades *second);
RowGrid *merge_grids(Arena *arena, const RowGrid *first, const RowGrid *second);

// The error that a cell's ceiling stands for, rounded up to a short decimal.
double error_under_ceiling(u32 ceiling);
