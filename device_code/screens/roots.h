// Roots, and hypot. The exponent is divided exactly, which leaves the root of a number near 1.
#pragma once

#include "device_code/screens/arithmetic.h"
#include "device_code/screens/coefficients.h"

// For x = 2^3q m with m in [1, 8), a polynomial gives y near m^(-1/3). With h = 1 - m y^3,
//
//     m^(-1/3) = y (1 - h)^(-1/3) = y (1 + h/3 + 2 h^2/9 + 14 h^3/81 + ...),    cbrt(m) = m y^2.
//
// Those steps are in plain doubles, so their errors are in units of e = 2^-53 in both widths. If
// narrow, that is u.
INLINE Enclosure cube_root(Doubles x) {
    Split parts = split(x);
    Doubles third = small_nearest((parts.exponent - 1) * (1.0 / 3)); // q
    Doubles left_over = parts.exponent - 3 * third;
    Doubles m = parts.significand * power_of_two(left_over);
    // y is within 2^-16, so the series' first omitted term is below 2^-60.
    Doubles y = high(POLYNOMIAL(INVERSE_CBRT_SEED, real(parts.significand - 1.5)));
    y = y * pick(left_over > 0, INVERSE_CBRT_2[0], 1.0) *
        pick(left_over > 1, INVERSE_CBRT_2[0], 1.0);
    Doubles h = fused(-m * y, y * y, 1.0);                                // 2e, absolute
    y = fused(y * h, fused(fused(h, 14.0 / 81, 2.0 / 9), h, 1.0 / 3), y); // 2e / 3 + 1e < 2e
    Real root = real(m * y * y);                                          // 2 * 2e + 2e = 6e
    if (WIDE) { // one Newton step leaves under 2^-99
        Doubles residual = high(plus(times(square(root), -high(root)), m));
        root = plus(root, residual * y * y * (1.0 / 3));
    }
    return scaled(enclose(root), third);
}

// Measured share: 2.8% narrow, 0.1% wide.
INLINE Enclosure screen_cbrt(Doubles x) {
    PIECEWISE;
    PIECE(is_finite(x) & (x != 0), flipped(cube_root(abs_of(x)), sign_of(x)));
    OTHERWISE(exactly(x));
}

// x = significand 4^exponent, with the significand in [1, 4).
INLINE Split split_evenly(Doubles x) {
    Split parts = split(x);
    Doubles half = floor_of(0.5 * parts.exponent);
    Split even = {parts.significand * (1 + (parts.exponent - 2 * half)), half};
    return even;
}

// The rounded root r, and Newton's correction (square - r^2) / 2r. The fma is exact. The sum, the
// quotient and Newton's own error are each at most 2^-53 of the correction, which is zero for a
// perfect square.
INLINE Enclosure root_of_pair(DoublePair square) {
    Doubles root = root_of(square.hi);
    return corrected(root, (fused(-root, root, square.hi) + square.lo) / (2 * root));
}

// Measured share: 3.8% narrow, 3.8% wide.
INLINE Enclosure screen_sqrt(Doubles x) {
    Split parts = split_evenly(x);
    PIECEWISE;
    PIECE((x > 0) & (x < INFINITE),
          scaled(root_of_pair(pair(parts.significand, SPREAD(0.0))), parts.exponent));
    OTHERWISE(exactly(pick(x < 0, NOT_A_NUMBER, x)));
}

// Exact at powers of 4, and otherwise within 2u: a root and a quotient.
// Measured share: 1.2% narrow, 0.1% wide.
INLINE Enclosure screen_rsqrt(Doubles x) {
    Split parts = split_evenly(x);
    PIECEWISE;
    PIECE(not_in((x > 0) & (x < INFINITE)), exactly(pick(x < 0, NOT_A_NUMBER, 1 / x)));
    PIECE(parts.significand == 1, scaled(exactly(1.0), -parts.exponent));
    OTHERWISE(scaled(enclose(reciprocal(square_root(real(parts.significand)))), -parts.exponent));
}

// If narrow, the sum of squares is exact. If wide, it is within 2^-104 of itself, which moves a
// root that is below 3 by under 2^-103: an eighth of what is added to the radius.
INLINE Enclosure comparable_hypot(Doubles larger, Doubles smaller) {
    Split a = moderate(larger);
    Doubles b = WIDE ? scale_by(smaller, -a.exponent) : smaller;
#if WIDE
    DoublePair squares = add(exact_product(a.significand, a.significand), exact_product(b, b));
    return scaled(widened(root_of_pair(squares), SPREAD(0x1p-100)), a.exponent);
#else
    return root_of_pair(exact_sum(a.significand * a.significand, b * b));
#endif
}

// An infinity wins over a NaN. For a small ratio, hypot is larger (1 + ratio^2 / 2 + ...).
// Measured share: 6.7% narrow, 3.8% wide.
INLINE Enclosure screen_hypot(Doubles x, Doubles y) {
    Mask swap = abs_of(y) > abs_of(x);
    Doubles larger = abs_of(pick(swap, y, x));
    Doubles smaller = abs_of(pick(swap, x, y));
    PIECEWISE;
    PIECE(not_in(is_finite(x) & is_finite(y)),
          exactly(pick((larger == INFINITE) | (smaller == INFINITE), INFINITE, NOT_A_NUMBER)));
    PIECE(smaller == 0, exactly(larger));
    Doubles ratio = smaller / larger;
    PIECE(ratio < FLAT_QUADRATIC, relative_series(larger, 0.5 * ratio * ratio));
    OTHERWISE(comparable_hypot(larger, smaller));
}
