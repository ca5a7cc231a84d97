// Judges one result from an enclosure of the exact value, or says that the enclosure is too wide.
// Whatever it decides is what the oracle would decide with MPFR.
//
// decide() calls place(), which finds the value's ulp and its correct rounding; begin_judgement(),
// which classifies the result; and then, if it matters, error_of(), whose answer is compared with
// the bound, the levels of errors and of shares, and the histogram's edges.
//
// The value is taken as positive and measured in its ulps: hi + lo + d, with |d| < radius. Each
// question is on which side of a threshold c it lies, and (hi - c) + lo answers that. The
// difference is exact when it is small, so a lo of any size still counts.
#pragma once

#include "device_code/rules/verdict.h"

// One lane of an Enclosure.
typedef struct {
    double base, remainder, radius, scale;
} Interval;

typedef enum { SIDE_BELOW, SIDE_ON, SIDE_ABOVE, SIDE_UNKNOWN } Side;

// hi + lo + d, with |d| < radius, or d = 0 if the radius is 0.
typedef struct {
    double hi, lo, radius;
} Estimate;

INLINE Side side_of(Estimate value, double threshold) {
    double distance = (value.hi - threshold) + value.lo;
    if (!(double_abs(distance) >= value.radius))
        return SIDE_UNKNOWN;
    if (distance == 0)
        return SIDE_ON;
    return distance > 0 ? SIDE_ABOVE : SIDE_BELOW;
}

// The exact value, placed in a format.
typedef struct {
    bool known; // its sign, its ulp and its rounding are certain; if not, nothing here is
    bool negative;
    bool knows_inexact;   // reference.inexact is certain too; to nearest, it need not be
    bool beyond;          // NaN, infinite or huge: the next three fields are not set
    bool on_power_of_two; // exactly, and with a smaller gap below it
    int ulp_exponent;     // its ulp is 2^ulp_exponent
    Estimate magnitude;   // in ulps
    Reference reference;
} Placement;

INLINE Estimate scale_estimate(Estimate value, int k) {
    Estimate result = {double_scale(value.hi, k), double_scale(value.lo, k),
                       double_scale(value.radius, k)};
    return result;
}

// Rounds to an integer number of ulps. Clears at->known if the enclosure holds a rounding boundary.
INLINE u64 round_magnitude(Format format, Placement *at, Rounding rounding) {
    Estimate magnitude = at->magnitude;
    double below = double_floor(magnitude.hi);
    if (below == magnitude.hi && magnitude.lo < 0)
        below -= 1;
    u64 rounded = (u64)below;
    at->known &= magnitude.hi <= 0x1p53 || magnitude.lo == 0; // a long integer's ulps are no double
    magnitude.hi -= below;
    Side side = side_of(magnitude, 0.0);
    at->reference.inexact = side != SIDE_ON;
    at->knows_inexact = side != SIDE_UNKNOWN && side_of(magnitude, 1.0) == SIDE_BELOW;
    if (rounding != ROUND_NEAREST) {
        at->known &= at->knows_inexact;
        return rounded + (at->reference.inexact && rounds_away_from_zero(rounding, at->negative));
    }
    side = side_of(magnitude, 0.5);
    at->known &= side != SIDE_UNKNOWN;
    return rounded + (side == SIDE_ABOVE || (side == SIDE_ON && tie_goes_up(format, rounded)));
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

#define LEAST_ULPS 0x1p-900

INLINE Placement place(Format format, Rounding rounding, Interval value) {
    Placement at = {true,      double_is_negative(value.base),
                    true,      false,
                    false,     0,
                    {0, 0, 0}, {0, false, false, false, false, true, false, SPECIFIED, 0, 0}};
    Estimate magnitude = {double_abs(value.base), at.negative ? -value.remainder : value.remainder,
                          value.radius};
    if (!(magnitude.hi < INFINITE)) {
        place_special(format, rounding, value, &at);
        return at;
    }
    int scale = (int)value.scale;
    // The exponent of the enclosure's upper end; one less if the value is below that binade.
    int exponent = double_exponent(magnitude.hi + 2 * magnitude.radius);
    Side side = SIDE_ABOVE;
    if (magnitude.hi != 0 && exponent + scale >= format.min_exponent)
        side = side_of(magnitude, double_power_of_two(exponent));
    at.on_power_of_two = side == SIDE_ON && exponent + scale > format.min_exponent;
    exponent = magnitude.hi != 0 ? exponent + scale - (side == SIDE_BELOW) : format.min_exponent;
    at.reference.tiny = exponent < format.min_exponent && format.kind != KIND_INTEGER;
    bool too_large = exponent > format.max_exponent;
    if (too_large || exponent < format.min_exponent)
        exponent = too_large ? format.max_exponent : format.min_exponent;
    at.ulp_exponent = exponent - format.precision + 1;
    at.magnitude = scale_estimate(magnitude, scale - at.ulp_exponent);
    // A product of binary64 values may be too large or too small for a double, in a narrower
    // format's ulps.
    if (at.magnitude.hi > 1 / LEAST_ULPS && magnitude.radius <= 0.125 * magnitude.hi) {
        value.radius = 1;
        place_special(format, rounding, value, &at);
        return at;
    }
    if (magnitude.hi != 0 && at.magnitude.hi + at.magnitude.radius < LEAST_ULPS) {
        at.magnitude.hi = at.magnitude.radius = LEAST_ULPS;
        at.magnitude.lo = 0;
    }
    at.known = side != SIDE_UNKNOWN && side_of(magnitude, 0.0) != SIDE_UNKNOWN &&
               (too_large ? magnitude.radius <= 0.125 * magnitude.hi : at.magnitude.radius < 0.125);
    u64 encoding = ~0ULL;
    if (at.known && !too_large)
        encoding = magnitude_of(format, exponent, round_magnitude(format, &at, rounding));
    at.reference.overflows = too_large || encoding > format_largest_with_sign(format, at.negative);
    at.reference.inexact |= at.reference.overflows;
    at.reference.correct = at.reference.overflows ? overflow_result(format, rounding, at.negative)
                                                  : format_encode(format, at.negative, encoding);
    return at;
}

// 2Sum: a + b and its rounding error.
INLINE Estimate add_exactly(double a, double b) {
    double sum = a + b;
    double b_part = sum - a;
    Estimate result = {sum, (a - (sum - b_part)) + (b - b_part), 0};
    return result;
}

// |got - exact| in ulps. An infinite got counts as the power of two just past the format's range.
INLINE Estimate error_of(Format format, const Placement *at, u64 got) {
    double units = double_scale(format_value(format, got), -at->ulp_exponent);
    int infinity_exponent = format.max_exponent + 1 - at->ulp_exponent;
    if (format_is_infinite(format, got) && infinity_exponent < 1024)
        units = (double_is_negative(units) ? -1 : 1) * double_power_of_two(infinity_exponent);
    Estimate error = {INFINITE, 0, 0};
    if (double_abs(units) == INFINITE)
        return error;
    Estimate gap = add_exactly(at->negative ? -units : units, -at->magnitude.hi);
    error = add_exactly(gap.hi, gap.lo - at->magnitude.lo);
    error.radius = at->magnitude.radius;
    if (format_rest(format, got) != 0) { // an integer, and so in ulps already
        double rest = at->negative ? -format_rest(format, got) : format_rest(format, got);
        Estimate sum = add_exactly(error.hi, rest);
        double low = sum.lo + error.lo;
        double rounding = sum.lo != 0 && error.lo != 0 ? 0x1p-52 * double_abs(low) : 0;
        error = add_exactly(sum.hi, low);
        error.radius = at->magnitude.radius + rounding;
    }
    // The radius grows if the low parts' difference was rounded, or if `units` underflowed.
    if (gap.lo != 0 && at->magnitude.lo != 0)
        error.radius += 0x1p-52 * double_abs(gap.lo - at->magnitude.lo);
    if (double_abs(units) < 0x1p-1000 && format_magnitude(format, got) != 0)
        error.radius += 0x1p-1000;
    if (error.hi < 0) {
        error.hi = -error.hi;
        error.lo = -error.lo;
    }
    return error;
}

// On which side of the bound the error lies, once the bound is put in ulps.
INLINE Side side_of_bound(const Rule *rule, Bound bound, const Placement *at, Estimate error) {
    double limit = bound.limit;
    if (bound.metric == METRIC_ABSOLUTE) {
        limit = double_scale(limit, -at->ulp_exponent);
    } else if (bound.metric == METRIC_RELATIVE) {
        limit *= at->magnitude.hi;
        limit += double_scale(bound.absolute, -at->ulp_exponent);
        error.radius += 0x1p-50 * limit + 2 * bound.limit * at->magnitude.radius;
    } else if (rule->smaller_gap && at->on_power_of_two) {
        limit /= 2;
    }
    Side side = side_of(error, limit); // unknown if both overflowed
    // An error that may be as near to 0 as any number is not known to be above a positive bound.
    // side_of() would lose a limit that is far below the error's radius.
    if (side == SIDE_ABOVE && error.hi + error.lo <= error.radius &&
        bound.limit + bound.absolute > 0)
        return SIDE_UNKNOWN;
    if (bound.absolute == 0 || bound.metric != METRIC_ULP || side == SIDE_BELOW || side == SIDE_ON)
        return side;
    Side other = side_of(error, double_scale(bound.absolute, -at->ulp_exponent));
    return other == SIDE_ABOVE ? side : other;
}

// For an error between `low` and `high`. False if it may lie on either side of a bucket's edge.
INLINE bool place_in_bucket(Estimate error, double low, double high, Judgement *out) {
    out->bucket = bucket_of(low);
    if (bucket_of(high) == out->bucket)
        return true;
    Side side = side_of(error, bucket_edge(out->bucket));
    bool one_edge = bucket_of(high) == out->bucket + 1;
    out->bucket += side == SIDE_ABOVE;
    return one_edge && side != SIDE_UNKNOWN;
}

typedef struct {
    double low, high;
} Ends;

INLINE Ends ends_of(Estimate error) {
    Ends ends = {error.hi * (1 - 0x1p-51) - error.radius, error.hi * (1 + 0x1p-51) + error.radius};
    ends.low = ends.low > 0 ? ends.low : 0;
    return ends;
}

// Sets the bucket, and the range of error levels that the enclosure allows.
INLINE void find_levels(Estimate error, Judgement *out) {
    Ends ends = ends_of(error);
    out->decided &= place_in_bucket(error, ends.low, ends.high, out);
    out->level_low = error_level(ends.low);
    out->level_high = error_level(ends.high);
    if (out->level_high != out->level_low + 1)
        return;
    Side side = side_of(error, level_threshold(out->level_high));
    if (side != SIDE_UNKNOWN)
        out->level_low = out->level_high = out->level_low + (side != SIDE_BELOW);
}

// The range of a share, from the ranges of the error and of the allowance in ulps. Either may have
// overflowed, and is then known only to be above 2^1000. The absolute part may have underflowed.
INLINE Ends ends_of_share(Allowance allowance, const Placement *at, Ends error) {
    const double vast = 0x1p1000;
    double sum =
        double_scale(allowance.absolute, -at->ulp_exponent) + allowance.relative * at->magnitude.hi;
    double doubt =
        2 * allowance.relative * at->magnitude.radius + (allowance.absolute > 0 ? 1 / vast : 0);
    double narrow = (sum < vast ? sum : vast) * (1 - 0x1p-48) - doubt;
    double wide = sum * (1 + 0x1p-48) + doubt;
    narrow = narrow > allowance.ulps ? narrow : allowance.ulps;
    wide = wide > allowance.ulps ? wide : allowance.ulps;
    Ends share = {0, 0};
    if (error.low > 0)
        share.low = (error.low < vast ? error.low : vast) / wide * (1 - 0x1p-50);
    if (error.high > 0)
        share.high = error.high / narrow * (1 + 0x1p-50);
    return share;
}

// For a result whose share levels derive_share_levels() could not give.
INLINE void find_share_levels(Setup setup, Bound bound, const Placement *at, Estimate error,
                              bool is_zero, Judgement *out) {
    Ends ends = ends_of(error);
    if (share_kind(setup.rule, setup.rounding) == SHARES_BY_ULPS) { // in the gap below
        set_share_levels(out, error_level(2 * ends.low), error_level(2 * ends.high));
        return;
    }
    Allowance allowance = allowance_of(setup, bound, at->on_power_of_two);
    Ends share = ends_of_share(allowance, at, ends);
    if (out->result == CLASS_CORRECT && share.high > 1) {
        // An enclosure need not show that any error is beyond a bound of 0, or that a zero's
        // relative error is 1.
        bool is_beyond =
            share.low > 1 || (allowance.ulps + allowance.absolute == 0 &&
                              (allowance.relative == 0 || (is_zero && allowance.relative < 1)));
        share.low = 0;
        share.high = is_beyond ? 0 : 1;
    }
    set_share_levels(out, share_level(share.low), share_level(share.high));
}

// Any bound below this is broken by a finite result for a value beyond 2^HUGE_EXPONENT.
#define LARGEST_PLAIN_BOUND 0x1p60

// Judges the result's value alone: finish_judgement() adds flushing, flags and errno.
INLINE Judgement decide(Setup setup, Input input, Interval value, u64 got) {
    Format format = result_format(setup);
    Placement at = place(format, setup.rounding, value);
    Bound bound = bound_for(setup, input);
    Judgement out;
    Pending pending =
        begin_judgement(setup, input, got, at.reference,
                        steps_between(format, got, at.reference.correct), &bound, &out);
    out.decided = at.known && (at.knows_inexact || setup.rule->checked_exceptions == 0);
    if (!ON_GPU && setup.rule->tininess == TININESS_AFTER)
        out.decided &= !rounds_up_to_least_normal(format, at.reference);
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
    if (at.beyond || at.magnitude.hi == INFINITE) { // the second is too many ulps for a double
        out.violation = true;
        out.decided = !pending.level && bound.metric != METRIC_RELATIVE &&
                      bound.limit + bound.absolute < LARGEST_PLAIN_BOUND;
        return out;
    }
    if (bound.metric == METRIC_RELATIVE && at.magnitude.hi < 0x1p-900 && value.base != 0)
        out.decided = false; // the bound, in ulps, may underflow
    Estimate error = error_of(format, &at, got);
    if (pending.level)
        find_levels(error, &out);
    if (pending.bound) {
        Side side = side_of_bound(setup.rule, bound, &at, error);
        out.decided &= side != SIDE_UNKNOWN;
        out.violation = side == SIDE_ABOVE;
    }
    if (pending.level && !derive_share_levels(setup, bound, at.on_power_of_two, &out))
        find_share_levels(setup, bound, &at, error, format_magnitude(format, got) == 0, &out);
    return out;
}
