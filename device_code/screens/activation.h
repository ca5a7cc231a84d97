// Activation functions. All but softplus are a factor times a gate that rises from 0 to 1 and is
// symmetric about 1/2, so they are computed from the gate's tail, its value at -|x|. The tail is
// within 24u, plus, for the tanh form of gelu, 8u times the size of the logistic's argument.
#pragma once

#include "device_code/screens/error_function.h"
#include "device_code/screens/logarithm.h"

// factor tail for x < 0, else factor (1 - tail).
INLINE Enclosure gated(Doubles x, Doubles factor, Scaled tail, Doubles relative_error) {
    Real part = times(tail.significand, factor);
    Enclosure below =
        scaled(widened(enclose(part), relative_error * size_of(high(part))), tail.exponent);
    part = times_power(part, power_of_two(at_least(tail.exponent, -400.0)));
    Enclosure above = offset_from(factor, negate(part), RELATIVE_RADIUS);
    Mask lost = above.radius == size_of(above.remainder);
    return choose(x < 0, below,
                  widened(above, pick(lost, 0.0, relative_error * size_of(high(part)))));
}

// e / (1 + e)
INLINE Scaled logistic_tail(Power e) {
    Scaled tail = {divide(power_significand(e), plus(power_value(e), 1.0)), e.exponent};
    return tail;
}

// Past where the tail is below 2^(TINY_EXPONENT - 10); and for infinities and NaN.
INLINE Enclosure gate_shut_or_open(Doubles x, Doubles factor) {
    Enclosure finite =
        choose(x < 0, flipped(tiny(), sign_of(factor)), beside(factor, SPREAD(-1.0)));
    return choose(is_finite(x), finite,
                  exactly(pick(x < 0, signed_like(0.0, factor), pick(x > 0, factor, x))));
}

#define LOGISTIC_REACH ((10 - TINY_EXPONENT) * LN_2[0])

INLINE Enclosure logistic_gate(Doubles x, Doubles factor) {
    PIECEWISE;
    PIECE(size_of(x) < LOGISTIC_REACH,
          gated(x, factor, logistic_tail(natural_power(-size_of(x))), SPREAD(0.0)));
    OTHERWISE(gate_shut_or_open(x, factor));
}

// x/2 (1 + slope x)
INLINE Enclosure half_open_gate(Doubles x, double slope) {
    return scaled(relative_series(x, slope * x), SPREAD(-1.0));
}

INLINE Enclosure screen_sigmoid(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < FLAT_LINEAR, choose(x == 0, exactly(0.5), series(SPREAD(0.5), 0.25 * x)));
    OTHERWISE(logistic_gate(x, SPREAD(1.0)));
}

INLINE Enclosure screen_silu(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < FLAT_LINEAR, half_open_gate(x, 0.5));
    OTHERWISE(logistic_gate(x, x));
}

// The logistic of w = 2 sqrt(2/pi) (x + 0.044715 x^3).
INLINE Enclosure tanh_gate(Doubles x) {
    Real w = times(add(multiply(product_of(x, x), constant(GELU_CUBIC)), constant(GELU_LINEAR)),
                   -size_of(x));
    Power e = natural_power_of_pair(pair(high(w), low(w)));
    return gated(x, x, logistic_tail(e), (RELATIVE_RADIUS / 8) * size_of(high(w)));
}

INLINE Enclosure screen_gelu_tanh(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < FLAT_LINEAR, half_open_gate(x, 0.5 * GELU_LINEAR[0]));
    PIECE(size_of(x) < (WIDE ? 22.5 : 14.0), tanh_gate(x));
    OTHERWISE(gate_shut_or_open(x, x));
}

// erfc(|x| / sqrt 2) / 2
INLINE Scaled normal_tail(Doubles x) {
    Real s = times(constant(SQRT_HALF), size_of(x));
    Power power = natural_power_of_pair(exact_product(-0.5 * x, x));
    Scaled tail = {multiply(power_significand(power), scaled_complement(s)), power.exponent - 1};
    return tail;
}

INLINE Enclosure screen_gelu(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < FLAT_LINEAR, half_open_gate(x, 0.5 * GELU_LINEAR[0]));
    PIECE(size_of(x) < 0.75,
          enclose(
              times(plus(error_function_near_zero(times(constant(SQRT_HALF), x)), 1.0), 0.5 * x)));
    PIECE(size_of(x) < (WIDE ? 41.5 : 21.0), gated(x, x, normal_tail(x), SPREAD(0.0)));
    OTHERWISE(gate_shut_or_open(x, x));
}

// max(x, 0) + log(1 + e^-|x|)
INLINE Enclosure moderate_softplus(Doubles x) {
    Real rest = natural_log(logarithm_of_one_plus(power_value(natural_power(-size_of(x)))));
    return choose(x > 1, offset_from(x, rest, RELATIVE_RADIUS),
                  enclose(plus(rest, at_least(x, 0))));
}

INLINE Enclosure screen_softplus(Doubles x) {
    PIECEWISE;
    PIECE(x < -80, screen_exp(x));
    PIECE(x < 140, moderate_softplus(x));
    OTHERWISE(choose(is_finite(x), beside(x, x), exactly(x)));
}
