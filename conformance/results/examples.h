// One input and its result, as JSON. docs/results.md describes the fields.
#pragma once

#include <jansson.h>

#include "conformance/oracle/result.h"

// "args", and "exact_args" if a NaN's bits matter.
json_t *input_json(const Signature *signature, const Input *input);

json_t *example_json(Oracle *oracle, const Example *example, bool unwritten);

// With its index.
json_t *indexed_example(Oracle *oracle, const Result *result, const Example *example);
