// Results as JSON rows. docs/results.md describes the fields.
#pragma once

#include "conformance/request/request.h"
#include "conformance/results/row_key.h"
#include "conformance/sweep/sweep.h"

// The fields that identify a row. A NULL provider is a claimed result.
json_t *row_new(const Case *wanted, const Provider *provider, Rounding rounding);

// For the verdicts `skipped` and `error`.
void row_set_not_run(json_t *row, const char *verdict, const char *reason);

// The verdict, counts, examples and checksum, of a row or of one of its tallies.
void row_set_measures(json_t *row, const Sweep *sweep, const Result *result);

// As a piece: see join/join.h.
void row_set_result(json_t *row, const Request *request, const Sweep *sweep,
                    const SweepOutcome *outcome, int provider);

// What a modelled function did with its instructions pushed low, and high.
void row_set_spread(json_t *row, const Sweep *sweep, const Result ends[2]);

// The input on which it crashed, hung or ended the process.
void row_set_fatal_input(json_t *row, const Function *function, const Input *input, InputSet tally);

// A row of `eval`.
void row_set_evaluation(json_t *row, const Request *request, const Function *function,
                        Rounding rounding, const Example *example, bool unwritten);
