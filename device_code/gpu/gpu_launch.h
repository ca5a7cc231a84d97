// What the host hands to our own GPU kernels.
#pragma once

#include "device_code/check/counters.h"

enum { BLOCK_THREADS = 256, THREAD_INPUTS = 32, BLOCK_INPUTS = BLOCK_THREADS * THREAD_INPUTS };

// For each thread of a provider's kernel.
enum { PROVIDER_THREAD_INPUTS = 8 };

// The offsets from `start` on, of a span. The arrays lie `pitch` bytes apart from `arrays`: the
// arguments, then each provider's results. Each has a spare block after its last.
typedef struct {
    Span span;
    u32 start, count;
    char *arrays;
    u64 pitch;
} Batch;

// These mirror the kernels' parameters.
typedef struct {
    Batch batch;
    Generator generator;
    u64 poison, outputs;
    Progression inputs;
} GenerateArguments;

typedef struct {
    Batch batch;
    Tolerance safe;
    const Rule *rule;
    Findings *findings;
    u64 compared;
    Progression inputs;
} ScreenArguments;
