// What a history remembers beyond any one of its runs. The summaries say which runs must be read.
#pragma once

#include "tools/history/history.h"

// The last readable run before `end`, with its index in *index, or NULL. A row that it did not
// measure is taken from the last run that did, and marked "recalled".
json_t *query_last_run(History *history, size_t end, size_t *index);

// Completes a baseline from the runs before `end`. A row that it lacks is held to its first later
// measurement; and one that has since become a known failure in `rows`, to its first failure.
// Its "gaps" become the names of lost runs that may have had an earlier one.
void complete_baseline(History *history, size_t end, json_t *baseline, const json_t *rows);

// Rows that have nothing but their found inputs, as --replay takes them. A run hands on all that it
// replayed, so for each row it is enough to read the last run of each kind of inputs.
json_t *query_found_inputs(History *history, size_t end);
