// Which properties a result breaks. That needs no exact value: only the result itself, and those of
// its two partners, which are the input before it and its mirror. So the faults of an input are the
// same whichever batch it is in, and the screens and the oracle share this one definition.
//
// Results are compared as numbers: the two zeros are equal, and a NaN is in no order. Both have
// classes of their own.
#pragma once

#include "device_code/check/counters.h"
#include "device_code/screens/lanes.h"

// For a function of one argument. An input that has none before it stands for that one too.
INLINE u64 partner_argument(Format format, const PropertyRule *rule, u64 bits, int partner) {
    if (partner == PARTNER_MIRROR)
        return bits ^ format_sign_bit(format);
    return format_value(format, bits) > rule->first_argument
               ? encoding_at(format, position_of(format, bits) - 1)
               : bits;
}

// Whether the exact function never falls, or never rises, from the input before x up to x.
typedef struct {
    Mask rises, falls;
} Slope;

// `from` is a value of the format, so the input before an x above it is in the interval too.
INLINE void add_interval(const MonotonicInterval *interval, Doubles x, Slope *slope) {
    Mask within = (x > interval->from) & (x <= interval->to) &
                  (has_sign(x) | every_lane(!double_is_negative(interval->to)));
    slope->rises |= within & every_lane(interval->direction > 0);
    slope->falls |= within & every_lane(interval->direction < 0);
}

// Both inputs must lie in one half period. A place has three roundings, of 2^-53 each, so `doubt`
// leaves out a pair that may have a turn between them. Without it the ends of a half period count,
// which a pole must not. Below 1/2 the intervals apply.
INLINE void add_half_periods(Format format, const HalfPeriods *turns, Doubles x, Slope *slope) {
    Doubles binade = binade_of(pick(x > 0, x * (1 - 0x1p-53), x));
    if (format.min_exponent > -2) // it has subnormals from 1/4 on, which are further apart
        binade = at_least(binade, double_power_of_two(format.min_exponent));
    Doubles gap = binade * double_power_of_two(1 - format.precision);
    Doubles place = x * turns->per_unit + turns->phase;
    Doubles doubt = (abs_of(place) + 1) * (turns->per_unit == 1 && turns->alternates ? 0 : 0x1p-50);
    Doubles number = floor_of((x - gap) * turns->per_unit + turns->phase - doubt);
    Mask within = (abs_of(x) >= 0.5) & (place + doubt - number <= 1) & (gap * turns->per_unit < 1);
    Mask turned = (2 * floor_of(0.5 * number) != number) & every_lane(turns->alternates);
    Mask rises = turned != every_lane(turns->direction > 0);
    slope->rises |= within & rises;
    slope->falls |= within & not_in(rises);
}

// `format` is that of x.
INLINE Slope slope_before(Format format, const PropertyRule *rule, Doubles x) {
    Slope slope = {every_lane(false), every_lane(false)};
    add_interval(&rule->known.monotonic[0], x, &slope);
    if (rule->known.monotonic[1].direction != 0)
        add_interval(&rule->known.monotonic[1], x, &slope);
    if (rule->known.turns.direction != 0 && !all_lanes(slope.rises | slope.falls))
        add_half_periods(format, &rule->known.turns, x, &slope);
    slope.rises &= x > rule->first_argument;
    slope.falls &= x > rule->first_argument;
    return slope;
}

INLINE Mask is_out_of_range(const PropertyRule *rule, Doubles got) {
    return (got < rule->known.least) | (got > rule->known.most);
}

INLINE Mask is_non_monotonic(Slope slope, Doubles got, Doubles before) {
    return (slope.rises & (got < before)) | (slope.falls & (got > before));
}

// A NaN has no mirror, and nor has zero in a format without -0.
INLINE Mask is_asymmetric(Format format, const PropertyRule *rule, Doubles x, Doubles got,
                          Doubles mirror) {
    Doubles expected = rule->known.symmetry == SYMMETRY_ODD ? -got : got;
    Mask has_mirror = format.kind == KIND_FINITE_NO_ZERO ? abs_of(x) > 0 : abs_of(x) >= 0;
    return has_mirror & (mirror != expected) & not_in(is_nan(mirror) & is_nan(got));
}

INLINE u32 fault_if(bool broken, ResultClass fault) { return (u32)broken << fault; }

// A bit for each class, without regard to the clauses of the rule.
INLINE u32 broken_properties(Signature signature, const PropertyRule *rule, u64 argument, u64 got,
                             const u64 *partners) {
    Format of_x = format_of(signature.arguments[0]);
    Format format = format_of(signature.result);
    Doubles x = SPREAD(format_value(of_x, argument));
    Doubles own = SPREAD(format_value(format, got));
    u32 faults = fault_if(any_lane(is_out_of_range(rule, own)), CLASS_OUT_OF_RANGE) |
                 fault_if(is_signalling(format, got), CLASS_SIGNALLING_NAN);
    if (needs_partner(rule, PARTNER_BEFORE)) {
        Doubles before = SPREAD(format_value(format, partners[PARTNER_BEFORE]));
        faults |= fault_if(any_lane(is_non_monotonic(slope_before(of_x, rule, x), own, before)),
                           CLASS_NON_MONOTONIC);
    }
    if (needs_partner(rule, PARTNER_MIRROR)) {
        Doubles mirror = SPREAD(format_value(format, partners[PARTNER_MIRROR]));
        faults |= fault_if(any_lane(is_asymmetric(of_x, rule, x, own, mirror)), CLASS_ASYMMETRIC);
    }
    return faults & rule->applied;
}

// A result that the profile leaves undefined has no fault, and shows none in a partner.
INLINE u32 property_faults(Setup setup, Input input, u64 got, const u64 *partners) {
    const PropertyRule *rule = &setup.rule->properties;
    if (rule->applied == 0)
        return 0;
    u32 faults = broken_properties(setup.signature, rule, input.bits[0], got, partners);
    if (faults == 0 || !rule->has_undefined)
        return faults;
    ROLLED
    for (int partner = 0; partner < PARTNER_COUNT; partner++) {
        Input other = {{partner_argument(format_of(setup.signature.arguments[0]), rule,
                                         input.bits[0], partner),
                        0, 0}};
        faults &= bound_for(setup, other).undefined ? ~partner_fault(partner) : ~0U;
    }
    return bound_for(setup, input).undefined ? 0 : faults;
}

// Whether a fault at `offset` may be one of the first of its class, which a report names.
INLINE bool may_be_example(const Counters *counters, int property, u32 offset) {
    return offset < counters->first_faults[FIRST_PROPERTY + property][EXAMPLES_KEPT - 1];
}
