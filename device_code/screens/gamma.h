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
    Real value;    // log |gamma(x)|, or digamma(x)
    Doubles terms; // T
} GammaSum;

#define GAMMA_RADIUS (RELATIVE_RADIUS / 2)

// Below this, gamma(x) is 1/x to far within the radius.
#define GAMMA_POLE 0x1p-100

INLINE GammaSum sum_of_terms(Real a, Real b) {
    GammaSum sum = {add(a, b), abs_of(high(a)) + abs_of(high(b))};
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
INLINE GammaSum log_gamma_below_eight(Doubles x) {
    Doubles n = small_nearest(x);
    Doubles t = x - n;
    Real product =
        pick_real(n == 0, times(sum_of(x, SPREAD(1.0)), abs_of(x)), real(pick(n == 1, x, 1.0)));
    UNROLLED
    for (int k = 2; k < 8; k++)
        product = times(product, pick(n > k, t + k, 1.0));
    Real log = natural_log(logarithm_of_real(product));
    GammaSum sum =
        sum_of_terms(times(POLYNOMIAL(LGAMMA, real(t)), t), flip_real(log, sign_of(n - 2)));
    sum.terms = sum.terms + pick(n > 3, 0.5, 0.0); // for the product's own rounding
    return sum;
}

// (x - 1/2) (log x - 1) + (log(2 pi) - 1) / 2 + S / x, for x up to 2^200.
INLINE GammaSum log_gamma_from_eight(Doubles x) {
    Real inverse = reciprocal(real(x));                                         // 1u
    Real correction = multiply(inverse, POLYNOMIAL(STIRLING, square(inverse))); // 8u
    // log x is within 5u, and under twice log x - 1, which is then within 11u. The product: 13u.
    Real main = multiply(sum_of(x, SPREAD(-0.5)), plus(natural_log(logarithm_of(x)), -1.0));
    return sum_of_terms(main, add(correction, constant(STIRLING_OFFSET))); // 14u T
}

// Joins the two ranges of a function, at x or, below -1/2, at -x.
#define BEFORE_REFLECTION(name)                                   \
    INLINE GammaSum name##_before_reflection(Doubles x) {         \
        Mask small = abs_of(x) < 8;                               \
        GammaSum sum = {real_number(0.0), SPREAD(0.0)};           \
        if (any_lane(small))                                      \
            sum = name##_below_eight(pick(x < -0.5, -x, x));      \
        if (any_lane(not_in(small))) {                            \
            GammaSum large = name##_from_eight(abs_of(x));        \
            sum.value = pick_real(small, sum.value, large.value); \
            sum.terms = pick(small, sum.terms, large.terms);      \
        }                                                         \
        return sum;                                               \
    }
BEFORE_REFLECTION(log_gamma)

// For GAMMA_POLE <= |x| <= 2^200, and no negative integer.
INLINE GammaSum log_gamma(Doubles x) {
    Mask reflected = x < -0.5;
    GammaSum sum = log_gamma_before_reflection(x);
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

INLINE Enclosure enclose_gamma_sum(GammaSum sum) {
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
    OTHERWISE(enclose_gamma_sum(log_gamma(x)));
}

// 2^(log |gamma| log2(e)). The constant and the product raise the absolute error of log |gamma| to
// 23u T, which is a relative error of gamma; the power adds 4u. gamma(x) is negative where floor(x)
// is negative and odd.
INLINE Enclosure ordinary_gamma(Doubles x) {
    GammaSum sum = log_gamma(x);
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

// digamma is the derivative of log gamma, and has the same three ranges. Its terms cancel near its
// zeros too, so it also comes with their total T. Its error is at most 24u T.
//
// For x >= -1/2, it is the polynomial D(t) = digamma(2 + t) plus a sum of reciprocals:
//     n = 0: -1/x - 1/(1 + x)      n = 1: -1/x      n > 1: 1/(t + 2) + ... + 1/(t + n - 1)
// That sum is kept as one fraction. Each of its at most six steps adds 2u to the numerator and 1u
// to the denominator, but for the first, so the quotient is within 16u. D is below 0.71, and its
// absolute error below 5u, for which T has a 1.
INLINE GammaSum digamma_below_eight(Doubles x) {
    Doubles n = small_nearest(x);
    Doubles t = x - n;
    Real above = pick_real(n == 0, sum_of(-2 * x, SPREAD(-1.0)), real(pick(n == 1, -1.0, 0.0)));
    Real below = pick_real(n == 0, times(sum_of(x, SPREAD(1.0)), x), real(pick(n == 1, x, 1.0)));
    ROLLED
    for (int k = 2; k < 8 && any_lane(n > k); k++) {
        above = pick_real(n > k, add(times(above, t + k), below), above);
        below = pick_real(n > k, times(below, t + k), below);
    }
    Real fraction = divide(above, below);
    GammaSum sum = {add(POLYNOMIAL(DIGAMMA, real(t)), fraction), 1 + abs_of(high(fraction))};
    return sum;
}

// log x - (1/2 + S(1/x^2) / x) / x, for a polynomial S. log x is within 5u, and 32 times the rest,
// so the error is 7u T. Past 2^200 the rest is far below u, so x is clamped there.
INLINE GammaSum digamma_from_eight(Doubles x) {
    Real inverse = reciprocal(real(at_most(x, 0x1p200)));
    Real rest = plus(multiply(inverse, POLYNOMIAL(DIGAMMA_FAR, square(inverse))), 0.5);
    return sum_of_terms(natural_log(logarithm_of(x)), negate(multiply(inverse, rest)));
}

BEFORE_REFLECTION(digamma)

// Below -1/2, digamma(x) = digamma(-x) - (1/x + pi cot(pi x)). The cosine is within 11u and the
// sine within 7u, so that last term is within 21u. Two more sums, each within 1u T, make 24u T.
INLINE Enclosure ordinary_digamma(Doubles x) {
    Mask reflected = x < -0.5;
    GammaSum sum = digamma_before_reflection(x);
    if (any_lane(reflected)) {
        HalfTurns turns = exact_half_turns(x);
        GammaSum rest = sum_of_terms(
            reciprocal(real(x)), multiply(divide(cosine_of(turns), sine_of(turns)), constant(PI)));
        sum.value = pick_real(reflected, subtract(sum.value, rest.value), sum.value);
        sum.terms = sum.terms + pick(reflected, rest.terms, 0.0);
    }
    return enclose_gamma_sum(sum);
}

// Next to 0 it is -1/x - g + d with |d| < 1.65 |x|, which is gamma(-x) but for the size of d.
// Measured share: 41.2% narrow, 0.1% wide.
INLINE Enclosure screen_digamma(Doubles x) {
    PIECEWISE;
    PIECE(is_nan(x) | ((x < 0) & is_integer(x)), not_a_number());
    PIECE((x == 0) | (x == INFINITE), exactly(pick(x == 0, signed_like(INFINITE, -x), x)));
#if !WIDE
    PIECE(abs_of(x) < 0x1p-30, widened(gamma_near_pole(-x), 2 * abs_of(x)));
#else
    PIECE(abs_of(x) < GAMMA_POLE,
          scaled(enclose(reciprocal(real(-split(x).significand))), -split(x).exponent));
#endif
    OTHERWISE(ordinary_digamma(x));
}
