// Judges one result from an enclosure of the exact value, or says that the enclosure is too wide.
// Whatever it decides is what the oracle would.
//
// All is in ulps of the exact value, taken as positive: t + r + d with |d| < radius. Each question
// is on which side of a threshold c that lies, and (t - c) + r answers it: the difference is exact
// when it is small, so a remainder of any size still counts.
#pragma once

#include "device_code/rules/verdict.h"

// One lane of an Enclosure.
typedef struct {
    double base, remainder, radius, scale;
} Interval;

typedef enum { SIDE_BELOW, SIDE_ON, SIDE_ABOVE, SIDE_UNKNOWN } Side;

typedef struct {
    double whole, rest, radius;
} Estimate;

INLINE Side side_of(Estimate value, double threshold) {
    double distance = (value.whole - threshold) + value.rest;
    if (!(double_abs(distance) >= value.radius))
        return SIDE_UNKNOWN;
    if (distance == 0)
        return SIDE_ON;
    return distance > 0 ? SIDE_ABOVE : SIDE_BELOW;
}

// The exact value, placed in a format.
typedef struct {
    bool known, negative;
    bool knows_inexact; // to round to nearest, it need not
    bool beyond;        // infinite, or too large for `size`
    bool on_power_of_two;
    int ulp_exponent;
    Estimate size;
    Reference reference;
} Placement;

INLINE Estimate scale_estimate(Estimate value, int k) {
    Estimate result = {double_scale(value.whole, k), double_scale(value.rest, k),
                       double_scale(value.radius, k)};
    return result;
}

// Rounds to a whole number of ulps.
INLINE u64 round_size(Placement *at, Rounding rounding) {
    Estimate size = at->size;
    double below = double_floor(size.whole);
    if (below == size.whole && size.rest < 0)
        below -= 1;
    u64 rounded = (u64)(i64)below;
    size.whole -= below;
    Side side = side_of(size, 0.0);
    at->reference.inexact = side != SIDE_ON;
    at->knows_inexact = side != SIDE_UNKNOWN && side_of(size, 1.0) == SIDE_BELOW;
    if (rounding != ROUND_NEAREST) {
        at->known &= at->knows_inexact;
        return rounded + (at->reference.inexact && rounds_away_from_zero(rounding, at->negative));
    }
    side = side_of(size, 0.5);
    at->known &= side != SIDE_UNKNOWN;
    return rounded + (side == SIDE_ABOVE || (side == SIDE_ON && rounded % 2 != 0));
}

INLINE void place_special(Format format, Rounding rounding, Interval value, Placement *at) {
    Reference *reference = &at->reference;
    at->beyond = true;
    reference->undefined = double_is_nan(value.base);
    reference->infinite = !reference->undefined && value.radius == 0;
    reference->overflows = reference->inexact = !reference->undefined && !reference->infinite;
    reference->correct =
        reference->undefined
            ? format_nan(format)
            : overflow_result(format, reference->infinite ? ROUND_NEAREST : rounding, at->negative);
}

INLINE Placement place(Format format, Rounding rounding, Interval value) {
    Placement at = {true,      double_is_negative(value.base),       true, false, false, 0,
                    {0, 0, 0}, {0, false, false, false, false, true}};
    Estimate size = {double_abs(value.base), at.negative ? -value.remainder : value.remainder,
                     value.radius};
    if (!(size.whole < INFINITE)) {
        place_special(format, rounding, value, &at);
        return at;
    }
    int scale = (int)value.scale;
    int exponent = double_exponent(size.whole + 2 * size.radius);
    Side side = SIDE_ABOVE;
    if (size.whole != 0 && exponent + scale >= format.min_exponent)
        side = side_of(size, double_power_of_two(exponent));
    at.on_power_of_two = side == SIDE_ON && exponent + scale > format.min_exponent;
    exponent = size.whole != 0 ? exponent + scale - (side == SIDE_BELOW) : format.min_exponent;
    at.reference.tiny = exponent < format.min_exponent && format.kind != KIND_INTEGER;
    bool too_large = exponent > format.max_exponent;
    if (too_large || exponent < format.min_exponent)
        exponent = too_large ? format.max_exponent : format.min_exponent;
    at.ulp_exponent = exponent - format.precision + 1;
    at.size = scale_estimate(size, scale - at.ulp_exponent);
    at.known = side != SIDE_UNKNOWN && side_of(size, 0.0) != SIDE_UNKNOWN &&
               (too_large ? size.radius <= 0.125 * size.whole : at.size.radius < 0.125);
    u64 magnitude = ~0ULL;
    if (at.known && !too_large)
        magnitude = ((u64)(exponent - format.min_exponent) << (format.precision - 1)) +
                    round_size(&at, rounding);
    at.reference.overflows = magnitude > format_largest(format);
    at.reference.inexact |= at.reference.overflows;
    at.reference.correct = at.reference.overflows ? overflow_result(format, rounding, at.negative)
                                                  : format_encode(format, at.negative, magnitude);
    return at;
}

INLINE Estimate add_exactly(double a, double b) {
    double sum = a + b;
    double b_part = sum - a;
    Estimate result = {sum, (a - (sum - b_part)) + (b - b_part), 0};
    return result;
}

// |got - exact| in ulps.
INLINE Estimate error_of(Format format, const Placement *at, u64 got) {
    double units = double_scale(format_value(format, got), -at->ulp_exponent);
    int infinity_exponent = format.max_exponent + 1 - at->ulp_exponent;
    if (format_is_infinite(format, got) && infinity_exponent < 1024)
        units = (double_is_negative(units) ? -1 : 1) * double_power_of_two(infinity_exponent);
    Estimate error = {INFINITE, 0, 0};
    if (double_abs(units) == INFINITE)
        return error;
    Estimate gap = add_exactly(at->negative ? -units : units, -at->size.whole);
    error = add_exactly(gap.whole, gap.rest - at->size.rest);
    error.radius = at->size.radius;
    if (gap.rest != 0 && at->size.rest != 0)
        error.radius += 0x1p-52 * double_abs(gap.rest - at->size.rest);
    if (double_abs(units) < 0x1p-1000 && format_magnitude(format, got) != 0)
        error.radius += 0x1p-1000;
    if (error.whole < 0) {
        error.whole = -error.whole;
        error.rest = -error.rest;
    }
    return error;
}

INLINE Side side_of_bound(const Rule *rule, Bound bound, const Placement *at, Estimate error) {
    double limit = bound.limit;
    if (bound.metric == METRIC_ABSOLUTE) {
        limit = double_scale(limit, -at->ulp_exponent);
    } else if (bound.metric == METRIC_RELATIVE) {
        limit *= at->size.whole;
        error.radius += 0x1p-50 * limit + 2 * bound.limit * at->size.radius;
    } else if (rule->smaller_gap && at->on_power_of_two) {
        limit /= 2;
    }
    Side side = side_of(error, limit); // unknown if both overflowed
    if (bound.or_absolute == 0 || side == SIDE_BELOW || side == SIDE_ON)
        return side;
    Side other = side_of(error, double_scale(bound.or_absolute, -at->ulp_exponent));
    return other == SIDE_ABOVE ? side : other;
}

// False if it may lie on either side of an edge.
INLINE bool place_in_bucket(Estimate error, double low, double high, Judgement *out) {
    out->bucket = bucket_of(low);
    if (bucket_of(high) == out->bucket)
        return true;
    Side side = side_of(error, bucket_edge(out->bucket));
    bool one_edge = bucket_of(high) == out->bucket + 1;
    out->bucket += side == SIDE_ABOVE;
    return one_edge && side != SIDE_UNKNOWN;
}

INLINE void find_levels(Estimate error, Judgement *out) {
    double low = error.whole * (1 - 0x1p-51) - error.radius;
    double high = error.whole * (1 + 0x1p-51) + error.radius;
    out->decided &= place_in_bucket(error, low, high, out);
    out->level_low = error_level(low > 0 ? low : 0);
    out->level_high = error_level(high);
    if (out->level_high != out->level_low + 1)
        return;
    Side side = side_of(error, level_threshold(out->level_high));
    if (side != SIDE_UNKNOWN)
        out->level_low = out->level_high = out->level_low + (side != SIDE_BELOW);
}

// Any bound below this is broken by a finite result for a value beyond 2^HUGE_EXPONENT.
#define LARGEST_PLAIN_BOUND 0x1p60

// Of the value alone: finish_judgement() adds the rest.
INLINE Judgement decide(Setup setup, Input input, Interval value, u64 got) {
    Format format = result_format(setup);
    Placement at = place(format, setup.rounding, value);
    Bound bound = bound_for(setup, input);
    Judgement out;
    Pending pending = begin_judgement(setup, input, got, at.reference, &bound, &out);
    out.decided = at.known && (at.knows_inexact || setup.rule->checked_exceptions == 0);
    if (pending.bound && bound.metric == METRIC_FAITHFUL) {
        Reference sides[2];
        ROLLED
        for (int side = 0; side < 2; side++) {
            Placement directed = place(format, side == 0 ? ROUND_DOWN : ROUND_UP, value);
            sides[side] = directed.reference;
            out.decided &= directed.known;
        }
        out.violation = !is_faithful(format, got, sides[0], sides[1]);
        pending.bound = false;
    }
    if (!out.decided || !(pending.level || pending.bound))
        return out;
    if (at.beyond) {
        out.violation = true;
        out.decided = !pending.level && bound.metric != METRIC_RELATIVE &&
                      bound.limit + bound.or_absolute < LARGEST_PLAIN_BOUND;
        return out;
    }
    Estimate error = error_of(format, &at, got);
    if (pending.level)
        find_levels(error, &out);
    if (pending.bound) {
        Side side = side_of_bound(setup.rule, bound, &at, error);
        out.decided &= side != SIDE_UNKNOWN;
        out.violation = side == SIDE_ABOVE;
    }
    return out;
}
