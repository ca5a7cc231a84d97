// Judges one result from an enclosure of the exact value, or says that the enclosure is too wide.
// Whatever it decides is what the oracle would.
//
// All is in ulps of the exact value, taken as positive: t + r + d with |d| < radius. Each question
// is on which side of a threshold c that lies, and (t - c) + r answers it: the difference is exact
// when it is small, so a remainder of any size still counts.
#pragma once

#include "device_code/rule.h"

// One lane of an Enclosure.
typedef struct {
    double base, remainder, radius, scale;
} Interval;

typedef struct {
    bool settled;
    bool violation;
    ResultClass result;
    u64 steps;               // with the ranks, only where got and the correct result are finite
    u32 rank_low, rank_high; // the rank is between these
} Settlement;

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
    bool beyond; // infinite, or too large for `size`
    bool on_power_of_two;
    int ulp_exponent;
    Estimate size;
    u64 correct;
} Placement;

INLINE Estimate scale_estimate(Estimate value, int k) {
    Estimate result = {double_scale(value.whole, k), double_scale(value.rest, k),
                       double_scale(value.radius, k)};
    return result;
}

// Rounds to a whole number of ulps.
INLINE bool round_size(Estimate size, Rounding rounding, bool negative, u64 *rounded) {
    double below = double_floor(size.whole);
    if (below == size.whole && size.rest < 0)
        below -= 1;
    *rounded = (u64)(i64)below;
    size.whole -= below;
    Side side = side_of(size, rounding == ROUND_NEAREST ? 0.5 : 0.0);
    if (rounding == ROUND_NEAREST) {
        *rounded += side == SIDE_ABOVE || (side == SIDE_ON && *rounded % 2 != 0);
        return side != SIDE_UNKNOWN;
    }
    *rounded += side == SIDE_ABOVE && rounds_away_from_zero(rounding, negative);
    return side != SIDE_UNKNOWN && side_of(size, 1.0) == SIDE_BELOW;
}

INLINE Placement place(Format format, Rounding rounding, Interval value) {
    Placement at = {true, double_is_negative(value.base), false, false, 0, {0, 0, 0}, 0};
    Estimate size = {double_abs(value.base), at.negative ? -value.remainder : value.remainder,
                     value.radius};
    if (!(size.whole < INFINITE)) {
        at.beyond = true;
        at.correct =
            overflow_result(format, value.radius == 0 ? ROUND_NEAREST : rounding, at.negative);
        if (double_is_nan(value.base))
            at.correct = format_nan(format);
        return at;
    }
    int scale = (int)value.scale;
    int exponent = double_exponent(size.whole + 2 * size.radius);
    Side side = SIDE_ABOVE;
    if (exponent + scale > format.min_exponent)
        side = side_of(size, double_power_of_two(exponent));
    at.on_power_of_two = side == SIDE_ON;
    exponent += scale - (side == SIDE_BELOW);
    bool overflows = exponent > format.max_exponent;
    if (overflows || exponent < format.min_exponent)
        exponent = overflows ? format.max_exponent : format.min_exponent;
    at.ulp_exponent = exponent - format.precision + 1;
    at.size = scale_estimate(size, scale - at.ulp_exponent);
    at.known = side != SIDE_UNKNOWN && side_of(size, 0.0) != SIDE_UNKNOWN;
    u64 magnitude = ~0ULL;
    if (overflows) {
        at.known = at.known && size.radius <= 0.125 * size.whole;
    } else {
        at.known = at.known && at.size.radius < 0.125 &&
                   round_size(at.size, rounding, at.negative, &magnitude);
        magnitude += (u64)(exponent - format.min_exponent) << (format.precision - 1);
    }
    at.correct = magnitude > format_largest(format) ? overflow_result(format, rounding, at.negative)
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
    return side_of(error, limit); // unknown if both overflowed
}

INLINE void rank_estimate(Estimate error, Settlement *out) {
    double low = error.whole * (1 - 0x1p-51) - error.radius;
    out->rank_low = rank_of(low > 0 ? low : 0);
    out->rank_high = rank_of(error.whole * (1 + 0x1p-51) + error.radius);
    if (out->rank_high != out->rank_low + 1)
        return;
    Side side = side_of(error, rank_threshold(out->rank_high));
    if (side != SIDE_UNKNOWN)
        out->rank_low = out->rank_high = out->rank_low + (side != SIDE_BELOW);
}

// Any bound below this is broken by a finite result for a value beyond 2^HUGE_EXPONENT.
#define LARGEST_PLAIN_BOUND 0x1p60

INLINE Settlement settle(Format format, Rounding rounding, const Rule *rule, Bound bound,
                         Interval value, u64 got) {
    Settlement out = {false, false, CLASS_CORRECT, 0, NO_RANK, NO_RANK};
    Placement at = place(format, rounding, value);
    if (!at.known)
        return out;
    out.result = classify(format, got, at.correct);
    u64 steps = steps_between(format, got, at.correct);
    Ruling ruling = rule_on(rule, bound, out.result, steps, at.beyond && value.radius == 0);
    bool ranked = format_is_finite(format, got) && format_is_finite(format, at.correct);
    out.violation = ruling != RULING_PASS;
    out.steps = ranked ? steps : 0;
    out.settled = true;
    if (!ranked && ruling != RULING_BY_ERROR)
        return out;

    // A right answer to an overflow that stops at the largest value has no error.
    bool saturated = out.result == CLASS_CORRECT &&
                     format_magnitude(format, got) == format_largest(format) &&
                     rounding != ROUND_NEAREST && !rounds_away_from_zero(rounding, at.negative);
    if (saturated && !at.beyond) {
        u64 top =
            format_largest(format) % format_least_normal(format) + format_least_normal(format);
        Side side = side_of(at.size, (double)(i64)(top + 1));
        out.settled = side != SIDE_UNKNOWN;
        saturated = side != SIDE_BELOW;
    }
    if (saturated) {
        out.rank_low = out.rank_high = rank_of(0);
        return out;
    }
    if (at.beyond) {
        out.settled =
            !ranked && bound.metric != METRIC_RELATIVE && bound.limit < LARGEST_PLAIN_BOUND;
        return out;
    }
    Estimate error = error_of(format, &at, got);
    if (ranked)
        rank_estimate(error, &out);
    if (ruling == RULING_BY_ERROR) {
        Side side = side_of_bound(rule, bound, &at, error);
        out.settled = out.settled && side != SIDE_UNKNOWN;
        out.violation = side == SIDE_ABOVE;
    }
    return out;
}
