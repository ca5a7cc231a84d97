// The inverse circular functions, all from the angle of a point (x, y) with y >= 0. Turning by the
// nearest multiple of pi/4 leaves a slope |t| <= tan(pi/8), and atan t = t A(t^2). With coordinates
// good to 2u, t is within 12u and atan t within 18u. Adding the multiple does not increase that.
#pragma once

#include "device_code/enclosure.h"
#include "device_code/screens/coefficients.h"

// eighths pi/4 + rest
typedef struct {
    Doubles eighths;
    Real rest;
} Angle;

INLINE Angle angle_of(Real x, Real y) {
    const double slope_limit = SQRT_2[0] - 1;
    Words left = sign_of(high(x));
    Real across = flip_real(x, left);
    Mask shallow = high(y) <= slope_limit * high(across);
    Mask steep = high(across) < slope_limit * high(y);
    Real rise = pick_real(shallow, y, pick_real(steep, negate(across), subtract(y, across)));
    Real run = pick_real(shallow, across, pick_real(steep, y, add(y, across)));
    Real t = flip_real(divide(rise, run), left);
    Doubles below_vertical = pick(shallow, 2.0, pick(steep, 0.0, 1.0));
    Angle angle = {2 - flip(below_vertical, left), multiply(t, POLYNOMIAL(ATAN, square(t)))};
    return angle;
}

INLINE Enclosure in_radians(Angle angle) {
    return enclose(add(times(constant(PI), 0.25 * angle.eighths), angle.rest));
}

// sqrt(1 - x^2), for |x| <= 1.
INLINE Real other_leg(Doubles x) {
    Real product = multiply(sum_of(SPREAD(1.0), -x), sum_of(SPREAD(1.0), x));
    return pick_real(high(product) > 0, square_root(product), real_number(0.0));
}

INLINE Angle arcsine_of_size(Doubles x) { return angle_of(other_leg(x), real(size_of(x))); }
INLINE Angle arccosine_of(Doubles x) { return angle_of(real(x), other_leg(x)); }

// Past 2^300 the distance from pi/2 is far below the radius.
INLINE Angle arctangent_of_size(Doubles x) {
    return angle_of(real_number(1.0), real(at_most(size_of(x), 0x1p300)));
}

INLINE Enclosure screen_asin(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < FLAT_QUADRATIC, odd_series(x, 1.0 / 6));
    PIECE(size_of(x) <= 1, flipped(in_radians(arcsine_of_size(x)), sign_of(x)));
    OTHERWISE(not_a_number());
}

INLINE Enclosure screen_acos(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < FLAT_QUADRATIC, enclose(plus(halved(constant(PI)), -x)));
    PIECE(size_of(x) <= 1, in_radians(arccosine_of(x)));
    OTHERWISE(not_a_number());
}

INLINE Enclosure screen_atan(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < FLAT_QUADRATIC, odd_series(x, -1.0 / 3));
    PIECE(is_nan(x), not_a_number());
    OTHERWISE(flipped(in_radians(arctangent_of_size(x)), sign_of(x)));
}
