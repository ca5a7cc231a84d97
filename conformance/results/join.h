// Joins the rows of two pieces of a run into those of one that had the inputs of both. The order
// changes nothing. Pieces may come from files, so nothing in them is taken on trust.
#pragma once

#include <jansson.h>

#include "support/error.h"

// Each gives a new list, which shares what it can with the two. NULL, with an ERROR_USAGE, if they
// are not pieces of one run. A row that could not run in one piece has not run.
json_t *join_rows(const json_t *rows, const json_t *more, Error *error);
json_t *join_comparisons(const json_t *comparisons, const json_t *more, Error *error);

bool row_is_measured(const json_t *row);

// A new row, without what only joining needs. With `complete` it gets its final verdict; it is then
// NULL if it does not hold exactly the inputs of its generators.
json_t *finish_row(const json_t *row, bool complete, Error *error);
