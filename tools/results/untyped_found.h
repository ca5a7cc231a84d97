// Between typed rows and those that are still JSON.
#pragma once

#include "conformance/request/found_inputs.h"
#include "conformance/results/results_json.h"

FoundInputs typed_found_inputs_of(Arena *arena, const Row *row);

// Of a run, or of `eval`.
bool results_of_document(const json_t *document, Results *results, Error *error);
