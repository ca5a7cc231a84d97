// The worst and failing inputs that a row of results knows of, to be tried again.
#pragma once

#include "conformance/request/request.h"

enum { MOST_FOUND_INPUTS = 4096 };

// A found input is [arguments with spaces between, got, ulp or null, whether it is a violation].
// If its result has ever changed, the entry as it was first found follows.
enum { FOUND_ARGUMENTS, FOUND_GOT, FOUND_ULP, FOUND_VIOLATION, FOUND_FIRST };

// By their arguments: the row's examples, those of its tallies, and all that it replayed. Past
// MOST_FOUND_INPUTS, those that pass with the least errors are dropped.
json_t *found_inputs_of(const json_t *row);

// Infinite for null.
double found_ulp(const json_t *found);

bool parse_found_input(const Function *function, const char *arguments, Input *input);

// Appends the Inputs that any row of that function in `rows` found, each once.
void list_found_inputs(const json_t *rows, const Case *wanted, const IndexedRange *ranges,
                       Text *inputs);
