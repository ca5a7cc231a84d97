// Runs check/fast_filter_f32.h over a full block whose inputs form a progression within one cell,
// as those of a sweep do. The inputs follow from the first, so only the results are read from
// memory.
#pragma once

#include "device_code/gpu/kernel_screen.h"

// This many of each provider's results are loaded ahead of their use. The loop is unrolled as
// often, and each copy of the screen takes time to compile. The gain, 1 ms a sweep, was measured on
// Hopper only.
#ifdef __CUDACC_RTC__
enum { RESULTS_AHEAD = PROVIDERS <= 2 ? 4 : 2 };
#else
enum { RESULTS_AHEAD = 1 };
#endif
static_assert(THREAD_INPUTS % RESULTS_AHEAD == 0, "the unrolled loop ends at the last input");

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

INLINE void filter_block_f32(const Batch &batch, const Progression &inputs, ThreadMarks *kept) {
    const Format format = format_of(FORMAT_F32);
    u32 at = blockIdx.x * BLOCK_INPUTS + threadIdx.x;
    u32 key = ((u32)batch.span.index + batch.start + at) * CHECKSUM_STEP;
    const u32 *results[PROVIDERS];
    u32 ahead[RESULTS_AHEAD][PROVIDERS];
    u64 checksums[PROVIDERS] = {};
    ThreadMarks marks[PROVIDERS] = {};
    F32Limits limits[PROVIDERS];
    UNROLLED
    for (u32 p = 0; p < PROVIDERS; p++) {
        results[p] = (const u32 *)results_of(batch, p) + at;
        UNROLLED
        for (u32 k = 0; k < RESULTS_AHEAD; k++)
            ahead[k][p] = results[p][k * BLOCK_THREADS];
    }
    __syncthreads(); // for start_block_states()
    UNROLLED
    for (u32 p = 0; p < PROVIDERS; p++)
        limits[p] = block_states[p].f32_limits;
    ROLLED
    for (u32 bit = 1; bit != 0;) { // until the bit is shifted out
        const bool has_more = bit << RESULTS_AHEAD != 0;
        UNROLLED
        for (u32 k = 0; k < RESULTS_AHEAD; k++) {
            u32 got[PROVIDERS];
            UNROLLED
            for (u32 p = 0; p < PROVIDERS; p++) {
                got[p] = ahead[k][p];
                checksums[p] += output_hash(format, key, got[p]);
                if (has_more)
                    ahead[k][p] = results[p][RESULTS_AHEAD * BLOCK_THREADS];
                results[p] += BLOCK_THREADS;
            }
            filter_input_f32(input_along(inputs, at), got, limits, bit, marks);
            at += BLOCK_THREADS;
            key += BLOCK_THREADS * CHECKSUM_STEP;
            bit *= 2;
        }
    }
    UNROLLED
    for (u32 p = 0; p < PROVIDERS; p++)
        store_marks(&block_states[p], marks[p], checksums[p], &kept[p]);
}
