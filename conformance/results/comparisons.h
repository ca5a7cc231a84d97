// Where the providers of one sweep differ, as JSON. docs/results.md describes the fields.
#pragma once

#include "conformance/sweep/sweep.h"

// Appends one entry for each pair. `rows` identify the job's compared kernels.
void list_comparisons(const Job *job, const SweepOutcome *outcome, const json_t *rows,
                      json_t *comparisons);
