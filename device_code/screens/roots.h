// Roots.
#pragma once

#include "device_code/screens/arithmetic.h"
#include "device_code/screens/coefficients.h"

// For x = 2^3q m with m in [1, 8): a seed y near m^(-1/3), good to 2^-16, is refined by the
// binomial series of (1 - h)^(-1/3) in h = 1 - m y^3, whose next term is below 2^-58. m y^2 is then
// the root to 10u. For binary64 one Newton step on the exact residual squares that error.
INLINE Enclosure cube_root(Doubles x) {
    Split parts = split(x);
    Doubles third = small_nearest((parts.exponent - 1) * (1.0 / 3));
    Doubles left_over = parts.exponent - 3 * third;
    Doubles m = parts.significand * power_of_two(left_over);
    Doubles y = high(POLYNOMIAL(INVERSE_CBRT_SEED, real(parts.significand - 1.5)));
    y = y * pick(left_over > 0, INVERSE_CBRT_2[0], 1.0) *
        pick(left_over > 1, INVERSE_CBRT_2[0], 1.0);
    Doubles h = fused(-m * y, y * y, 1.0);
    y = fused(y * h, fused(fused(h, 14.0 / 81, 2.0 / 9), h, 1.0 / 3), y);
    Real root = real(m * y * y);
    if (WIDE) {
        Doubles residual = high(plus(times(square(root), -high(root)), m));
        root = plus(root, residual * y * y * (1.0 / 3));
    }
    return scaled(enclose(root), third);
}

INLINE Enclosure screen_cbrt(Doubles x) {
    PIECEWISE;
    PIECE(is_finite(x) & (x != 0), flipped(cube_root(size_of(x)), sign_of(x)));
    OTHERWISE(exactly(x));
}

// x = significand 4^exponent, with the significand in [1, 4).
INLINE Split split_evenly(Doubles x) {
    Split parts = split(x);
    Doubles half = floor_of(0.5 * parts.exponent);
    Split even = {parts.significand * (1 + (parts.exponent - 2 * half)), half};
    return even;
}

// One Newton step on the residual, which is exact, and zero for a perfect square.
INLINE Enclosure root_of_pair(Pair square) {
    Doubles root = root_of(square.hi);
    return corrected(root, (fused(-root, root, square.hi) + square.lo) / (2 * root));
}

INLINE Enclosure screen_sqrt(Doubles x) {
    Split parts = split_evenly(x);
    PIECEWISE;
    PIECE((x > 0) & (x < INFINITE),
          scaled(root_of_pair(pair(parts.significand, SPREAD(0.0))), parts.exponent));
    OTHERWISE(exactly(pick(x < 0, NOT_A_NUMBER, x)));
}

INLINE Enclosure screen_rsqrt(Doubles x) {
    Split parts = split_evenly(x);
    PIECEWISE;
    PIECE(not_in((x > 0) & (x < INFINITE)), exactly(pick(x < 0, NOT_A_NUMBER, 1 / x)));
    PIECE(parts.significand == 1, scaled(exactly(1.0), -parts.exponent));
    OTHERWISE(scaled(enclose(reciprocal(square_root(real(parts.significand)))), -parts.exponent));
}

// The squares' sum is exact for narrow formats, and within 2^-102 for binary64.
INLINE Enclosure comparable_hypot(Doubles larger, Doubles smaller) {
    Split a = moderate(larger);
    Doubles b = WIDE ? scale_by(smaller, -a.exponent) : smaller;
#if WIDE
    Pair squares = add(exact_product(a.significand, a.significand), exact_product(b, b));
    return scaled(widened(root_of_pair(squares), SPREAD(0x1p-100)), a.exponent);
#else
    return root_of_pair(exact_sum(a.significand * a.significand, b * b));
#endif
}

INLINE Enclosure screen_hypot(Doubles x, Doubles y) {
    Mask swap = size_of(y) > size_of(x);
    Doubles larger = size_of(pick(swap, y, x));
    Doubles smaller = size_of(pick(swap, x, y));
    PIECEWISE;
    PIECE(not_in(is_finite(x) & is_finite(y)),
          exactly(pick((larger == INFINITE) | (smaller == INFINITE), INFINITE, NOT_A_NUMBER)));
    PIECE(smaller == 0, exactly(larger));
    Doubles ratio = smaller / larger;
    PIECE(ratio < FLAT_QUADRATIC, relative_series(larger, 0.5 * ratio * ratio));
    OTHERWISE(comparable_hypot(larger, smaller));
}
