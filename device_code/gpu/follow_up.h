// The part of the checker that counts, judges and compares the results that the loops over inputs
// have marked. See kernel_batch.h.
#pragma once

#include "device_code/gpu/batch_result.h"
#include "device_code/gpu/block_state.h"
#if CHECKS_PROPERTIES
#include "device_code/gpu/property_kernel.h"
#endif

EXPORTED void count_result(OperationId operation, const Rule *rule, Findings *findings,
                           const UndecidedInput *result);

INLINE void take_slow_path(const Batch &batch, const Rule *rule, Findings *findings, u32 at,
                           u32 provider) {
    UndecidedInput result = result_of(batch, rule, load_input(batch, at), at, provider);
    count_result(batch.operation, rule, findings, &result);
}

OUT_OF_LINE void compare_on_slow_path(const Batch &batch, const Rule *rule, Findings *findings,
                                      u32 at, u32 provider, u32 rival) {
    const Setup setup = kernel_setup(batch.operation, rule);
    Input input = load_input(batch, at);
    UndecidedInput undecided = {input,
                                load_result(batch, provider, at),
                                interval_at(setup, input),
                                batch.start + at,
                                provider,
                                0,
                                rival,
                                load_result(batch, rival, at)};
    count_difference(setup, findings, &undecided);
}

EXPORTED void keep_for_audit(const Batch &batch, const Rule *rule, Findings *findings, u32 at,
                             bool as_stored) {
    Input input = as_stored ? stored_input(batch, at) : load_input(batch, at);
    UndecidedInput undecided = result_of(
        batch, rule, input, at, audited_provider(&batch.span, batch.start + at, PROVIDERS));
    undecided.provider = AUDIT_ONLY;
    leave_undecided(findings, &undecided);
}

// Counts those of this thread's inputs, from `start` to `end`, that have a bound.
EXPORTED void count_rated(const Batch &batch, const Rule *rule, Findings *findings, u32 start,
                          u32 end) {
    const Setup setup = kernel_setup(batch.operation, rule);
    u32 rated = 0;
    ROLLED
    for (u32 at = start + threadIdx.x; at < end; at += BLOCK_THREADS)
        rated += is_rated(setup, load_input(batch, at));
    count_up(&findings->rated, rated);
}

// Whether the filter takes a binary32 result after all. The limits are read again, since at first
// they are 0, and each result that takes the slow path may raise them.
INLINE bool filter_again(const Batch &batch, const Rule *rule, Counters *counters, BlockState *own,
                         u32 provider, u32 mark, ThreadMarks *marks) {
    const Setup setup = kernel_setup(batch.operation, rule);
    const Format format = result_format(setup);
    u32 at = lowest_of(mark);
    Input input = load_input(batch, at);
    Filtered found = filter_leftover(format, interval_at(setup, input),
                                     format_value(format, load_result(batch, provider, at)),
                                     limits_from(counters, own->safe, batch.start + at),
                                     &counters->ceilings[cell_of(SIGNATURE, input)]);
    count_filtered(own, &found);
    marks->misrounded |= found.misrounded ? mark : 0;
    return found.correct | found.misrounded;
}

// Adds the results that the filter took as misrounded to their cells: at once, if there is one
// cell.
INLINE void count_misrounded(const Batch &batch, Counters *counters, ThreadMarks marks,
                             bool one_cell) {
    for (u32 pending = marks.misrounded; pending != 0;
         pending = one_cell ? 0 : pending & (pending - 1))
        count_up(&counters->misrounded[cell_of(SIGNATURE, load_input(batch, lowest_of(pending)))],
                 one_cell ? __popc(pending) : 1);
}

// Compares two providers on this thread's inputs. If the filter took both results and only one is
// correct, that one is the nearer. If both are misrounded, their midpoint decides, unless WIDE. The
// slow path compares the others, and also the first win of either, which a report may name.
INLINE void compare_marked(const Batch &batch, const Rule *rule, Findings *findings,
                           const ThreadMarks *marks, u32 provider, u32 rival) {
    const Format format = format_of(SIGNATURE.result);
    const Setup setup = kernel_setup(batch.operation, rule);
    PairCounters *pair = &findings->pairs[pair_index(provider, rival)];
    u32 both_wrong = marks[provider].misrounded & marks[rival].misrounded;
    u32 unsure = marks[provider].left | marks[rival].left | marks[provider].other |
                 marks[rival].other | (WIDE ? both_wrong : 0);
    u32 wins[] = {marks[rival].misrounded & ~(unsure | both_wrong),
                  marks[provider].misrounded & ~(unsure | both_wrong)};
    for (u32 pending = WIDE ? 0 : both_wrong; pending != 0; pending &= pending - 1) {
        u64 a = load_result(batch, provider, lowest_of(pending));
        u64 b = load_result(batch, rival, lowest_of(pending));
        if (a == b)
            continue;
        Nearer nearer =
            nearer_by_midpoint(interval_at(setup, load_input(batch, lowest_of(pending))),
                               format_value(format, a), format_value(format, b));
        wins[NEARER_FIRST] |= nearer == NEARER_FIRST ? lowest_bit(pending) : 0;
        wins[NEARER_SECOND] |= nearer == NEARER_SECOND ? lowest_bit(pending) : 0;
        unsure |= nearer == NEARER_UNKNOWN ? lowest_bit(pending) : 0;
    }
    UNROLLED
    for (u32 nearer = NEARER_FIRST; nearer <= NEARER_SECOND; nearer++) {
        u32 won = wins[nearer];
        if (won != 0 && batch.start + lowest_of(won) < pair->first[nearer]) {
            unsure |= lowest_bit(won);
            won &= won - 1;
        }
        if (won != 0)
            count_up(&pair->counts[nearer], __popc(won));
    }
    for (; unsure != 0; unsure &= unsure - 1) {
        u32 at = lowest_of(unsure);
        if (outputs_differ(format, load_result(batch, provider, at), load_result(batch, rival, at)))
            compare_on_slow_path(batch, rule, findings, at, provider, rival);
    }
}

EXPORTED void follow_up(const Batch &batch, const Rule *rule, Findings *findings,
                        BlockState *states, u32 compared, ThreadMarks *marks, bool by_f32_filter,
                        bool one_cell) {
    ROLLED
    for (u32 p = 0; p < PROVIDERS; p++) {
        Counters *counters = &findings->counters[p];
        for (u32 pending = marks[p].left; pending != 0; pending &= pending - 1)
            if (HAS_F32_FILTER &&
                filter_again(batch, rule, counters, &states[p], p, lowest_bit(pending), &marks[p]))
                marks[p].left &= ~lowest_bit(pending);
            else
                take_slow_path(batch, rule, findings, lowest_of(pending), p);
        if (!HAS_F32_FILTER || !by_f32_filter)
            count_misrounded(batch, counters, marks[p], one_cell);
        for (u32 earlier = 0; PROVIDERS > 1 && earlier < p && p < compared; earlier++)
            compare_marked(batch, rule, findings, marks, earlier, p);
    }
}
