// Runs check/fast_filter_f32.h over a full block whose inputs form a progression within one cell,
// as those of a sweep do. The inputs follow from the first, so only the results are read from
// memory.
#pragma once

#include "device_code/gpu/kernel_screen.h"

// Filters every provider's result for one input, whose mark is `bit`. Misrounded results are marked
// only for comparisons: flush_block_states() counts them from their errors.
INLINE void filter_input_f32(Input input, const u32 *got, const F32Limits *limits, u32 bit,
                             ThreadMarks *marks) {
    Interval interval = interval_of(enclosure_at(input));
    if (!f32_is_ordinary(interval)) {
        UNROLLED
        for (u32 p = 0; p < PROVIDERS; p++)
            marks[p].left |= f32_is_right_extreme(interval, got[p], limits[p]) ? 0 : bit;
        return;
    }
    EnclosureInUlps value = enclosure_in_ulps(interval);
    UNROLLED
    for (u32 p = 0; p < PROVIDERS; p++) {
        float error = 0;
        if (f32_is_correct(&value, got[p], limits[p]))
            continue;
        if (f32_is_misrounded(&value, got[p], limits[p], &error)) {
            marks[p].misrounded |= PROVIDERS > 1 ? bit : 0;
            count_error(&block_states[p], f32_half_octave(error), error > 0);
        } else {
            marks[p].left |= bit;
        }
    }
}

// This thread's share of the block's checksum. A sum may take the results in any order, so these
// loads are wide, and many are under way at once. They leave the results in the cache, where the
// loop below then finds them without a long wait for each.
INLINE u64 sum_block_f32(const Batch &batch, u32 provider) {
    enum { WIDTH = 4 };
    struct alignas(4 * WIDTH) Results {
        u32 bits[WIDTH];
    };
    u32 first = blockIdx.x * BLOCK_INPUTS + threadIdx.x * WIDTH;
    const Results *results = (const Results *)((const u32 *)results_of(batch, provider) + first);
    u32 key = ((u32)batch.span.index + batch.start + first) * CHECKSUM_STEP;
    u64 checksum = 0;
    _Pragma("unroll 4") for (u32 k = 0; k < THREAD_INPUTS / WIDTH; k++) {
        Results some = results[k * BLOCK_THREADS];
        UNROLLED
        for (u32 i = 0; i < WIDTH; i++)
            checksum +=
                output_hash(format_of(FORMAT_F32),
                            key + (k * BLOCK_THREADS * WIDTH + i) * CHECKSUM_STEP, some.bits[i]);
    }
    return checksum;
}

INLINE void filter_block_f32(const Batch &batch, const Progression &inputs, ThreadMarks *kept) {
    u64 checksum = sum_block_f32(batch, 0);
    __syncthreads(); // for start_block_states()
    add_checksum(&block_states[0], checksum);
    ROLLED
    for (u32 p = 1; p < PROVIDERS; p++)
        add_checksum(&block_states[p], sum_block_f32(batch, p));
    ThreadMarks marks[PROVIDERS] = {};
    F32Limits limits[PROVIDERS];
    UNROLLED
    for (u32 p = 0; p < PROVIDERS; p++)
        limits[p] = block_states[p].f32_limits;
    u32 at = blockIdx.x * BLOCK_INPUTS + threadIdx.x;
    ROLLED
    for (u32 k = 0, bit = 1; k < THREAD_INPUTS; k++, bit *= 2, at += BLOCK_THREADS) {
        u32 got[PROVIDERS];
        UNROLLED
        for (u32 p = 0; p < PROVIDERS; p++)
            got[p] = (u32)load_result(batch, p, at);
        filter_input_f32(input_along(inputs, at), got, limits, bit, marks);
    }
    UNROLLED
    for (u32 p = 0; p < PROVIDERS; p++)
        kept[p] = marks[p];
}
