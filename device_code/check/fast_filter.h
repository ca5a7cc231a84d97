// The short way for almost every input: a few operations on all lanes recognise a result that is
// plainly correct, or plainly misrounded, and that breaks no rule and no record. Whatever is left
// goes to count_input() one at a time.
#pragma once

#include "device_code/check/filter_limits.h"
#include "device_code/screens/enclosure.h"

// A power of two. Binary64's ulps are too small for one double to invert, so there it is two.
typedef struct {
    Doubles factor, second_factor;
} Scaling;

INLINE Scaling scaling_by(Doubles exponent) {
    Doubles first = at_most(exponent, 1000);
    Scaling scaling = {power_of_two(first), power_of_two(exponent - first)};
    return scaling;
}

INLINE Doubles in_ulps(Doubles x, Scaling to_ulps) {
    return WIDE ? x * to_ulps.factor * to_ulps.second_factor : x * to_ulps.factor;
}

// What the sieve needs of an enclosure, whoever's result it is held against.
typedef struct {
    Words sign;
    Doubles size, rest, radius; // in ulps, with the value taken as positive
    Scaling to_ulps;
    Doubles binade; // in ulps: where the spacing below the value changes
    Mask ordinary;  // sign and ulp are certain, and overflow is far away
    Mask interior;  // and the value is not a power of two
    Mask overflows; // certainly; or infinite
} ScaledEnclosure;

#define FILTER_MARGIN 0x1p-30

INLINE ScaledEnclosure scale_enclosure(Format format, Enclosure value) {
    ScaledEnclosure scaled;
    scaled.sign = sign_of(value.base);
    Doubles size = size_of(value.base);
    Doubles rest = flip(value.remainder, scaled.sign);
    Doubles binade = binade_of(fused(value.radius, 2.0, size));
    Doubles excess = (size - binade) + rest;
    Mask above = excess >= value.radius;
    Mask certain = size_of(excess) >= value.radius;
    binade = pick(above, binade, 0.5 * binade);
#if WIDE
    Doubles exponent = exponent_of(binade) + value.scale;
    Doubles shift = (format.precision - 1) - at_most(at_least(exponent, format.min_exponent), 1023);
    scaled.to_ulps = scaling_by(shift);
    Scaling value_to_ulps = scaled.to_ulps;
    if (any_lane(value.scale != 0))
        value_to_ulps = scaling_by(shift + value.scale);
    Mask moderate_size = exponent < format.max_exponent;
    Mask too_large = exponent > format.max_exponent;
#else
    Doubles clamped = at_least(binade, double_power_of_two(format.min_exponent));
    Scaling value_to_ulps = {
        doubles_of(((u64)(2046 + format.precision - 1) << 52) - words_of(clamped)), SPREAD(1.0)};
    scaled.to_ulps = value_to_ulps;
    Mask moderate_size = binade < double_power_of_two(format.max_exponent);
    Mask too_large = binade > double_power_of_two(format.max_exponent);
#endif
    scaled.size = in_ulps(size, value_to_ulps);
    scaled.rest = in_ulps(rest, value_to_ulps);
    scaled.radius = in_ulps(value.radius, value_to_ulps);
    scaled.binade = in_ulps(binade, value_to_ulps);
    scaled.ordinary =
        certain & moderate_size & (size + rest >= value.radius) & (scaled.radius < 0.125);
    scaled.interior = excess != 0;
    scaled.overflows = too_large & (value.radius <= 0.125 * size) & (certain | (size == INFINITE));
    return scaled;
}

typedef struct {
    Mask correct, misrounded;
    Doubles error; // a number in the same bucket as the error; 0 if it was not taken
} Filtered;

// For a directed mode.
INLINE Mask rounds_away(Rounding rounding, Doubles x) {
    return every_lane(rounding != ROUND_ZERO) & (has_sign(x) == every_lane(rounding == ROUND_DOWN));
}

// For a NaN or an infinite base, which need no Target.
INLINE Mask is_plain_special(Rounding rounding, Enclosure value, Doubles got, Doubles ceiling) {
    Mask infinite = (size_of(got) == INFINITE) & (got == value.base);
    if (rounding != ROUND_NEAREST)
        infinite = infinite & ((value.radius == 0) | rounds_away(rounding, value.base));
    return ((is_nan(value.base) & is_nan(got)) | infinite) & (ceiling > 0);
}

// For rounding to nearest, and with no Target: the value is so near to got, measured by the gap
// below got, that got is correct and sets no record. The value's own ulp is then at least that gap.
// The top binade has the poison.
INLINE Mask is_plainly_nearest(Format format, Enclosure value, Doubles got, Limits limits,
                               Doubles ceiling) {
    Mask moderate_size = size_of(got) < double_power_of_two(format.max_exponent);
    if (WIDE) {
        moderate_size &= size_of(value.scale) <= 1000;
        got = got * power_of_two(-value.scale);
    }
    Doubles gap =
        doubles_of((words_of(got) - 1) & EXPONENT_BITS) * double_power_of_two(1 - format.precision);
    Doubles most = size_of((got - value.base) - value.remainder) + value.radius;
    double limit =
        limits.correct_below < 0.5 - FILTER_MARGIN ? limits.correct_below : 0.5 - FILTER_MARGIN;
    return moderate_size & (size_of(got) > 0x1p-900) & (most < limit * gap) &
           (most < ceiling * gap);
}

// Every edge of the histogram is 2^k or 1.5 2^k, so it is enough to know on which side of the
// nearest such number the error lies. That is exact while got is near the value, as in settle.h.
// Sets *error to the next such number up, and says where that is certain.
INLINE Mask place_error(const ScaledEnclosure *scaled, Doubles gap, Mask below_one,
                        Doubles *error) {
    const u64 half_octave = 1ULL << 51;
    Words side = sign_of(gap - scaled->rest);
    Doubles edge =
        doubles_of((words_of(size_of(gap - scaled->rest)) + half_octave / 2) & ~(half_octave - 1));
    edge = at_least(pick(below_one, at_most(edge, 0.75), edge), 0.5);
    Doubles past = (flip(gap, side) - edge) - flip(scaled->rest, side);
    *error = pick(past > 0, doubles_of(words_of(edge) + half_octave), edge);
    return size_of(past) >=
           scaled->radius + pick(2 * size_of(gap) < scaled->size, 0.0, FILTER_MARGIN);
}

INLINE double poison_value(Format format) { return format_value(format, poison_of(format, false)); }

// In a directed mode the correct results fill one ulp on one side of the value, rather than half an
// ulp on each. `outside` is how far got lies outside them, so it is s steps off if that is under s.
INLINE Filtered filter(Format format, Rounding rounding, const ScaledEnclosure *scaled,
                       Enclosure value, Doubles got, double poison, Limits limits,
                       Doubles ceiling) {
    Doubles turned = flip(got, scaled->sign);
    Doubles units = in_ulps(turned, scaled->to_ulps);
    Doubles gap = units - scaled->size;
    Doubles error = size_of(gap - scaled->rest);
    Doubles most = error + scaled->radius;
    Mask plain = scaled->ordinary & not_in(has_sign(turned)) & (most < ceiling) & (got != poison);
    Mask inside;
    Mask beyond;
    Mask right_overflow = turned == INFINITE;
    Doubles outside;
    if (rounding == ROUND_NEAREST) {
        outside = error - 0.5;
        inside = most < 0.5 - FILTER_MARGIN;
        beyond = outside > scaled->radius + FILTER_MARGIN;
    } else {
        Mask away = rounds_away(rounding, value.base);
        Doubles direction = pick(away, 1.0, -1.0);
        Doubles ahead = direction * (gap - scaled->rest);
        Doubles past = fused(direction, gap, -1.0) - direction * scaled->rest;
        outside = pick(ahead < 0.5, -ahead, past);
        Mask same_spacing =
            (units >= scaled->binade) | (scaled->binade < (double)format_least_normal(format));
        inside = (ahead >= scaled->radius) & (past <= -scaled->radius) & (past < 0) & same_spacing;
        beyond = (outside >= scaled->radius) & (outside > 0);
        Mask saturated = (turned == format_value(format, format_largest(format))) &
                         (value.radius > 0) & every_lane(limits.correct_below > 0);
        right_overflow = (away & right_overflow) | (not_in(away) & saturated);
    }
    Filtered found = {plain & inside & (most < limits.correct_below), every_lane(false),
                      SPREAD(0.0)};
    if (LANES > 1 && rounding == ROUND_NEAREST && all_lanes(found.correct))
        return found;
    found.misrounded = plain & beyond & scaled->interior & (units >= scaled->binade) &
                       (most < limits.wrong_below - FILTER_MARGIN) &
                       (outside + scaled->radius < limits.steps - FILTER_MARGIN);
    if (rounding != ROUND_NEAREST) {
        Mask placed = place_error(scaled, gap, inside, &found.error);
        found.correct &= placed;
        found.misrounded &= placed;
        found.error = pick(found.correct | found.misrounded, found.error, 0.0);
    } else if (any_lane(found.misrounded)) {
        found.misrounded &= place_error(scaled, gap, every_lane(false), &found.error);
        found.error = pick(found.misrounded, found.error, 0.0);
    }
    found.correct |= scaled->overflows & right_overflow & (ceiling > 0);
    return found;
}
