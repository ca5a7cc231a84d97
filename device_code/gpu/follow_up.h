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

// Gives the general fast filter the results that the binary32 one left.
INLINE ThreadMarks filter_again(const Batch &batch, const Rule *rule, const Counters *counters,
                                BlockState *own, u32 provider, ThreadMarks marks) {
    const Format format = format_of(FORMAT_F32);
    const Setup setup = kernel_setup(batch.operation, rule);
    for (u32 pending = marks.left; pending != 0; pending &= pending - 1) {
        Input input = load_input(batch, lowest_of(pending));
        double got = format_value(format, load_result(batch, provider, lowest_of(pending)));
        double ceiling =
            below_ceiling(SHARED_READ(u32, counters->ceilings[cell_of(SIGNATURE, input)]));
        Interval interval = interval_at(setup, input);
        Enclosure value = enclosure(interval.base, interval.remainder, interval.radius);
        ScaledEnclosure scaled = scale_enclosure(format, value);
        Filtered found = filter(format, ROUNDING, &scaled, value, got, poison_value(format),
                                own->limits, ceiling);
        marks.misrounded |= found.misrounded ? lowest_bit(pending) : 0;
        if (found.correct | found.misrounded |
            is_plain_special(format, ROUNDING, value, got, ceiling))
            marks.left &= ~lowest_bit(pending);
        count_filtered(own, &found);
    }
    return marks;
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
        if (!HAS_F32_FILTER || !by_f32_filter)
            count_misrounded(batch, &findings->counters[p], marks[p], one_cell);
        else if (marks[p].left != 0)
            marks[p] = filter_again(batch, rule, &findings->counters[p], &states[p], p, marks[p]);
        for (u32 left = marks[p].left; left != 0; left &= left - 1)
            take_slow_path(batch, rule, findings, lowest_of(left), p);
        for (u32 earlier = 0; PROVIDERS > 1 && earlier < p && p < compared; earlier++)
            compare_marked(batch, rule, findings, marks, earlier, p);
    }
}
