// Where the providers of one sweep differ.
#pragma once

#include "conformance/results/results.h"
#include "conformance/sweep/sweep.h"

// The values of a difference's `nearer`, in the order of its examples.
extern const char *const OUTCOME_NAMES[OUTCOME_COUNT];

// Appends a comparison for each pair. The rows of `results` are those of the job's compared
// kernels.
void list_comparisons(const Job *job, const SweepOutcome *outcome, Results *results);
