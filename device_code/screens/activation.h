// Activation functions, and normcdf. All but softplus and logit are a factor (1 or x) times
// a gate: a function g that rises from 0 to 1, with g(x) = 1 - g(-x). So they are computed from the
// tail g(-|x|), which is small and can be had to a small relative error:
//
//     sigmoid, silu    e / (1 + e), with e = exp(-|x|)            8u
//     gelu_tanh        the same, with e = exp(w) for a cubic w    8u + 5u |w|
//     gelu, normcdf    erfc(|x| / sqrt 2) / 2                     14u
//
// mish's gate has no such symmetry, so its tail is 1 - g(x) for x > 0. logit is sigmoid's inverse.
#pragma once

#include "device_code/screens/error_function.h"
#include "device_code/screens/logarithm.h"

// factor tail for x < 0, else factor - factor tail. The product adds 1u to the tail's error, and in
// both cases the radius is relative to that product. `relative_error` widens it, unless the
// enclosure only gives a side.
INLINE Enclosure gated(Doubles x, Doubles factor, Scaled tail, Doubles relative_error) {
    Real part = times(tail.significand, factor);
    Enclosure below =
        scaled(widened(enclose(part), relative_error * abs_of(high(part))), tail.exponent);
    part = times_power(part, power_of_two(at_least(tail.exponent, -400.0)));
    Enclosure above = offset_from(factor, negate(part), RELATIVE_RADIUS);
    Mask only_side = above.radius == abs_of(above.remainder);
    return choose(x < 0, below,
                  widened(above, pick(only_side, 0.0, relative_error * abs_of(high(part)))));
}

// e / (1 + e). e is within 4u and at most 1, so 1 + e is within 3u, and the quotient within 8u.
INLINE Scaled logistic_tail(Power e) {
    Scaled tail = {divide(power_significand(e), plus(power_value(e), 1.0)), e.exponent};
    return tail;
}

// For an x so large that factor tail is tiny(), and for infinities and NaN.
INLINE Enclosure saturated_gate(Doubles x, Doubles factor) {
    Enclosure finite =
        choose(x < 0, flipped(tiny(), sign_of(factor)), beside(factor, SPREAD(-1.0)));
    return choose(is_finite(x), finite,
                  exactly(pick(x < 0, signed_like(0.0, factor), pick(x > 0, factor, x))));
}

// Past this the tail is below 2^(TINY_EXPONENT - 10), which leaves room for the factor x.
#define LOGISTIC_REACH ((10 - TINY_EXPONENT) * LN_2[0])

INLINE Enclosure logistic_gate(Doubles x, Doubles factor) {
    PIECEWISE;
    PIECE(abs_of(x) < LOGISTIC_REACH,
          gated(x, factor, logistic_tail(natural_power(-abs_of(x))), SPREAD(0.0)));
    OTHERWISE(saturated_gate(x, factor));
}

// x/2 (1 + slope x)
INLINE Enclosure gate_near_zero(Doubles x, double slope) {
    return scaled(relative_series(x, slope * x), SPREAD(-1.0));
}

// Measured share: 2.1% narrow, 24.3% wide.
INLINE Enclosure screen_sigmoid(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_LINEAR, choose(x == 0, exactly(0.5), series(SPREAD(0.5), 0.25 * x)));
    OTHERWISE(logistic_gate(x, SPREAD(1.0)));
}

// Measured share: 2.7% narrow, 24.4% wide.
INLINE Enclosure screen_silu(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_LINEAR, gate_near_zero(x, 0.5));
    OTHERWISE(logistic_gate(x, x));
}

// w = -2 sqrt(2/pi) (|x| + 0.044715 |x|^3). Its terms have one sign, so it is within 5u. That moves
// the tail by 5u |w| of itself, for which the radius grows by 16u |w|.
INLINE Enclosure tanh_gate(Doubles x) {
    Real w = times(add(multiply(product_of(x, x), constant(GELU_CUBIC)), constant(GELU_LINEAR)),
                   -abs_of(x));
    Power e = natural_power_of_pair(pair(high(w), low(w)));
    return gated(x, x, logistic_tail(e), (RELATIVE_RADIUS / 8) * abs_of(high(w)));
}

// Measured share: 10.3% narrow, 24.4% wide.
INLINE Enclosure screen_gelu_tanh(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_LINEAR, gate_near_zero(x, 0.5 * GELU_LINEAR[0]));
    PIECE(abs_of(x) < (WIDE ? 22.5 : 14.0), tanh_gate(x));
    OTHERWISE(saturated_gate(x, x));
}

// erfc(|x| / sqrt 2) / 2
INLINE Scaled normal_tail(Doubles x) {
    Real s = times(constant(SQRT_HALF), abs_of(x)); // 2u, so its scaled complement 9u
    Power power = natural_power_of_pair(exact_product(-0.5 * x, x)); // 4u
    // 4u + 9u + 1u = 14u
    Scaled tail = {multiply(power_significand(power), scaled_complement(s)), power.exponent - 1};
    return tail;
}

// Below 3/4 it is x (1 + erf(x / sqrt 2)) / 2. The erf is within 6u, and at most 1.21 times its sum
// with 1, which is then within 9u. The product is within 10u.
// Measured share: 4.3% narrow, 23.7% wide.
INLINE Enclosure screen_gelu(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_LINEAR, gate_near_zero(x, 0.5 * GELU_LINEAR[0]));
    PIECE(abs_of(x) < 0.75,
          enclose(
              times(plus(error_function_near_zero(times(constant(SQRT_HALF), x)), 1.0), 0.5 * x)));
    PIECE(abs_of(x) < (WIDE ? 41.5 : 21.0), gated(x, x, normal_tail(x), SPREAD(0.0)));
    OTHERWISE(saturated_gate(x, x));
}

// As gelu, without the factor x.
// Measured share: 4.2% narrow, 23.8% wide.
INLINE Enclosure screen_normcdf(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_LINEAR,
          choose(x == 0, exactly(0.5), series(SPREAD(0.5), 0.25 * GELU_LINEAR[0] * x)));
    PIECE(abs_of(x) < 0.75,
          enclose(halved(plus(error_function_near_zero(times(constant(SQRT_HALF), x)), 1.0))));
    PIECE(abs_of(x) < (WIDE ? 41.5 : 21.0), gated(x, SPREAD(1.0), normal_tail(x), SPREAD(0.0)));
    OTHERWISE(saturated_gate(x, SPREAD(1.0)));
}

// max(x, 0) + log(1 + e^-|x|). The logarithm is within 4u + 14u = 18u, and the sum within 19u.
INLINE Enclosure moderate_softplus(Doubles x) {
    Real log_term = natural_log(logarithm_of_one_plus(power_value(natural_power(-abs_of(x)))));
    return choose(x > 1, offset_from(x, log_term, RELATIVE_RADIUS),
                  enclose(plus(log_term, at_least(x, 0))));
}

// log(1 + e^x). Below -80 that is e^x to within 2^-116, and from 140 on it is just above x.
// Measured share: 4.6% narrow, 24.4% wide.
INLINE Enclosure screen_softplus(Doubles x) {
    PIECEWISE;
    PIECE(x < -80, screen_exp(x));
    PIECE(x < 140, moderate_softplus(x));
    OTHERWISE(choose(is_finite(x), beside(x, x), exactly(x)));
}

// mish's gate is tanh(log(1 + e^x)). With e = exp(-|x|), within 4u, its tail is
//     e (e + 2) / (e (e + 2) + 2) for x < 0,      e^2 / (e (e + 1) + 1/2) for x > 0.
INLINE Scaled mish_tail(Doubles x) {
    Power e = natural_power(-abs_of(x));
    Real significand = power_significand(e);
    Real sum = plus(power_value(e), pick(x < 0, 2.0, 1.0));                   // 3u
    Real above = multiply(significand, pick_real(x < 0, sum, significand));   // 9u
    Real below = plus(multiply(power_value(e), sum), pick(x < 0, 2.0, 0.5));  // 0.8 * 8u + 1u < 8u
    Scaled tail = {divide(above, below), pick(x < 0, 1.0, 2.0) * e.exponent}; // 18u
    return tail;
}

// x (3/5 + 0.32 x + d), with |d| < 0.02 x^2. For one x in five, 3x/5 is a double, and only a series
// can tell on which side of it the value lies. `base` is then that double, and 3x - 4 base is
// always exact. For the others the constant, the sum and the product make 3u.
INLINE Enclosure mish_near_zero(Doubles x) {
    const double three_fifths[] = {0x1.3333333333333p-1, 0x1.999999999999ap-56};
    Split parts = moderate(x);
    Doubles s = parts.significand;
    Doubles base = fused(s, three_fifths[0], s * three_fifths[1]);
    Enclosure value = choose(fused(s, 3.0, -4 * base) == base, series(base, s * (0.32 * x)),
                             enclose(times(plus(constant(three_fifths), 0.32 * x), s)));
    return choose(x == 0, exactly(x), restored(value, parts.exponent));
}

// Measured share: 3.6% narrow, 24.3% wide.
INLINE Enclosure screen_mish(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_LINEAR, mish_near_zero(x));
    PIECE(abs_of(x) < LOGISTIC_REACH, gated(x, x, mish_tail(x), SPREAD(0.0)));
    OTHERWISE(saturated_gate(x, x));
}

// With a = min(x, 1 - x), which is exact, its size is log(1 + t) for t = (1 - 2a) / a. t is within
// 2u, so that is within 16u.
INLINE Enclosure ordinary_logit(Doubles x) {
    Doubles a = pick(x < 0.5, x, 1 - x);
    Real t = divide(sum_of(SPREAD(1.0), -2 * a), real(a));
    return flipped(enclose(natural_log(logarithm_of_one_plus(t))), sign_of(x - 0.5));
}

// Near 1/2 it is y (1 + y^2/12 + ...) for the exact y = 4x - 2. Near 0 it is log x, within 14u.
// Measured share: 3.3% narrow, 0.2% wide.
INLINE Enclosure screen_logit(Doubles x) {
    Doubles y = fused(x, 4.0, -2.0);
    PIECEWISE;
    PIECE(not_in((x > 0) & (x < 1)),
          exactly(pick(x == 0, -INFINITE, pick(x == 1, INFINITE, NOT_A_NUMBER))));
    PIECE(x < PROPORTIONAL_BELOW, enclose(natural_log(logarithm_of(x))));
    PIECE(abs_of(y) < FLAT_QUADRATIC, odd_series(y, 1.0 / 12));
    OTHERWISE(ordinary_logit(x));
}
