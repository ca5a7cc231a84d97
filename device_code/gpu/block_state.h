// What a block of the screen kernel keeps in shared memory for each provider. start_block_states()
// reads the limits, and flush_block_states() adds the counts to device memory, each once. The
// host defines PROVIDERS and BOUND_VARIES.
#pragma once

#include "device_code/check/fast_filter_f32.h"
#include "device_code/check/varying_bounds.h"
#include "device_code/gpu/kernel_batch.h"

// The checksum is summed in parts of PART_BITS bits, since 32-bit atomics are faster.
enum { HALF_OCTAVES = 48, CHECKSUM_PARTS = 3, PART_BITS = 22 };
enum { WITHIN_HALF = HALF_OCTAVES - 1 };
static_assert(WITHIN_HALF > 2 * 22, "the filters take errors from 2^-1 up to 2^21 ulps");
static_assert(CHECKSUM_PARTS * PART_BITS >= 64, "the parts cover the checksum");
static_assert(BLOCK_THREADS <= 1 << (32 - PART_BITS), "a block's sum of one part cannot overflow");
static_assert(PROVIDERS <= BLOCK_THREADS, "each provider has a thread to start its state");
static_assert(PROVIDERS <= MAX_COMPARED, "Findings has counters for each provider");

typedef struct {
    Tolerance safe;
    Limits limits;                // as of the block's start
    F32Limits f32_limits;         // the same, for the cell of the block's first input
    u32 checksum[CHECKSUM_PARTS]; // lowest part first
    // Results taken with an error above 0.5, by half_octave_of() and by whether they are misrounded
    // and too large. In a directed mode such a result may have a smaller error: see WITHIN_HALF.
    u32 errors[HALF_OCTAVES][2];
} BlockState;

#define HAS_F32_FILTER                                                                      \
    (FORMAT == FORMAT_F32 && SIGNATURE.result == FORMAT_F32 && ROUNDING == ROUND_NEAREST && \
     !BOUND_VARIES)

// What the fast filters made of one provider's results, with a bit for each of a thread's inputs.
// Those in neither mask are correct.
typedef struct {
    u32 misrounded; // taken as misrounded
    u32 left;       // not taken
    u32 other;      // taken as correct, and may differ from another such result
} ThreadMarks;
static_assert(THREAD_INPUTS == 32, "a thread's inputs fill a mask exactly");

INLINE u32 lowest_bit(u32 mask) { return mask & (0 - mask); }

// The position in the batch of the input that a mask's lowest bit stands for.
INLINE u32 lowest_of(u32 mask) {
    return blockIdx.x * BLOCK_INPUTS + threadIdx.x + (__ffs(mask) - 1) * BLOCK_THREADS;
}

// `offset` is that of the block's first input, and `cell` its cell. A barrier must follow.
INLINE void start_block_states(BlockState *states, Findings *findings, Tolerance safe, u32 offset,
                               u32 cell) {
    UNROLLED
    for (u32 first = 0; first < PROVIDERS * HALF_OCTAVES; first += BLOCK_THREADS)
        if (u32 i = first + threadIdx.x; i < PROVIDERS * HALF_OCTAVES) {
            u32 *counts = states[i / HALF_OCTAVES].errors[i % HALF_OCTAVES];
            counts[0] = counts[1] = 0;
        }
    if (threadIdx.x >= PROVIDERS)
        return;
    Counters *counters = &findings->counters[threadIdx.x];
    BlockState *own = &states[threadIdx.x];
    u32 ceiling = SHARED_READ(u32, counters->ceilings[cell]);
    own->safe = safe;
    own->limits = limits_from(counters, safe, offset);
    own->f32_limits = f32_limits_from(own->limits, safe, ceiling);
    for (u32 part = 0; part < CHECKSUM_PARTS; part++)
        own->checksum[part] = 0;
}

INLINE void count_error(BlockState *own, u32 half_octave, bool too_large) {
    atomicAdd(&own->errors[half_octave][too_large], 1U);
}

// For what the general fast filter made of a result.
INLINE void count_filtered(BlockState *own, const Filtered *found) {
    bool too_large = found->misrounded & found->too_large;
    if (found->error > 0.5)
        count_error(own, half_octave_of(found->error), too_large);
    else if (ROUNDING != ROUND_NEAREST && too_large)
        count_error(own, WITHIN_HALF, true);
}

INLINE void add_checksum(BlockState *own, u64 checksum) {
    UNROLLED
    for (u32 part = 0; part < CHECKSUM_PARTS; part++)
        atomicAdd(&own->checksum[part], (u32)(checksum >> part * PART_BITS) % (1U << PART_BITS));
}

// If the block took the binary32 filter, the errors that it counted are also its misrounded
// results, and all are in `cell`.
INLINE void flush_block_states(const BlockState *states, Findings *findings, bool by_f32_filter,
                               u32 cell) {
    ROLLED
    for (u32 i = threadIdx.x; i < PROVIDERS * HALF_OCTAVES; i += BLOCK_THREADS) {
        Counters *counters = &findings->counters[i / HALF_OCTAVES];
        const u32 *counts = states[i / HALF_OCTAVES].errors[i % HALF_OCTAVES];
        u32 count = counts[0] + counts[1];
        if (counts[1] != 0)
            atomicAdd(&counters->too_large, counts[1]);
        if (count != 0 && i % HALF_OCTAVES != WITHIN_HALF)
            atomicAdd(&counters->histogram[bucket_of_half_octave(i % HALF_OCTAVES)], count);
        if (count != 0 && by_f32_filter)
            atomicAdd(&counters->misrounded[cell], count);
    }
    if (threadIdx.x < PROVIDERS) {
        const u32 *parts = states[threadIdx.x].checksum;
        atomicAdd(&findings->counters[threadIdx.x].checksum,
                  parts[0] + ((u64)parts[1] << PART_BITS) + ((u64)parts[2] << 2 * PART_BITS));
    }
}

// These are in follow_up.h and property_kernel.h.
EXPORTED void follow_up(const Batch &batch, const Rule *rule, Findings *findings,
                        BlockState *states, u32 compared, ThreadMarks *marks, bool by_f32_filter,
                        bool one_cell);
EXPORTED void keep_for_audit(const Batch &batch, const Rule *rule, Findings *findings, u32 at,
                             bool as_stored);
EXPORTED void count_rated(const Batch &batch, const Rule *rule, Findings *findings, u32 start,
                          u32 end);
EXPORTED void count_broken_properties(const Batch &batch, const Rule *rule, Findings *findings,
                                      u32 end, u32 provider, u32 left, bool one_cell);
