// The hyperbolic functions and their inverses. Every form here adds only terms of one sign, so the
// errors of the exponential (12u) or the logarithm (13u) grow by a few steps: under 32u.
#pragma once

#include "device_code/screens/exponential.h"
#include "device_code/screens/logarithm.h"

#define HYPERBOLIC_LIMIT ((HUGE_EXPONENT + 2) * LN_2[0])

// With D = e^x - 1, 2 sinh x = D + D / e^x.
INLINE Enclosure hyperbolic_sine(Power power) {
    Real less_one = power_less_one(power);
    Real share = divide(times_power(less_one, power_unit(power)), power_significand(power));
    return scaled(enclose(add(less_one, share)), power.exponent - 1);
}

INLINE Enclosure hyperbolic_cosine(Power power) {
    Real significand = power_significand(power);
    Real inverse = divide(real(power_unit(power) * power_unit(power)), significand);
    return scaled(enclose(add(significand, inverse)), power.exponent - 1);
}

INLINE Enclosure screen_sinh(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < FLAT_QUADRATIC, odd_series(x, 1.0 / 6));
    PIECE(size_of(x) < HYPERBOLIC_LIMIT,
          flipped(hyperbolic_sine(natural_power(size_of(x))), sign_of(x)));
    OTHERWISE(choose(is_finite(x), flipped(huge(), sign_of(x)), exactly(x)));
}

INLINE Enclosure screen_cosh(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < FLAT_QUADRATIC, even_series(x, 0.5));
    PIECE(size_of(x) < HYPERBOLIC_LIMIT, hyperbolic_cosine(natural_power(size_of(x))));
    OTHERWISE(choose(is_finite(x), huge(), exactly(size_of(x))));
}

// With D = e^2x - 1, tanh x = D / (D + 2) = 1 - 2 / (D + 2).
INLINE Enclosure hyperbolic_tangent(Doubles x) {
    Power power = natural_power(2 * x);
    Real less_one = times_power(power_less_one(power), power_of_two(power.exponent));
    Real quotient = divide(pick_real(x < 1, less_one, real_number(-2.0)), plus(less_one, 2.0));
    return choose(x < 1, enclose(quotient), offset_from(SPREAD(1.0), quotient, RELATIVE_RADIUS));
}

INLINE Enclosure screen_tanh(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < FLAT_QUADRATIC, odd_series(x, -1.0 / 3));
    PIECE(size_of(x) < 70, flipped(hyperbolic_tangent(size_of(x)), sign_of(x)));
    PIECE(is_finite(x), beside(signed_like(1.0, x), -x));
    OTHERWISE(choose(is_nan(x), not_a_number(), exactly(signed_like(1.0, x))));
}

// Past this, asinh x and acosh x are log 2x to within u.
#define LOGARITHMIC_BEYOND (WIDE ? 0x1p42 : 0x1p26)

INLINE Enclosure log_of_twice(Doubles x) {
    Logarithm parts = logarithm_of(x);
    parts.exponent = parts.exponent + 1;
    return enclose(natural_log(parts));
}

// asinh x = log(1 + x + x^2 / (1 + sqrt(1 + x^2)))
INLINE Enclosure area_sine(Doubles x) {
    Real squared = product_of(x, x);
    Real t = plus(divide(squared, plus(square_root(plus(squared, 1.0)), 1.0)), x);
    return enclose(natural_log(logarithm_of_one_plus(t)));
}

INLINE Enclosure screen_asinh(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < FLAT_QUADRATIC, odd_series(x, -1.0 / 6));
    PIECE(size_of(x) < LOGARITHMIC_BEYOND, flipped(area_sine(size_of(x)), sign_of(x)));
    PIECE(is_finite(x), flipped(log_of_twice(size_of(x)), sign_of(x)));
    OTHERWISE(exactly(x));
}

// acosh x = log(1 + d + sqrt(d (x + 1))), where d = x - 1 is exact.
INLINE Enclosure area_cosine(Doubles x) {
    Real t = plus(square_root(times(sum_of(x, SPREAD(1.0)), x - 1)), x - 1);
    return enclose(natural_log(logarithm_of_one_plus(t)));
}

INLINE Enclosure screen_acosh(Doubles x) {
    PIECEWISE;
    PIECE(not_in(x > 1), exactly(pick(x == 1, 0.0, NOT_A_NUMBER)));
    PIECE(x < LOGARITHMIC_BEYOND, area_cosine(x));
    PIECE(x < INFINITE, log_of_twice(x));
    OTHERWISE(exactly(x));
}

// atanh x = log(1 + 2x / (1 - x)) / 2
INLINE Enclosure area_tangent(Doubles x) {
    Real t = divide(real(2 * x), sum_of(SPREAD(1.0), -x));
    return enclose(halved(natural_log(logarithm_of_one_plus(t))));
}

INLINE Enclosure screen_atanh(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < FLAT_QUADRATIC, odd_series(x, 1.0 / 3));
    PIECE(size_of(x) < 1, flipped(area_tangent(size_of(x)), sign_of(x)));
    OTHERWISE(exactly(pick(size_of(x) == 1, signed_like(INFINITE, x), NOT_A_NUMBER)));
}
