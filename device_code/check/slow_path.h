// Tallies one input that the sieve did not take. A record is first read plainly, and so on a GPU
// from a cache that may be stale. That only costs an atomic operation, since records only tighten.
#pragma once

#include "device_code/check/counters.h"

// The includer defines this: the screen, for one input.
OUT_OF_LINE Interval interval_at(Setup setup, Input input);

// Keeps the `count` lowest offsets in order, also when threads interleave: each slot keeps the
// lesser of two and passes the greater on.
INLINE bool is_among_first(u32 *slots, int count, u32 offset) {
    if (offset >= slots[count - 1])
        return false;
    bool placed = false;
    u32 moving = offset;
    for (int i = 0; i < count; i++) {
        u32 old = lower_to(&slots[i], moving);
        placed = placed || old > moving;
        moving = old > moving ? old : moving;
    }
    return placed;
}

INLINE bool may_be_worst(Tally *tally, const Judgement *found, u32 offset) {
    u64 at_most = standing_of(found->rank_high, place_of_offset(offset));
    if (found->rank_high == NO_RANK || at_most < tally->standing)
        return false;
    return at_most >=
           raise_to(&tally->standing, standing_of(found->rank_low, place_of_offset(offset)));
}

// Raises the records, and says whether a result might name this input.
INLINE bool sets_a_record(Tally *tally, const Judgement *found, bool wrong_value, u32 offset) {
    bool named = may_be_worst(tally, found, offset);
    named |= found->violation && is_among_first(&tally->first_violation, 1, offset);
    named |= wrong_value && is_among_first(&tally->first_wrong_value, 1, offset);
    for (int fault = 0; found->faults >> fault != 0; fault++)
        named |= (found->faults >> fault & 1) != 0 &&
                 is_among_first(tally->first_faults[fault], EXAMPLES_KEPT, offset);
    if (found->rank_high != NO_RANK && found->steps > tally->max_steps)
        raise_to(&tally->max_steps, found->steps);
    if (found->shows_flushing && tally->shows_flushing == 0)
        raise_to(&tally->shows_flushing, 1);
    return named;
}

// A GPU kernel has one copy, in which all of the setup but the rule is constant.
#if ON_GPU
OUT_OF_LINE Judgement settle_in_kernel(const Rule *rule, Input input, Interval value, u64 got);
#define SETTLE(setup, ...) settle_in_kernel((setup).rule, __VA_ARGS__)
#else
#define SETTLE settle
#endif

OUT_OF_LINE Judgement probe_screen(Setup setup, void *context, Input input, u64 got) {
    (void)context;
    return SETTLE(setup, input, interval_at(setup, input), got);
}

// False if only MPFR can tell how far it raises the cell's largest error.
INLINE bool settles_ceiling(u32 *ceiling, const Judgement *found) {
    u32 highest = ceiling_of(found->rank_high);
    if (highest <= *ceiling)
        return true;
    raise_ceiling(ceiling, ceiling_of(found->rank_low));
    return ceiling_of(found->rank_low) == highest;
}

INLINE void tally_input(Setup setup, Findings *findings, const OpenInput *input) {
    Tally *tally = &findings->tallies[input->provider];
    u32 cell = cell_of(setup.signature, input->input);
    Judgement found = SETTLE(setup, input->input, input->value, input->got);
    if (input->got == poison_of(format_of(setup.signature.result), false) &&
        !is_unspecified(setup, input->input))
        found.settled = false;
    if (found.settled)
        finish_judgement(setup, input->input, input->got, input->signals | tally->provider_facts,
                         &found, probe_screen, 0);
    bool wrong_value = !ON_GPU && setup.rule->checked_signals != 0 && found.wrong_value;
    if (!found.settled || !settles_ceiling(&tally->ceilings[cell], &found) ||
        sets_a_record(tally, &found, wrong_value, input->offset)) {
        leave_open(findings, input);
        return;
    }
    for (int fault = 0; found.faults >> fault != 0; fault++)
        if ((found.faults >> fault & 1) != 0)
            count_up(&tally->faults[fault], 1);
    if (found.result == CLASS_FLUSHED)
        count_up(&tally->flushed, 1);
    if (found.bucket != 0)
        count_up(&tally->histogram[found.bucket], 1);
    if (found.result != CLASS_CORRECT)
        count_up(&tally->misrounded[cell], 1);
    if (found.violation)
        count_up(&tally->violations[cell], 1);
    if (wrong_value)
        count_up(&tally->wrong_values, 1);
}

// For two results that differ.
INLINE void tally_difference(Setup setup, Findings *findings, const OpenInput *input) {
    PairTally *pair = &findings->pairs[pair_index(input->provider, input->rival)];
    Nearer nearer = settle_nearer(setup, input->input, input->value, input->got, input->rival_got);
    if (nearer == NEARER_UNKNOWN || is_among_first(&pair->first[nearer], 1, input->offset))
        leave_open(findings, input);
    else
        count_up(&pair->counts[nearer], 1);
}
