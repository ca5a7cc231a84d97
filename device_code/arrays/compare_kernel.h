// The GPU kernels of a comparison: `compare` leaves a summary for each block, and `conclude` merges
// them. The host defines KIND, and the types EXPECTED and ACTUAL.
#pragma once

#include "device_code/arrays/launch.h"

// The pairs that a thread loads before it looks at any, so that memory is kept busy.
enum { IN_FLIGHT = 8, ROUND_SLOTS = IN_FLIGHT * ARRAY_THREADS };

// The best that any thread of the block has found, as bits. A stale value only costs time.
__shared__ u64 block_worst_rank, block_least_tolerance;

INLINE CheckForm kernel_form(void) {
    CheckForm form = {KIND, element_type(EXPECTED), element_type(ACTUAL)};
    return form;
}

// Bit k says that the k-th pair from `start` needs grading. `packed` is a constant: the tile is one
// full row, with strides of 1.
INLINE u32 sift(const Walk *walk, const CheckLimits *limits, Tile tile, int start, bool packed) {
    const CheckForm form = kernel_form();
    u64 expected[IN_FLIGHT];
    u64 actual[IN_FLIGHT];
    u32 inside = 0;
    UNROLLED
    for (int k = 0; k < IN_FLIGHT; k++) {
        int slot = start + k * ARRAY_THREADS;
        bool is_inside =
            packed || (column_of(walk, slot) < tile.width && row_of(walk, slot) < tile.height);
        slot = is_inside ? slot : 0;
        Offsets at = offsets_in_tile(walk, tile, column_of(walk, slot), row_of(walk, slot));
        if (packed) {
            at.expected = tile.corner.expected + start + k * ARRAY_THREADS;
            at.actual = tile.corner.actual + start + k * ARRAY_THREADS;
        }
        expected[k] = load_element(form.expected, walk->expected, at.expected).bits[0];
        actual[k] = load_element(form.actual, walk->actual, at.actual).bits[0];
        inside |= (u32)is_inside << k;
    }
    if (!is_real(form))
        return inside;
    double dull = dull_error(KIND, limits, *(volatile u64 *)&block_worst_rank);
    double least_tolerance = bits_double(*(volatile u64 *)&block_least_tolerance);
    u32 keep = 0;
    UNROLLED
    for (int k = 0; k < IN_FLIGHT; k++)
        if (!is_dull(KIND, limits, dull, least_tolerance, plain_value(form.expected, expected[k]),
                     plain_value(form.actual, actual[k])))
            keep |= 1U << k;
    return keep & inside;
}

INLINE void raise_record(u64 *record, u64 value) {
    if (value > *(volatile u64 *)record)
        atomicMax(record, value);
}

INLINE void compare_tile(const Walk *walk, const CheckLimits *limits, Tile tile,
                         ArraySummary *summary) {
    const CheckForm form = kernel_form();
    bool packed = tile.width == TILE_ELEMENTS && walk->axes[0].stride.expected == 1 &&
                  walk->axes[0].stride.actual == 1;
    ROLLED
    for (int start = threadIdx.x; start < slots_of(walk, tile); start += ROUND_SLOTS) {
        u32 keep =
            packed ? sift(walk, limits, tile, start, true) : sift(walk, limits, tile, start, false);
        if (keep == 0)
            continue;
        ROLLED
        for (int slot = start; keep != 0; keep >>= 1, slot += ARRAY_THREADS) {
            if ((keep & 1) == 0)
                continue;
            Offsets at = offsets_in_tile(walk, tile, column_of(walk, slot), row_of(walk, slot));
            summarise_pair(summary, form, limits,
                           load_element(form.expected, walk->expected, at.expected),
                           load_element(form.actual, walk->actual, at.actual), at.index);
        }
        raise_record(&block_worst_rank, summary->worst_level);
        if (KIND == CHECK_NEAR)
            raise_record(&block_least_tolerance, double_bits(summary->least_tolerance));
    }
}

// Thread 0 gets the merged summaries of all.
INLINE ArraySummary merge_block(ArraySummary summary) {
    __shared__ ArraySummary summaries[ARRAY_THREADS];
    for (u32 half = ARRAY_THREADS / 2; half > 0; half /= 2) {
        if (threadIdx.x >= half && threadIdx.x < 2 * half)
            summaries[threadIdx.x] = summary;
        __syncthreads();
        if (threadIdx.x < half)
            merge_summary(&summary, summaries[threadIdx.x + half]);
    }
    return summary;
}

extern "C" __global__ void __launch_bounds__(ARRAY_THREADS) compare(CompareArguments arguments) {
    const Walk *walk = &arguments.walk;
    if (threadIdx.x == 0)
        block_worst_rank = block_least_tolerance = 0;
    __syncthreads();
    ArraySummary summary = empty_summary();
    for (u64 number = blockIdx.x; number < walk->tiles; number += arguments.blocks) {
        Tile tile = tile_at(walk, number);
        u64 stop = arguments.limits.quick ? *(volatile u64 *)&arguments.scratch->stop : NO_INDEX;
        if (tile.floor > stop)
            break;
        if ((u64)tile.corner.index < stop)
            compare_tile(walk, &arguments.limits, tile, &summary);
        if (arguments.limits.quick && summary.first < stop)
            atomicMin(&arguments.scratch->stop, summary.first);
    }
    summary = merge_block(summary);
    if (threadIdx.x == 0)
        arguments.scratch->blocks[blockIdx.x] = summary;
}

extern "C" __global__ void __launch_bounds__(ARRAY_THREADS) conclude(CompareArguments arguments) {
    ArraySummary summary = empty_summary();
    for (u32 block = threadIdx.x; block < arguments.blocks; block += ARRAY_THREADS)
        merge_summary(&summary, arguments.scratch->blocks[block]);
    summary = merge_block(summary);
    if (threadIdx.x == 0)
        arguments.scratch->findings = findings_of(&arguments.walk, kernel_form(), summary);
}
