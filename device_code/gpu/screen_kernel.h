// The checker on a GPU: the kernel that judges a batch's results. check/counters.h gives the
// contract. The host defines SATURATES, TIES_AWAY, CHECKS_PROPERTIES and LEAST_BLOCKS. Each block:
//
// 1. Reads the limits, and clears its counters in shared memory.
// 2. Runs the screen and a fast filter over its inputs: filter_block_f32() if it can, and else
//    filter_inputs(). These loops take nearly all of the time, so they only mark what needs more.
// 3. Counts, judges and compares the marked results, in follow_up(). Then it checks the properties.
// 4. Sets aside the audit's sample, and adds its counters to the Findings.
#pragma once

#include "device_code/check/exact_filter.h"
#include "device_code/gpu/block_counters.h"
#include "device_code/gpu/filter_block_f32.h"

// The exact filter, for each provider's result of one input. Returns whether it took them all.
INLINE bool take_exactly(const ExactTarget *target, Input input, Enclosure value, const double *got,
                         const u32 *ceilings, const double *poisons, u32 bit, ThreadMarks *marks,
                         bool *taken) {
    ExactRounding rounded = round_exactly(target, value);
    bool all_taken = true;
    UNROLLED
    for (u32 p = 0; p < PROVIDERS; p++) {
        double ceiling = below_ceiling(ceilings[p]);
        taken[p] =
            filter_exactly(target, &rounded, got[p], poisons[p], block_states[p].limits, ceiling);
        if (taken[p] && rounded.bucket > 0.5)
            count_error(&block_states[p], half_octave_of(rounded.bucket), false);
        if (target->format.kind == KIND_EXPONENT)
            taken[p] |= is_nan_for_scale(argument_value(SIGNATURE, input, 0), got[p], ceiling);
        marks[p].other |= PROVIDERS > 1 && taken[p] && !is_same(got[p], rounded.correct) ? bit : 0;
        all_taken &= taken[p];
    }
    return all_taken;
}

// Filters this thread's inputs from `at` to `end`, and returns whether all are in one cell. Each
// turn loads for the next; past the end, that reads the arguments' spare block. A ceiling may be
// read from a stale cache, since it only rises.
INLINE bool filter_inputs(const Batch &batch, u32 at, u32 end, const Rule *rule,
                          const Counters *counters, ThreadMarks *kept) {
    const Setup setup = {OPERATION, SIGNATURE, ROUNDING, rule};
    const Format format = result_format_under(setup, SATURATES, TIES_AWAY);
    const bool exact = has_exact_filter(OPERATION, SIGNATURE) && !BOUND_VARIES;
    const ExactTarget target = exact_target(setup, format);
    // A warp gains by it only if all its results are correct, and only binary64's filter is long.
    const bool tries_shortcut = WIDE && PROVIDERS == 1 && ROUNDING == ROUND_NEAREST &&
                                !BOUND_VARIES && !exact && format.kind == KIND_IEEE;
    Input next_input = load_input(batch, at);
    u32 first_cell = cell_of(SIGNATURE, next_input);
    u32 other_cells = 0;
    u32 key = ((u32)batch.span.index + batch.start + at) * CHECKSUM_STEP;
    u64 next_got[PROVIDERS];
    u64 checksums[PROVIDERS] = {};
    ThreadMarks marks[PROVIDERS] = {};
    double poisons[PROVIDERS];
    UNROLLED
    for (u32 p = 0; p < PROVIDERS; p++) {
        next_got[p] = load_result(batch, p, at);
        poisons[p] = poison_to_suspect(format, &counters[p]);
    }
    __syncthreads(); // for start_block_states()
    for (u32 bit = 1; at < end;
         at += BLOCK_THREADS, bit *= 2, key += BLOCK_THREADS * CHECKSUM_STEP) {
        Input input = next_input;
        u32 cell = cell_of(SIGNATURE, input);
        double got[PROVIDERS];
        u32 ceilings[PROVIDERS];
        other_cells |= cell ^ first_cell;
        next_input = load_input(batch, at + BLOCK_THREADS);
        UNROLLED
        for (u32 p = 0; p < PROVIDERS; p++) {
            got[p] = compared_value(format, next_got[p]);
            checksums[p] += output_hash(format, key, next_got[p]);
            ceilings[p] = counters[p].ceilings[cell];
            if (at + BLOCK_THREADS < end)
                next_got[p] = load_result(batch, p, at + BLOCK_THREADS);
        }
        Enclosure value = enclosure_at(input);
        bool taken[PROVIDERS] = {};
        if (exact && take_exactly(&target, input, value, got, ceilings, poisons, bit, marks, taken))
            continue;
        if (tries_shortcut && is_plainly_nearest(format, value, got[0], block_states[0].limits,
                                                 below_ceiling(ceilings[0])))
            continue;
        if (!is_finite(value.base)) {
            UNROLLED
            for (u32 p = 0; p < PROVIDERS; p++)
                marks[p].left |= taken[p] || is_plain_special(format, ROUNDING, value, got[p],
                                                              below_ceiling(ceilings[p]))
                                     ? 0
                                     : bit;
            continue;
        }
        ScaledEnclosure scaled = scale_enclosure(format, value);
        LaneBounds bounds = {};
        if (BOUND_VARIES) {
            const double arguments[MAX_ARITY] = {
                argument_value(SIGNATURE, input, 0), argument_value(SIGNATURE, input, 1),
                argument_value(SIGNATURE, input, 2), argument_value(SIGNATURE, input, 3)};
            bounds = bounds_of_lanes(rule, ROUNDING, SIGNATURE.arity, arguments);
        }
        UNROLLED
        for (u32 p = 0; p < PROVIDERS; p++) {
            if (taken[p])
                continue;
            Filtered found = filter(format, ROUNDING, &scaled, value, got[p], poison_value(format),
                                    block_states[p].limits, below_ceiling(ceilings[p]));
            if (BOUND_VARIES)
                keep_within_bounds(&bounds, &scaled, got[p], block_states[p].limits, &found);
            marks[p].misrounded |= found.misrounded ? bit : 0;
            marks[p].left |= found.correct | found.misrounded ? 0 : bit;
            count_filtered(&block_states[p], &found);
        }
    }
    UNROLLED
    for (u32 p = 0; p < PROVIDERS; p++) {
        add_checksum(&block_states[p], checksums[p]);
        kept[p] = marks[p]; // which is in memory, so the loop had its own
    }
    return other_cells == 0;
}

// The host checks these inputs against its own generator. The screen works out the inputs of a
// progression while a provider may load them, so then both kinds are sent, in turn.
INLINE void audit_block(const Batch &batch, const Batch &shared, const Rule *rule,
                        Findings *findings, u32 start, u32 end) {
    u32 shift = batch.span.audit_shift;
    u32 last_group = (batch.start + end - 1) >> shift;
    ROLLED
    for (u32 group = ((batch.start + start) >> shift) + threadIdx.x; group <= last_group;
         group += BLOCK_THREADS) {
        u32 at = audited_offset(&batch.span, group << shift) - batch.start;
        if (at >= start && at < end)
            keep_for_audit(shared, rule, findings, at, batch.has_arguments && group % 2 != 0);
    }
}

// The functions that are out of line take this copy, or each thread would need one of its own.
__shared__ Batch shared_batch;

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS, LEAST_BLOCKS)
    screen(Batch batch, Tolerance safe, const Rule *rule, Findings *findings, u64 compared) {
    u32 start = blockIdx.x * BLOCK_INPUTS;
    u32 end = start + BLOCK_INPUTS < batch.count ? start + BLOCK_INPUTS : batch.count;
    if (threadIdx.x == BLOCK_THREADS - 1)
        shared_batch = batch;
    Progression inputs = batch.inputs;
    if (HAS_F32_FILTER && batch.span.uniform_blocks)
        inputs.first = stored_input(batch, start); // and the step is 0
    u32 cell = HAS_F32_FILTER ? cell_of(SIGNATURE, input_along(inputs, start)) : 0;
    bool uses_f32_filter = HAS_F32_FILTER && (inputs.step != 0 || batch.span.uniform_blocks) &&
                           end - start == BLOCK_INPUTS &&
                           cell == cell_of(SIGNATURE, input_along(inputs, end - 1));
    ThreadMarks kept[PROVIDERS];
    bool one_cell = true;
    clear_counters();
    start_block_states(block_states, findings, safe, batch.start + start, cell);
    if (uses_f32_filter)
        filter_block_f32(batch, inputs, kept);
    else
        one_cell = filter_inputs(batch, start + threadIdx.x, end, rule, findings->counters, kept);
    u32 marked = 0;
    UNROLLED
    for (u32 p = 0; p < PROVIDERS; p++)
        marked |= kept[p].left | kept[p].other | kept[p].misrounded;
    if (marked != 0)
        follow_up(shared_batch, rule, findings, block_states, (u32)compared, kept, uses_f32_filter,
                  one_cell);
    ROLLED
    for (u32 p = 0; CHECKS_PROPERTIES && batch.span.checks_properties && p < PROVIDERS; p++)
        count_broken_properties(shared_batch, rule, findings, end, p, kept[p].left, one_cell);
    audit_block(batch, shared_batch, rule, findings, start, end);
    if (batch.span.counts_rated)
        count_rated(shared_batch, rule, findings, start, end);
    if (threadIdx.x == 0)
        atomicAdd(&findings->screened, end - start);
    __syncthreads();
    flush_counters(findings);
    flush_block_states(block_states, findings, uses_f32_filter, cell);
}
