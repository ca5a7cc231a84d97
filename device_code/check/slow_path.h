// The slow path: judges and counts one result that the fast filters left, or else leaves it
// undecided for MPFR. count_input() does that for one provider, and count_difference() for two.
//
// A record is first read plainly, and so on a GPU from a cache that may be stale. That only costs a
// needless atomic operation, since records move one way.
#pragma once

#include "device_code/check/counters.h"

// The includer defines this: the screen, for one input.
EXPORTED Interval interval_at(Setup setup, Input input);

// Whether `offset` is among the `count` lowest so far. `slots` keeps those in order, also when
// threads interleave: each slot keeps the lesser of two and passes the greater on.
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

// A level is known only as a range. Its low end raises the record, and its high end says whether
// this input may be the worst.
INLINE bool may_be_worst(u64 *worst_key, u32 low, u32 high, u32 offset) {
    u64 at_most = worst_key_of(high, place_of_offset(offset));
    if (high == NO_LEVEL || at_most < *worst_key)
        return false;
    return at_most >= raise_to(worst_key, worst_key_of(low, place_of_offset(offset)));
}

// Raises the records, and says whether a report might name this input.
INLINE bool sets_a_record(Counters *counters, const Judgement *found, bool wrong_value,
                          u32 offset) {
    u64 *keys = counters->worst_keys;
    bool named = may_be_worst(&keys[BY_ERROR], found->level_low, found->level_high, offset);
    named |= may_be_worst(&keys[BY_SHARE], found->share_low, found->share_high, offset);
    named |= found->violation && is_among_first(&counters->first_violation, 1, offset);
    named |= wrong_value && is_among_first(&counters->first_wrong_value, 1, offset);
    for (int fault = 0; found->faults >> fault != 0; fault++)
        named |= (found->faults >> fault & 1) != 0 &&
                 is_among_first(counters->first_faults[fault], EXAMPLES_KEPT, offset);
    if (found->level_high != NO_LEVEL && found->steps > counters->max_steps)
        raise_to(&counters->max_steps, found->steps);
    if (found->shows_flushing && counters->shows_flushing == 0)
        raise_to(&counters->shows_flushing, 1);
    return named;
}

// A GPU kernel has one copy, in which the signature and the rounding mode are constant.
#if ON_GPU
EXPORTED Judgement decide_in_kernel(OperationId operation, const Rule *rule, Input input,
                                    Interval value, u64 got);
#define DECIDE(setup, ...) decide_in_kernel((setup).operation, (setup).rule, __VA_ARGS__)
#else
#define DECIDE decide
#endif

// A JudgeAt that uses the screen.
OUT_OF_LINE Judgement judge_by_screen(Setup setup, void *context, Input input, u64 got) {
    (void)context;
    return DECIDE(setup, input, interval_at(setup, input), got);
}

// Lists a result that is about to be counted, if it is an exceedance. False if only MPFR can tell.
INLINE bool decides_exceedance(Findings *findings, const Counters *counters, const Judgement *found,
                               u32 offset) {
    bool by_share = counters->thresholds[BY_SHARE] != 0;
    u32 threshold = counters->thresholds[by_share ? BY_SHARE : BY_ERROR];
    Exceedance exceedance = {offset, coarse_level(by_share ? found->share_high : found->level_high),
                             found->direction};
    if (threshold == 0 || exceedance.level < threshold)
        return true;
    if ((by_share ? found->share_low : found->level_low) < exceedance.level)
        return false;
    findings->exceedances[take_next(&findings->exceedance_count) % EXCEEDANCE_CAPACITY] =
        exceedance;
    return true;
}

INLINE void count_faults(Counters *counters, u32 faults) {
    for (int fault = 0; faults >> fault != 0; fault++)
        if ((faults >> fault & 1) != 0)
            count_up(&counters->faults[fault], 1);
}

INLINE void count_input(Setup setup, Findings *findings, const UndecidedInput *input) {
    Counters *counters = &findings->counters[input->provider];
    u32 cell = cell_of(setup.signature, input->input);
    Judgement found = DECIDE(setup, input->input, input->value, input->got);
    // Only the host can tell whether a result that equals the poison was ever written.
    if (input->got == poison_of(format_of(setup.signature.result), false) &&
        !is_unspecified(setup, input->input) &&
        !(counters->always_writes && found.result == CLASS_CORRECT))
        found.decided = false;
    if (found.decided)
        finish_judgement(setup, input->input, input->got,
                         input->exceptions | counters->provider_facts, &found, judge_by_screen, 0);
    bool wrong_value = found.wrong_value && checks_more_than_values(setup.rule);
    if (!found.decided ||
        !decides_ceiling(&counters->ceilings[cell], found.level_low, found.level_high) ||
        sets_a_record(counters, &found, wrong_value, input->offset) ||
        !decides_exceedance(findings, counters, &found, input->offset)) {
        leave_undecided(findings, input);
        return;
    }
    count_faults(counters, found.faults);
    if (found.result == CLASS_FLUSHED)
        count_up(&counters->flushed, 1);
    if (found.bucket != 0)
        count_up(&counters->histogram[found.bucket], 1);
    if (found.result != CLASS_CORRECT)
        count_up(&counters->misrounded[cell], 1);
    if (found.result != CLASS_CORRECT && found.direction != TOO_SMALL)
        count_up(found.direction == TOO_LARGE ? &counters->too_large : &counters->neither_way, 1);
    if (found.violation)
        count_up(&counters->violations[cell], 1);
    if (wrong_value)
        count_up(&counters->wrong_values, 1);
}

// For a result that a fast filter took.
INLINE void count_property_faults(Signature signature, Findings *findings, UndecidedInput *input) {
    Counters *counters = &findings->counters[input->provider];
    Judgement found = judge_properties_alone(input->exceptions);
    input->exceptions |= VALUE_COUNTED;
    if (sets_a_record(counters, &found, false, input->offset)) {
        leave_undecided(findings, input);
    } else if (found.violation) {
        count_faults(counters, found.faults);
        count_up(&counters->violations[cell_of(signature, input->input)], 1);
    }
}

// For two results that differ.
INLINE void count_difference(Setup setup, Findings *findings, const UndecidedInput *input) {
    PairCounters *pair = &findings->pairs[pair_index(input->provider, input->rival)];
    Nearer nearer = decide_nearer(setup, input->input, input->value, input->got, input->rival_got);
    if (nearer == NEARER_UNKNOWN || is_among_first(&pair->first[nearer], 1, input->offset))
        leave_undecided(findings, input);
    else
        count_up(&pair->counts[nearer], 1);
}
