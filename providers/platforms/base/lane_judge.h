// What a vector entry point needs of the checker, since one input can have several results there.
#pragma once

#include "generators/generator.h"

typedef struct {
    // The worst of `count` different results.
    u64 (*worst)(void *context, const Input *input, const u64 *results, int count);
    // Whether the input with this input_hash() is one of the function's edges.
    bool (*is_edge)(const void *context, u64 hash);
    void *context;
} LaneJudge;

static inline u64 input_hash(const Input *input) {
    return splitmix64(splitmix64(splitmix64(input->bits[0]) ^ input->bits[1]) ^ input->bits[2]);
}
