// The circular functions. Angles are in half turns (units of pi), and every function comes from
//
//     sin(pi (n + r)) = (-1)^n r S(r^2),    for an integer n, |r| <= 1/2 and a polynomial S.
//
// Reduction. Write x = M 2^k with k a multiple of 16, where M is an integer if k > 0. Full turns do
// not matter, so x / pi may be taken as M C for C = (2^k / pi) mod 2. A table holds C for each k,
// as three doubles; narrow uses two. |M| is below 2^39 if narrow, and 2^68 if wide.
//
// The reduction's error is absolute, so it is added to the radius as a term of its own. That sends
// the rare input next to a multiple of pi/2 to MPFR.
#pragma once

#include "device_code/screens/coefficients.h"
#include "device_code/screens/enclosure.h"

// The angle pi (hi + lo + an even number).
typedef struct {
    Doubles hi;    // taken as exact
    Real lo;       // at most 2^-12
    Doubles error; // at least four times the absolute error of hi + lo
} HalfTurns;

INLINE Doubles modulo_two(Doubles x) { return fused(nearest_integer(0.5 * x), -2.0, x); }

INLINE HalfTurns half_turns_of(Doubles x) {
    Doubles parts[3] = {SPREAD(INVERSE_PI_WINDOWS[0]), SPREAD(INVERSE_PI_WINDOWS[1]),
                        SPREAD(INVERSE_PI_WINDOWS[2])};
    const double first_window = WIDE ? 0x1p52 : 0x1p23;
    if (any_lane(abs_of(x) >= first_window * 0x1p16)) {
        // k / 16, from how far the exponent field is above that of first_window.
        Words window =
            (words_of(at_least(abs_of(x), first_window)) >> 52) - (double_bits(first_window) >> 52);
        window = window >> 4;
        x = doubles_of(words_of(x) - (window << 56)); // M: takes k from the exponent field
        UNROLLED
        for (int i = 0; i < 2 + WIDE; i++)
            parts[i] = look_up(INVERSE_PI_WINDOWS + i, window * 3);
    }
    // The leading products are exact. The last is rounded, and C is cut short: together that is
    // under 2^-103 |M| if narrow, and 2^-156 |M| if wide. There the double-double sums, here and in
    // the callers, add under 2^-156 |M| + 2^-104 min(|M|, 1).
    DoublePair first = exact_product(x, parts[0]);
#if WIDE
    DoublePair second = exact_product(x, parts[1]);
    DoublePair middle = exact_sum(first.lo, second.hi);
    DoublePair top = exact_sum(modulo_two(first.hi), middle.hi);
    Real lo = plus(exact_sum(top.lo, middle.lo), fused(x, parts[2], second.lo));
    HalfTurns turns = {top.hi, lo, 0x1p-153 * abs_of(x) + 0x1p-102 * at_most(abs_of(x), 1.0)};
#else
    HalfTurns turns = {first.hi, fused(x, parts[1], first.lo), 0x1p-100 * abs_of(x)};
#endif
    return turns;
}

// For sinpi, cospi and tanpi, whose argument is in half turns already. Reducing it is exact.
INLINE HalfTurns exact_half_turns(Doubles x) {
    HalfTurns turns = {modulo_two(x), real_number(0.0), SPREAD(0.0)};
    return turns;
}

// (-1)^n sin(pi r). The shift makes n's lowest bit a sign bit. If r is within d u, then r^2 is
// within (2d + 1)u, S within 5u + (d + 1/2)u, and the product within (2d + 7)u.
INLINE Real signed_sine(Doubles n, Real r) {
    return flip_real(multiply(r, POLYNOMIAL(SINE, square(r))), low_bits_of(n) << 63);
}

// hi - n is exact, so r is within 1u, and the sine within 9u (7u if lo = 0).
INLINE Real sine_of(HalfTurns turns) {
    Doubles n = small_nearest(turns.hi);
    return signed_sine(n, plus(turns.lo, turns.hi - n));
}

// cos(pi t) = sin(pi (t + 1/2)). hi + (1/2 - n) is exact wherever it cancels, so r is within 2u,
// and the cosine within 11u.
INLINE Real cosine_of(HalfTurns turns) {
    Doubles n = small_nearest(turns.hi + 0.5);
    return signed_sine(n, add(turns.lo, sum_of(turns.hi, 0.5 - n)));
}

// An error e in the angle moves sine and cosine by at most pi e.
INLINE Enclosure enclose_sine(HalfTurns turns) {
    return widened(enclose(sine_of(turns)), 4 * turns.error);
}

INLINE Enclosure enclose_cosine(HalfTurns turns) {
    return widened(enclose(cosine_of(turns)), 4 * turns.error);
}

// The quotient is within 9u + 11u + 1u = 21u. An error e in the angle moves it by pi (1 + tan^2) e.
INLINE Enclosure enclose_tangent(HalfTurns turns) {
    Real value = divide(sine_of(turns), cosine_of(turns));
    return widened(enclose(value), 8 * turns.error * fused(high(value), high(value), 1.0));
}

// Measured share: 3.3% narrow, 0.2% wide.
INLINE Enclosure screen_sin(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_QUADRATIC, odd_series(x, -1.0 / 6));
    PIECE(is_finite(x), enclose_sine(half_turns_of(x)));
    OTHERWISE(not_a_number());
}

// Measured share: 3.2% narrow, 0.3% wide.
INLINE Enclosure screen_cos(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_QUADRATIC, even_series(x, -0.5));
    PIECE(is_finite(x), enclose_cosine(half_turns_of(x)));
    OTHERWISE(not_a_number());
}

// Measured share: 4.3% narrow, 0.2% wide.
INLINE Enclosure screen_tan(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_QUADRATIC, odd_series(x, 1.0 / 3));
    PIECE(is_finite(x), enclose_tangent(half_turns_of(x)));
    OTHERWISE(not_a_number());
}

// Zeros at integers take the sign of x. Those and the values +-1 are exact; all others are within
// 7u.
// Measured share: 3.0% narrow, 0.1% wide.
INLINE Enclosure screen_sinpi(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_LINEAR, proportional(x, constant(PI)));
    PIECE(not_in(is_finite(x)), not_a_number());
    HalfTurns turns = exact_half_turns(x);
    Doubles magnitude = abs_of(turns.hi);
    PIECE((magnitude == 0) | (magnitude == 1), exactly(signed_like(0.0, x)));
    PIECE(magnitude == 0.5, exactly(2 * turns.hi));
    OTHERWISE(enclose(sine_of(turns)));
}

// Zeros at half-integers are +0. Those and the values +-1 are exact; all others are within 11u.
// Measured share: 3.2% narrow, 0.1% wide.
INLINE Enclosure screen_cospi(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_QUADRATIC / 2, even_series(x, -0.5 * PI[0] * PI[0]));
    PIECE(not_in(is_finite(x)), not_a_number());
    HalfTurns turns = exact_half_turns(x);
    Doubles magnitude = abs_of(turns.hi);
    PIECE((magnitude == 0) | (magnitude == 0.5) | (magnitude == 1), exactly(1 - 2 * magnitude));
    OTHERWISE(enclose(cosine_of(turns)));
}

// At an odd integer the zero has the sign opposite to x's. Multiples of 1/4 give exact values; all
// others are within 7u + 11u + 1u = 19u.
// Measured share: 4.0% narrow, 0.1% wide.
INLINE Enclosure screen_tanpi(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_LINEAR, proportional(x, constant(PI)));
    PIECE(not_in(is_finite(x)), not_a_number());
    HalfTurns turns = exact_half_turns(x);
    Doubles magnitude = abs_of(turns.hi);
    PIECE((magnitude == 0) | (magnitude == 1),
          exactly(signed_like(0.0, pick(magnitude == 0, x, -x))));
    PIECE((magnitude == 0.25) | (magnitude == 0.5) | (magnitude == 0.75),
          exactly(flip(pick(magnitude == 0.5, INFINITE, 2 - 4 * magnitude), sign_of(turns.hi))));
    OTHERWISE(enclose(divide(sine_of(turns), cosine_of(turns))));
}
