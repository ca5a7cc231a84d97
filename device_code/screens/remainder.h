// Remainders, exactly, by long division of the significands in steps of up to 48 bits. Each step's
// quotient is within 5/8 of the true one, so the partial remainder is a multiple of 2^-52 below 2,
// which one fma gives exactly.
#pragma once

#include "device_code/screens/arithmetic.h"

// |x| = (8 k + quotient) |y| + rest 2^exponent, with 0 <= rest < divisor = |y| 2^-exponent.
typedef struct {
    Doubles rest, divisor, exponent, quotient;
} Division;

INLINE Doubles modulo_eight(Doubles x) { return fused(floor_of(0.125 * x), -8.0, x); }

// For |x| >= |y| / 4.
INLINE Division divide_sizes(Doubles x, Doubles y) {
    Split a = split(size_of(x));
    Split b = split(size_of(y));
    Doubles left = a.exponent - b.exponent;
    Doubles inverse = 1 / b.significand;
    Division out = {a.significand * power_of_two(at_least(at_most(left, 0), -2)), b.significand,
                    b.exponent, SPREAD(0.0)};
    left = at_least(left, 0);
    do {
        Doubles step = at_most(left, 48);
        Doubles shifted = out.rest * power_of_two(step);
        Doubles quotient = small_nearest(shifted * inverse);
        out.rest = fused(-quotient, out.divisor, shifted);
        out.quotient = modulo_eight(fused(out.quotient, power_of_two(at_most(step, 3)), quotient));
        left = left - step;
    } while (any_lane(left > 0));
    out.quotient = out.quotient - pick(out.rest < 0, 1.0, 0.0);
    out.rest = out.rest + pick(out.rest < 0, out.divisor, 0.0);
    return out;
}

// Moves to the nearest quotient, or the even one.
INLINE Division to_nearest(Division out) {
    Mask odd = (low_bits_of(out.quotient) & 1) != 0;
    Mask up = (2 * out.rest > out.divisor) | ((2 * out.rest == out.divisor) & odd);
    out.quotient = modulo_eight(out.quotient + pick(up, 1.0, 0.0));
    out.rest = out.rest - pick(up, out.divisor, 0.0);
    return out;
}

INLINE Enclosure signed_rest(Division out, Doubles x) {
    return scaled(exactly(flip(out.rest, sign_of(x))), out.exponent);
}

INLINE Mask has_no_remainder(Doubles x, Doubles y) {
    return not_in(is_finite(x) & (size_of(y) > 0));
}
INLINE Mask is_own_remainder(Doubles x, Doubles y) {
    return (x == 0) | (size_of(x) < 0.25 * size_of(y));
}

INLINE Enclosure screen_fmod(Doubles x, Doubles y) {
    PIECEWISE;
    PIECE(has_no_remainder(x, y), not_a_number());
    PIECE(size_of(x) < size_of(y), exactly(x));
    OTHERWISE(signed_rest(divide_sizes(x, y), x));
}

INLINE Enclosure screen_remainder(Doubles x, Doubles y) {
    PIECEWISE;
    PIECE(has_no_remainder(x, y), not_a_number());
    PIECE(is_own_remainder(x, y), exactly(x));
    OTHERWISE(signed_rest(to_nearest(divide_sizes(x, y)), x));
}

// Its low three bits, with the sign of x / y.
INLINE Enclosure screen_quotient(Doubles x, Doubles y) {
    PIECEWISE;
    PIECE(has_no_remainder(x, y) | is_own_remainder(x, y), exactly(0.0));
    OTHERWISE(
        exactly(flip(to_nearest(divide_sizes(x, y)).quotient, sign_of(x) ^ sign_of(y)) + 0.0));
}
