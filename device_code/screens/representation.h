// Functions that only take a number apart, or choose among numbers. All are exact.
#pragma once

#include "device_code/screens/arithmetic.h"

#define LEAST_INT (-0x1p31)
#define GREATEST_INT (0x1p31 - 1)

INLINE Doubles with_sign_of(Doubles magnitude, Doubles x) {
    return flip(abs_of(magnitude), sign_of(x));
}
INLINE Doubles truncated(Doubles x) { return with_sign_of(floor_of(abs_of(x)), x); }

INLINE Enclosure screen_floor(Doubles x) { return exactly(floor_of(x)); }
INLINE Enclosure screen_ceil(Doubles x) { return exactly(-floor_of(-x)); }
INLINE Enclosure screen_trunc(Doubles x) { return exactly(truncated(x)); }
INLINE Enclosure screen_roundeven(Doubles x) { return exactly(nearest_integer(x)); }
INLINE Enclosure screen_fabs(Doubles x) { return exactly(abs_of(x)); }
INLINE Enclosure screen_copysign(Doubles x, Doubles y) { return exactly(with_sign_of(x, y)); }

INLINE Enclosure screen_round(Doubles x) {
    Doubles integer = floor_of(abs_of(x));
    return exactly(with_sign_of(integer + pick(abs_of(x) - integer >= 0.5, 1.0, 0.0), x));
}

INLINE Enclosure rint_in_mode(Doubles x, Rounding rounding) {
    if (rounding == ROUND_NEAREST)
        return screen_roundeven(x);
    if (rounding == ROUND_ZERO)
        return screen_trunc(x);
    return rounding == ROUND_UP ? screen_ceil(x) : screen_floor(x);
}

INLINE Enclosure screen_modf_fraction(Doubles x) {
    return exactly(with_sign_of(pick(abs_of(x) == INFINITE, 0.0, x - truncated(x)), x));
}

INLINE Enclosure screen_logb(Doubles x) {
    return exactly(pick(is_ordinary(x), split(x).exponent, pick(x == 0, -INFINITE, abs_of(x))));
}

// Where C leaves a choice, here and below, this is one answer; rules/allowed_results.h has the
// others.
INLINE Enclosure screen_ilogb(Doubles x) {
    return exactly(pick(is_ordinary(x), split(x).exponent,
                        pick(abs_of(x) == INFINITE, GREATEST_INT, LEAST_INT)));
}

INLINE Enclosure screen_frexp_fraction(Doubles x) {
    return exactly(pick(is_ordinary(x), 0.5 * split(x).significand, x));
}
INLINE Enclosure screen_frexp_exponent(Doubles x) {
    return exactly(pick(is_ordinary(x), split(x).exponent + 1, 0.0));
}

INLINE Enclosure screen_fmin(Doubles x, Doubles y) {
    return exactly(pick((x < y) | is_nan(y) | ((x == y) & has_sign(x)), x, y));
}
INLINE Enclosure screen_fmax(Doubles x, Doubles y) {
    return exactly(pick((x > y) | is_nan(y) | ((x == y) & has_sign(y)), x, y));
}

// nextafter. The gap is that of x's binade, or of the one below when leaving a power of two toward
// zero: the factor 1 - 2^-53 moves just such an x into that binade.
INLINE Enclosure next_in_format(Doubles x, Doubles y, Format format) {
    double largest = format_value(format, format_largest(format));
    Doubles magnitude = abs_of(x);
    Mask outward = (x == 0) | ((y > x) == (x > 0));
    Doubles inside = pick(outward, magnitude, magnitude * (1 - 0x1p-53));
    Doubles exponent = at_least(exponent_of(at_most(inside, largest)), format.min_exponent);
    Doubles gap = scale_by(SPREAD(1.0), exponent - (format.precision - 1));
    Doubles next = pick(magnitude > largest, largest, magnitude + pick(outward, gap, -gap));
    next = with_sign_of(pick(next > largest, INFINITE, next), pick(x == 0, y, x));
    return exactly(pick(is_nan(x) | is_nan(y), NOT_A_NUMBER, pick(x == y, y, next)));
}
