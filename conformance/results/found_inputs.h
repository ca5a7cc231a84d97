// The worst and failing inputs that a row of results knows of, to be tried again.
#pragma once

#include "conformance/request/request.h"
#include "conformance/results/row.h"

enum { MOST_FOUND_INPUTS = 4096 };

// All that the row replayed, the examples of its tallies, and its own, each once. Past
// MOST_FOUND_INPUTS, those that pass with the least errors are dropped. They point into the row.
FoundInputs found_inputs_of(Arena *arena, const Row *row);

bool parse_found_input(const Function *function, const char *arguments, Input *input);

// Appends the Inputs that any row of that function found, each once. `rows` may be NULL.
void list_found_inputs(const Rows *rows, const Case *wanted, const IndexedRange *ranges,
                       Text *inputs);
