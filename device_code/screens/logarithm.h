// The logarithms. With y = 2^e m and m in [sqrt(1/2), sqrt(2)), log m = 2 atanh(s) = s L(s^2) for
// s = (m - 1) / (m + 1). s is within 3u and log m within 9u. Adding e log 2 cancels by a factor of
// 2 at most: 13u.
#pragma once

#include "device_code/screens/coefficients.h"
#include "device_code/screens/enclosure.h"

// exponent log(2) + rest
typedef struct {
    Doubles exponent;
    Real rest;
} Logarithm;

// Takes m - 1, so that a caller near 1 loses nothing.
INLINE Logarithm logarithm_of_parts(Doubles exponent, Real less_one) {
    Real s = divide(less_one, add_smaller(real_number(2.0), less_one));
    Logarithm result = {exponent, multiply(s, POLYNOMIAL(LOG, square(s)))};
    return result;
}

// For a finite x > 0.
INLINE Logarithm logarithm_of(Doubles x) {
    Split parts = split(x);
    Mask upper = parts.significand > SQRT_2[0];
    Doubles less_one = fused(parts.significand, pick(upper, 0.5, 1.0), -1.0);
    return logarithm_of_parts(parts.exponent + pick(upper, 1.0, 0.0), real(less_one));
}

// For 2^-1000 < x < 2^1000.
INLINE Logarithm logarithm_of_real(Real x) {
    Doubles exponent = exponent_of(high(x) * SQRT_2[0]);
    return logarithm_of_parts(exponent, plus(times_power(x, power_of_two(-exponent)), -1.0));
}

// Of 1 + t, for -1 < t < 2^1000. m - 1 = t 2^-e + (2^-e - 1) is t itself when e = 0.
INLINE Logarithm logarithm_of_one_plus(Real t) {
    Doubles exponent = exponent_of((1 + high(t)) * SQRT_2[0]);
    Doubles unit = power_of_two(-exponent);
    return logarithm_of_parts(exponent, add(times_power(t, unit), sum_of(unit, SPREAD(-1.0))));
}

INLINE Real natural_log(Logarithm parts) {
    return add_smaller(times(constant(LN_2), parts.exponent), parts.rest);
}

INLINE Real binary_log(Logarithm parts) {
    return plus(multiply(parts.rest, constant(LOG2_E)), parts.exponent);
}

INLINE Real decimal_log(Logarithm parts) { return multiply(natural_log(parts), constant(LOG10_E)); }

// The logarithm of zero, +inf, a negative number or NaN.
INLINE Enclosure logarithm_limit(Doubles x) {
    return exactly(pick(x == 0, -INFINITE, pick(x > 0, x, NOT_A_NUMBER)));
}

#define LOGARITHM_SCREEN(name, in_base)                                     \
    INLINE Enclosure screen_##name(Doubles x) {                             \
        PIECEWISE;                                                          \
        PIECE((x > 0) & (x < INFINITE), enclose(in_base(logarithm_of(x)))); \
        OTHERWISE(logarithm_limit(x));                                      \
    }
LOGARITHM_SCREEN(log, natural_log)
LOGARITHM_SCREEN(log2, binary_log)
LOGARITHM_SCREEN(log10, decimal_log)

// Of 1 + x. Past 2^200 the 1 is far below the radius.
INLINE Logarithm logarithm_after(Doubles x) {
    Doubles shift = pick(x > 0x1p400, 200.0, 0.0);
    Logarithm parts = logarithm_of_one_plus(real(x * power_of_two(-shift)));
    parts.exponent = parts.exponent + shift;
    return parts;
}

#define ONE_PLUS_SCREEN(name, in_base, tiny_below, near_zero)                   \
    INLINE Enclosure screen_##name(Doubles x) {                                 \
        PIECEWISE;                                                              \
        PIECE(size_of(x) < (tiny_below), near_zero);                            \
        PIECE((x > -1) & (x < INFINITE), enclose(in_base(logarithm_after(x)))); \
        OTHERWISE(logarithm_limit(x + 1));                                      \
    }
ONE_PLUS_SCREEN(log1p, natural_log, FLAT_LINEAR, relative_series(x, -0.5 * x))
ONE_PLUS_SCREEN(log2p1, binary_log, PROPORTIONAL_BELOW, proportional(x, constant(LOG2_E)))
ONE_PLUS_SCREEN(log10p1, decimal_log, PROPORTIONAL_BELOW, proportional(x, constant(LOG10_E)))
