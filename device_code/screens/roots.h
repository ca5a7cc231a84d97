// Roots.
#pragma once

#include "device_code/enclosure.h"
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
