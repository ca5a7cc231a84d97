// A result's histogram and its cells, as fields of a row.
#pragma once

#include <jansson.h>

#include "conformance/oracle/result.h"

void row_set_statistics(json_t *row, int arity, const Result *result);

// Of two pieces of a run. NULL if either is damaged.
json_t *join_binades(const json_t *first, const json_t *second);
json_t *join_grids(const json_t *first, const json_t *second);

// The error that a cell's ceiling stands for, rounded up to a short decimal.
double error_under_ceiling(u32 ceiling);
