// Of two pieces' examples, those that one run would have kept. Each gives a new reference, or NULL
// for damage.
#pragma once

#include <jansson.h>

// The highest rank, and of those the lowest index. Either may be JSON's null.
json_t *join_worst(const json_t *first, const json_t *second);

json_t *join_earliest(const json_t *first, const json_t *second);
json_t *join_fault_examples(const json_t *first, const json_t *second);
json_t *join_peaks(const json_t *first, const json_t *second);

// The earliest for each value of `nearer`.
json_t *join_differences(const json_t *first, const json_t *second);
