// What a history remembers beyond any one of its runs. The summaries say which runs must be read.
// If memory runs out, the arena of the Results that a query fills says so.
#pragma once

#include "tools/history/history.h"

// The last readable run before *end, which becomes its index. A row that it did not measure is
// taken from the last run that did, and marked `recalled`.
bool query_last_run(History *history, size_t *end, Results *last);

// Completes the baseline that was read from `path`, from the runs before `end`. A row that it lacks
// is held to its first later measurement; and one that has since become a known failure in
// `latest`, to its first failure. Gives the name of a lost run that may have had an earlier one, or
// NULL.
const char *complete_baseline(History *history, size_t end, const char *path, Results *baseline,
                              const Rows *latest);

// Rows that have nothing but their found inputs, as --replay takes them. A run hands on all that it
// replayed, so for each row it is enough to read the last run of each kind of inputs.
Results query_found_inputs(History *history, size_t end);
