// The hyperbolic functions and their inverses, for |x|, with the sign restored afterwards. Every
// formula here adds only terms of one sign, so nothing cancels. Each screen takes its series near
// 0, and its limit far out.
#pragma once

#include "device_code/screens/exponential.h"
#include "device_code/screens/logarithm.h"

// Past this, e^|x| / 2 is huge().
#define HYPERBOLIC_LIMIT ((HUGE_EXPONENT + 2) * LN_2[0])

// With D = e^x - 1, 2 sinh x = D + D / e^x. Both terms are in units of 2^exponent.
INLINE Enclosure hyperbolic_sine(Power power) {
    Real less_one = power_less_one(power); // 9u
    // 9u + 4u + 1u = 14u
    Real quotient = divide(times_power(less_one, power_unit(power)), power_significand(power));
    return scaled(enclose(add(less_one, quotient)), power.exponent - 1); // 15u
}

// 2 cosh x = e^x + 1 / e^x, likewise.
INLINE Enclosure hyperbolic_cosine(Power power) {
    Real significand = power_significand(power);                                     // 4u
    Real inverse = divide(real(power_unit(power) * power_unit(power)), significand); // 5u
    return scaled(enclose(add(significand, inverse)), power.exponent - 1);           // 6u
}

// Measured share: 2.8% narrow, 0.1% wide.
INLINE Enclosure screen_sinh(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_QUADRATIC, odd_series(x, 1.0 / 6));
    PIECE(abs_of(x) < HYPERBOLIC_LIMIT,
          flipped(hyperbolic_sine(natural_power(abs_of(x))), sign_of(x)));
    OTHERWISE(choose(is_finite(x), flipped(huge(), sign_of(x)), exactly(x)));
}

// Measured share: 1.5% narrow, 0.1% wide.
INLINE Enclosure screen_cosh(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_QUADRATIC, even_series(x, 0.5));
    PIECE(abs_of(x) < HYPERBOLIC_LIMIT, hyperbolic_cosine(natural_power(abs_of(x))));
    OTHERWISE(choose(is_finite(x), huge(), exactly(abs_of(x))));
}

// With D = e^2x - 1, tanh x = D / (D + 2) = 1 - 2 / (D + 2). D is within 9u, and D + 2 within 10u.
// So the first form, for x < 1, is within 20u, and the second form's offset from 1 within 11u.
INLINE Enclosure hyperbolic_tangent(Doubles x) {
    Power power = natural_power(2 * x);
    Real less_one = times_power(power_less_one(power), power_of_two(power.exponent));
    Real quotient = divide(pick_real(x < 1, less_one, real_number(-2.0)), plus(less_one, 2.0));
    return choose(x < 1, enclose(quotient), offset_from(SPREAD(1.0), quotient, RELATIVE_RADIUS));
}

// Measured share: 2.7% narrow, 24.9% wide.
INLINE Enclosure screen_tanh(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_QUADRATIC, odd_series(x, -1.0 / 3));
    PIECE(abs_of(x) < 70, flipped(hyperbolic_tangent(abs_of(x)), sign_of(x)));
    PIECE(is_finite(x), beside(signed_like(1.0, x), -x)); // 1 - |tanh x| < 2^-200
    OTHERWISE(choose(is_nan(x), not_a_number(), exactly(signed_like(1.0, x))));
}

// Past this, asinh x and acosh x differ from log 2x by about 1 / (4 x^2), which is below u. With
// the logarithm's own error that makes 6u.
#define LOGARITHMIC_BEYOND (WIDE ? 0x1p42 : 0x1p26)

INLINE Enclosure log_of_twice(Doubles x) {
    Logarithm parts = logarithm_of(x);
    parts.exponent = parts.exponent + 1;
    return enclose(natural_log(parts));
}

// asinh x = log(1 + t), with t = x + x^2 / (1 + sqrt(1 + x^2)).
INLINE Enclosure area_sine(Doubles x) {
    Real squared = product_of(x, x); // 1u
    // The root is within 2u, the divisor 3u, the quotient 5u, and t 6u.
    Real t = plus(divide(squared, plus(square_root(plus(squared, 1.0)), 1.0)), x);
    return enclose(natural_log(logarithm_of_one_plus(t))); // 6u + 14u = 20u
}

// Measured share: 4.1% narrow, 0.2% wide.
INLINE Enclosure screen_asinh(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_QUADRATIC, odd_series(x, -1.0 / 6));
    PIECE(abs_of(x) < LOGARITHMIC_BEYOND, flipped(area_sine(abs_of(x)), sign_of(x)));
    PIECE(is_finite(x), flipped(log_of_twice(abs_of(x)), sign_of(x)));
    OTHERWISE(exactly(x));
}

// acosh x = log(1 + t), with t = d + sqrt(d (x + 1)), where d = x - 1 is exact.
INLINE Enclosure area_cosine(Doubles x) {
    Real t =
        plus(square_root(times(sum_of(x, SPREAD(1.0)), x - 1)), x - 1); // product 2u, root 2u, t 3u
    return enclose(natural_log(logarithm_of_one_plus(t)));              // 3u + 14u = 17u
}

// Measured share: 4.0% narrow, 0.1% wide.
INLINE Enclosure screen_acosh(Doubles x) {
    PIECEWISE;
    PIECE(not_in(x > 1), exactly(pick(x == 1, 0.0, NOT_A_NUMBER)));
    PIECE(x < LOGARITHMIC_BEYOND, area_cosine(x));
    PIECE(x < INFINITE, log_of_twice(x));
    OTHERWISE(exactly(x));
}

// atanh x = log(1 + t) / 2, with t = 2x / (1 - x).
INLINE Enclosure area_tangent(Doubles x) {
    Real t = divide(real(2 * x), sum_of(SPREAD(1.0), -x));         // 2u
    return enclose(halved(natural_log(logarithm_of_one_plus(t)))); // 2u + 14u = 16u
}

// Measured share: 4.3% narrow, 0.1% wide.
INLINE Enclosure screen_atanh(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_QUADRATIC, odd_series(x, 1.0 / 3));
    PIECE(abs_of(x) < 1, flipped(area_tangent(abs_of(x)), sign_of(x)));
    OTHERWISE(exactly(pick(abs_of(x) == 1, signed_like(INFINITE, x), NOT_A_NUMBER)));
}
