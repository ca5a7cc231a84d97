// The circular functions, all from sin(pi r) = r S(r^2) on |r| <= 1/2, which is within 12u.
//
// Reduction: write x = M 2^k with k a multiple of 16 and M below 2^16 times an integer significand.
// Whole turns do not matter, so x / pi may be taken as M C for C = (2^k / pi) mod 2, which a table
// holds to 159 bits. The products with C's parts are exact or below 2^-36 (2^-11 if not WIDE),
// which leaves r an absolute error below M 2^-155 (M 2^-102). That joins the radius, and sends the
// rare input next to a multiple of pi/2 to MPFR.
#pragma once

#include "device_code/screens/coefficients.h"
#include "device_code/screens/enclosure.h"

// The angle pi (whole + rest + an even number); whole is exact, and rest far below 1.
typedef struct {
    Doubles whole;
    Real rest;
    Doubles error;
} HalfTurns;

INLINE Doubles modulo_two(Doubles x) { return fused(nearest_integer(0.5 * x), -2.0, x); }

INLINE HalfTurns half_turns_of(Doubles x) {
    Doubles parts[3] = {SPREAD(INVERSE_PI_WINDOWS[0]), SPREAD(INVERSE_PI_WINDOWS[1]),
                        SPREAD(INVERSE_PI_WINDOWS[2])};
    const double first_window = WIDE ? 0x1p52 : 0x1p23;
    if (any_lane(size_of(x) >= first_window * 0x1p16)) {
        Words window = (words_of(at_least(size_of(x), first_window)) >> 52) -
                       (double_bits(first_window) >> 52);
        window = window >> 4;
        x = doubles_of(words_of(x) - (window << 56));
        UNROLLED
        for (int i = 0; i < 2 + WIDE; i++)
            parts[i] = look_up(INVERSE_PI_WINDOWS + i, window * 3);
    }
    Pair first = exact_product(x, parts[0]);
#if WIDE
    Pair second = exact_product(x, parts[1]);
    Pair middle = exact_sum(first.lo, second.hi);
    Pair top = exact_sum(modulo_two(first.hi), middle.hi);
    Real rest = plus(exact_sum(top.lo, middle.lo), fused(x, parts[2], second.lo));
    HalfTurns turns = {top.hi, rest, 0x1p-153 * size_of(x) + 0x1p-102 * at_most(size_of(x), 1.0)};
#else
    HalfTurns turns = {first.hi, fused(x, parts[1], first.lo), 0x1p-100 * size_of(x)};
#endif
    return turns;
}

INLINE HalfTurns exact_half_turns(Doubles x) {
    HalfTurns turns = {modulo_two(x), real_number(0.0), SPREAD(0.0)};
    return turns;
}

// sin(pi (n + r)) = (-1)^n sin(pi r)
INLINE Real signed_sine(Doubles n, Real r) {
    return flip_real(multiply(r, POLYNOMIAL(SINE, square(r))), low_bits_of(n) << 63);
}

INLINE Real sine_of(HalfTurns turns) {
    Doubles n = small_nearest(turns.whole);
    return signed_sine(n, plus(turns.rest, turns.whole - n));
}

// cos(pi t) = sin(pi (t + 1/2)). The difference is exact wherever it cancels.
INLINE Real cosine_of(HalfTurns turns) {
    Doubles n = small_nearest(turns.whole + 0.5);
    return signed_sine(n, add(turns.rest, sum_of(turns.whole, 0.5 - n)));
}

// An error e in the angle moves sine and cosine by at most pi e.
INLINE Enclosure enclose_sine(HalfTurns turns) {
    return widened(enclose(sine_of(turns)), 4 * turns.error);
}

INLINE Enclosure enclose_cosine(HalfTurns turns) {
    return widened(enclose(cosine_of(turns)), 4 * turns.error);
}

// The tangent's slope is pi (1 + tan^2).
INLINE Enclosure enclose_tangent(HalfTurns turns) {
    Real value = divide(sine_of(turns), cosine_of(turns));
    return widened(enclose(value), 8 * turns.error * fused(high(value), high(value), 1.0));
}

INLINE Enclosure screen_sin(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < FLAT_QUADRATIC, odd_series(x, -1.0 / 6));
    PIECE(is_finite(x), enclose_sine(half_turns_of(x)));
    OTHERWISE(not_a_number());
}

INLINE Enclosure screen_cos(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < FLAT_QUADRATIC, even_series(x, -0.5));
    PIECE(is_finite(x), enclose_cosine(half_turns_of(x)));
    OTHERWISE(not_a_number());
}

INLINE Enclosure screen_tan(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < FLAT_QUADRATIC, odd_series(x, 1.0 / 3));
    PIECE(is_finite(x), enclose_tangent(half_turns_of(x)));
    OTHERWISE(not_a_number());
}

// Zeros at integers take the sign of x.
INLINE Enclosure screen_sinpi(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < FLAT_LINEAR, proportional(x, constant(PI)));
    PIECE(not_in(is_finite(x)), not_a_number());
    HalfTurns turns = exact_half_turns(x);
    Doubles size = size_of(turns.whole);
    PIECE((size == 0) | (size == 1), exactly(signed_like(0.0, x)));
    PIECE(size == 0.5, exactly(2 * turns.whole));
    OTHERWISE(enclose(sine_of(turns)));
}

// Zeros at half-integers are +0.
INLINE Enclosure screen_cospi(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < FLAT_QUADRATIC / 2, even_series(x, -0.5 * PI[0] * PI[0]));
    PIECE(not_in(is_finite(x)), not_a_number());
    HalfTurns turns = exact_half_turns(x);
    Doubles size = size_of(turns.whole);
    PIECE((size == 0) | (size == 0.5) | (size == 1), exactly(1 - 2 * size));
    OTHERWISE(enclose(cosine_of(turns)));
}

// At an odd integer the zero has the sign opposite to x's.
INLINE Enclosure screen_tanpi(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < FLAT_LINEAR, proportional(x, constant(PI)));
    PIECE(not_in(is_finite(x)), not_a_number());
    HalfTurns turns = exact_half_turns(x);
    Doubles size = size_of(turns.whole);
    PIECE((size == 0) | (size == 1), exactly(signed_like(0.0, pick(size == 0, x, -x))));
    PIECE((size == 0.25) | (size == 0.5) | (size == 0.75),
          exactly(flip(pick(size == 0.5, INFINITE, 2 - 4 * size), sign_of(turns.whole))));
    OTHERWISE(enclose(divide(sine_of(turns), cosine_of(turns))));
}
