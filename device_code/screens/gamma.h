// The gamma functions, from log |gamma(x)|. That is a sum of a few terms, which cancel near its
// zeros. So its error is given as a multiple of T, the sum of the terms' magnitudes: it is at most
// 21u T, and the radius is 64u T.
//
// - Below 8, with n the integer nearest x and t = x - n, log gamma(2 + t) = t G(t) for a polynomial
//   G, and gamma(x + 1) = x gamma(x) leads from 2 + t to x.
// - From 8 on, Stirling's formula has a fitted correction S(1/x^2) / x.
// - Below -1/2, gamma(x) gamma(-x) = -pi / (x sin(pi x)).
#pragma once

#include "device_code/screens/exponential.h"
#include "device_code/screens/logarithm.h"
#include "device_code/screens/power.h"
#include "device_code/screens/trigonometric.h"

typedef struct {
    Real value;    // log |gamma(x)|
    Doubles terms; // T
} LogGamma;

#define GAMMA_RADIUS (RELATIVE_RADIUS / 2)

// Below this, gamma(x) is 1/x to far within the radius.
#define GAMMA_POLE 0x1p-100

INLINE LogGamma sum_of_terms(Real a, Real b) {
    LogGamma sum = {add(a, b), abs_of(high(a)) + abs_of(high(b))};
    return sum;
}

// For x >= -1/2, it is t G(t) plus a logarithm:
//     n = 0: -log |x (1 + x)|      n = 1: -log x      n > 1: log((t + 2) ... (t + n - 1))
// The errors are:
//     t, t + k      exact
//     t G(t)        5u
//     logarithm     13u, plus the product's error as an absolute one:
//                   if n = 0, 2u, which is 7u of a logarithm of at least 0.28
//                   if n > 3, 5u, for which T is raised by 1/2
//     sum           (13u + 7u + 1u) T = 21u T, or 14u T if n > 0
INLINE LogGamma log_gamma_below_eight(Doubles x) {
    Doubles n = small_nearest(x);
    Doubles t = x - n;
    Real product =
        pick_real(n == 0, times(sum_of(x, SPREAD(1.0)), abs_of(x)), real(pick(n == 1, x, 1.0)));
    UNROLLED
    for (int k = 2; k < 8; k++)
        product = times(product, pick(n > k, t + k, 1.0));
    Real log = natural_log(logarithm_of_real(product));
    LogGamma sum =
        sum_of_terms(times(POLYNOMIAL(LGAMMA, real(t)), t), flip_real(log, sign_of(n - 2)));
    sum.terms = sum.terms + pick(n > 3, 0.5, 0.0); // for the product's own rounding
    return sum;
}

// (x - 1/2) (log x - 1) + (log(2 pi) - 1) / 2 + S / x, for x up to 2^200.
INLINE LogGamma log_gamma_from_eight(Doubles x) {
    Real inverse = reciprocal(real(x));                                         // 1u
    Real correction = multiply(inverse, POLYNOMIAL(STIRLING, square(inverse))); // 8u
    // log x is within 5u, and under twice log x - 1, which is then within 11u. The product: 13u.
    Real main = multiply(sum_of(x, SPREAD(-0.5)), plus(natural_log(logarithm_of(x)), -1.0));
    return sum_of_terms(main, add(correction, constant(STIRLING_OFFSET))); // 14u T
}

// For GAMMA_POLE <= |x| <= 2^200, and no negative integer.
INLINE LogGamma log_gamma(Doubles x) {
    Mask small = abs_of(x) < 8;
    Mask reflected = x < -0.5;
    LogGamma sum = {real_number(0.0), SPREAD(0.0)};
    if (any_lane(small))
        sum = log_gamma_below_eight(pick(reflected, -x, x));
    if (any_lane(not_in(small))) {
        LogGamma large = log_gamma_from_eight(abs_of(x));
        sum.value = pick_real(small, sum.value, large.value);
        sum.terms = pick(small, sum.terms, large.terms);
    }
    if (any_lane(reflected)) {
        // The factor is within 10u, so its logarithm is within 10u + 13u |log|: hence the 1 in T.
        // With the last sum, the error is 15u T.
        Real factor = multiply(times(sine_of(exact_half_turns(x)), x), constant(INVERSE_PI));
        Real log = natural_log(logarithm_of_real(flip_real(factor, sign_of(high(factor)))));
        sum.value = pick_real(reflected, negate(add(sum.value, log)), sum.value);
        sum.terms = sum.terms + pick(reflected, abs_of(high(log)) + 1, 0.0);
    }
    return sum;
}

INLINE Enclosure enclose_log_gamma(LogGamma sum) {
    return enclosure(high(sum.value), low(sum.value), GAMMA_RADIUS * sum.terms);
}

// Next to 0 it is -log |x|, within 13u, and past 2^200 it is x (log x - 1), within 8u. The zeros at
// 1 and 2 are exact.
// Measured share: 6.7% narrow, 0.5% wide.
INLINE Enclosure screen_lgamma(Doubles x) {
    PIECEWISE;
    PIECE(is_nan(x), not_a_number());
    PIECE(((x <= 0) & is_integer(x)) | (x == INFINITE), exactly(INFINITE));
    PIECE(abs_of(x) < GAMMA_POLE, enclose(negate(natural_log(logarithm_of(abs_of(x))))));
    PIECE(x > 0x1p200, proportional(x, plus(natural_log(logarithm_of(x)), -1.0)));
    PIECE((x == 1) | (x == 2), exactly(0.0));
    OTHERWISE(enclose_log_gamma(log_gamma(x)));
}

// 2^(log |gamma| log2(e)). The constant and the product raise the absolute error of log |gamma| to
// 23u T, which is a relative error of gamma; the power adds 4u. gamma(x) is negative where floor(x)
// is negative and odd.
INLINE Enclosure ordinary_gamma(Doubles x) {
    LogGamma sum = log_gamma(x);
    Enclosure magnitude =
        enclose_binary_power(multiply(sum.value, constant(LOG2_E)), GAMMA_RADIUS * sum.terms);
    return flipped(magnitude, sign_if_odd(x, floor_of(x)));
}

// gamma(2 + x) / (x (1 + x)), for GAMMA_POLE <= |x| <= 1/2, where a large logarithm would widen the
// radius. t is within 7u, and |x G(x)| < 0.29, so the power is within 0.29 * 7u + 4u < 7u. The
// divisor is within 2u, and the quotient within 10u.
INLINE Enclosure gamma_near_zero(Doubles x) {
    Real t = multiply(times(POLYNOMIAL(LGAMMA, real(x)), x), constant(LOG2_E));
    return enclose(divide(power_significand(power_of_parts(SPREAD(0.0), t)),
                          times(sum_of(x, SPREAD(1.0)), x)));
}

// 1/x - g + d, with Euler's constant g = 1 - G(0) and |d| < 0.99 |x|, for a narrow format and
// |x| < 2^-30. There 1/x comes near the same rounding boundaries in every binade, so the radius is
// kept far below the usual one. d takes almost half of its term 2 |x|. The fma is exact, and the
// other steps cost 3u (|correction| + 1), against 16u of that in the radius.
INLINE Enclosure gamma_near_pole(Doubles x) {
    Doubles inverse = 1 / x;
    Doubles correction = fused(-inverse, x, 1.0) * inverse;
    DoublePair sum = ordered_sum(inverse, correction + (LGAMMA_TERMS[0] - 1));
    return enclosure(sum.hi, sum.lo, fused(abs_of(correction) + 1, 0x1p-49, 2 * abs_of(x)));
}

// Measured share: 49.5% narrow, 0.1% wide.
INLINE Enclosure screen_tgamma(Doubles x) {
    PIECEWISE;
    PIECE(is_nan(x) | ((x < 0) & is_integer(x)), not_a_number());
    PIECE(x == 0, exactly(signed_like(INFINITE, x)));
    PIECE(x > 200, choose(x < INFINITE, huge(), exactly(x)));
#if !WIDE
    PIECE(abs_of(x) < 0x1p-30, gamma_near_pole(x));
#else
    PIECE(abs_of(x) < GAMMA_POLE,
          scaled(enclose(reciprocal(real(split(x).significand))), -split(x).exponent));
#endif
    PIECE(abs_of(x) <= 0.5, gamma_near_zero(x));
    OTHERWISE(ordinary_gamma(x));
}
