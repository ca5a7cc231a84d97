// What the host hands to our own GPU kernels. For each batch it launches `generate`, if any
// provider needs arguments or poison, then each provider's kernel, then `screen`. With properties
// to check, `generate_partners` and the providers' kernels for those come before the screen.
#pragma once

#include "device_code/check/counters.h"

// Thread t of a block has the block's inputs t, t + BLOCK_THREADS and so on, so that neighbouring
// threads read neighbouring memory.
enum { BLOCK_THREADS = 256, THREAD_INPUTS = 32, BLOCK_INPUTS = BLOCK_THREADS * THREAD_INPUTS };

// For each thread of a provider's kernel.
enum { PROVIDER_THREAD_INPUTS = 8 };

// The part of a span that is on the device at once. Each array has a spare block after its last, so
// that a kernel may read or write past the end without a test.
typedef struct {
    Span span;
    u32 start, count; // the first input's offset in the span, and how many there are
    char *arrays;     // in device memory: each argument's, then each provider's results
    u64 pitch;        // bytes from one array to the next
    // Where the screen reads the last provider's results. An operator's own array has no spare
    // block.
    const char *last_results;
    // If its step is not 0, our kernels work the inputs out from it, and need no array of them.
    Progression inputs;
    u32 has_arguments; // whether their arrays are written
    OperationId operation;
} Batch;

// After the batch's own arrays come those of each partner, laid out alike. Only a function of one
// argument has partners.
INLINE char *partner_arrays(const Batch *batch, int providers, int partner) {
    return batch->arrays + (u64)((1 + partner) * (1 + providers)) * batch->pitch;
}

// These mirror the kernels' parameters.
typedef struct {
    Batch batch;
    Generator generator;
    u64 poison, poisoned; // the second has a bit for each provider whose results get the first
} GenerateArguments;

typedef struct {
    Batch batch;
    const Rule *rule;
    const Findings *findings;
} PartnerArguments;

typedef struct {
    Batch batch;
    Tolerance safe;
    const Rule *rule;
    Findings *findings;
    u64 compared; // the first so many providers are compared in pairs
} ScreenArguments;
