// What a block of the screen kernel keeps in shared memory for each provider, and hands in once.
#pragma once

#include "device_code/check/fast_filter.h"
#include "device_code/check/fast_filter_f32.h"
#include "device_code/gpu/kernel_batch.h"

// The sieve takes no error of 2^21 ulps or more.
enum { HALF_OCTAVES = 48, CHECKSUM_PARTS = 3, PART_BITS = 22 };

typedef struct {
    Limits limits;
    F32Limits f32_limits;
    u32 checksum[CHECKSUM_PARTS]; // in parts, since these atomics are faster
    u32 errors[HALF_OCTAVES];     // of those that were taken, if above 0.5
} BlockState;

__shared__ BlockState block_states[PROVIDERS];

// What the sieve made of a thread's inputs, for one provider: a bit for each input.
typedef struct {
    u32 misrounded, left; // those left were not taken
} Share;

INLINE u32 lowest_bit(u32 mask) { return mask & (0 - mask); }

// The input of a mask's lowest bit.
INLINE u32 lowest_of(u32 mask) {
    return blockIdx.x * BLOCK_INPUTS + threadIdx.x + (__ffs(mask) - 1) * BLOCK_THREADS;
}

// The skim's limits are those of `cell`.
INLINE void start_block_states(Findings *findings, Tolerance safe, u32 offset, u32 cell) {
    UNROLLED
    for (u32 first = 0; first < PROVIDERS * HALF_OCTAVES; first += BLOCK_THREADS)
        if (u32 i = first + threadIdx.x; i < PROVIDERS * HALF_OCTAVES)
            block_states[i / HALF_OCTAVES].errors[i % HALF_OCTAVES] = 0;
    if (threadIdx.x >= PROVIDERS)
        return;
    Counters *counters = &findings->counters[threadIdx.x];
    BlockState *own = &block_states[threadIdx.x];
    u32 ceiling = SHARED_READ(u32, counters->ceilings[cell]);
    own->limits = limits_from(counters, safe, offset);
    own->f32_limits = f32_limits_from(own->limits, ceiling);
    for (u32 part = 0; part < CHECKSUM_PARTS; part++)
        own->checksum[part] = 0;
}

INLINE void count_error(u32 provider, u32 half_octave) {
    atomicAdd(&block_states[provider].errors[half_octave], 1U);
}

// `kept` is in memory, while a loop over inputs has its shares in registers.
INLINE void finish_share(u32 provider, Share share, u64 checksum, Share *kept) {
    kept[provider].misrounded = share.misrounded;
    kept[provider].left = share.left;
    UNROLLED
    for (u32 part = 0; part < CHECKSUM_PARTS; part++)
        atomicAdd(&block_states[provider].checksum[part],
                  (u32)(checksum >> part * PART_BITS) % (1U << PART_BITS));
}

// If `skimmed`, the errors that were counted are the misrounded results, and all are of `cell`.
INLINE void flush_block_states(Findings *findings, bool by_f32_filter, u32 cell) {
    ROLLED
    for (u32 i = threadIdx.x; i < PROVIDERS * HALF_OCTAVES; i += BLOCK_THREADS) {
        Counters *counters = &findings->counters[i / HALF_OCTAVES];
        u32 count = block_states[i / HALF_OCTAVES].errors[i % HALF_OCTAVES];
        if (count != 0)
            atomicAdd(&counters->histogram[bucket_of_half_octave(i % HALF_OCTAVES)], count);
        if (count != 0 && by_f32_filter)
            atomicAdd(&counters->misrounded[cell], count);
    }
    if (threadIdx.x < PROVIDERS) {
        const u32 *parts = block_states[threadIdx.x].checksum;
        atomicAdd(&findings->counters[threadIdx.x].checksum,
                  parts[0] + ((u64)parts[1] << PART_BITS) + ((u64)parts[2] << 2 * PART_BITS));
    }
}
