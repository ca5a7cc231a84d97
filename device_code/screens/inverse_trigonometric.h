// The inverse circular functions, all from the angle of a point (x, y) with y >= 0. Turning by the
// nearest multiple of pi/4 leaves a slope |t| <= tan(pi/8), and atan t = t A(t^2). With coordinates
// good to 2u, t is within 12u and atan t within 18u. Adding the multiple does not increase that.
#pragma once

#include "device_code/screens/arithmetic.h"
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

// Next to an axis the rest is right relatively, and so keeps its sign however small it is.
INLINE Enclosure in_half_turns(Angle angle) {
    Doubles whole = 0.25 * angle.eighths;
    Real rest = multiply(angle.rest, constant(INVERSE_PI));
    PIECEWISE;
    PIECE(high(rest) == 0, exactly(whole));
    PIECE((angle.eighths == 2) | (angle.eighths == 4), offset_from(whole, rest, RELATIVE_RADIUS));
    OTHERWISE(enclose(plus(rest, whole)));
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

INLINE Enclosure screen_asinpi(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < FLAT_LINEAR, proportional(x, constant(INVERSE_PI)));
    PIECE(size_of(x) <= 1, flipped(in_half_turns(arcsine_of_size(x)), sign_of(x)));
    OTHERWISE(not_a_number());
}

INLINE Enclosure screen_acospi(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < FLAT_QUADRATIC,
          choose(x == 0, exactly(0.5), series(SPREAD(0.5), -INVERSE_PI[0] * x)));
    PIECE(size_of(x) <= 1, in_half_turns(arccosine_of(x)));
    OTHERWISE(not_a_number());
}

INLINE Enclosure screen_atanpi(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < FLAT_LINEAR, proportional(x, constant(INVERSE_PI)));
    PIECE(is_finite(x), flipped(in_half_turns(arctangent_of_size(x)), sign_of(x)));
    OTHERWISE(exactly(pick(is_nan(x), x, signed_like(0.5, x))));
}

// Of (x, |y|), for no NaN. A zero or an infinity puts the point on an axis or a diagonal. Other
// coordinates are brought near 1, and one that is below 2^-300 of the other is raised to that.
INLINE Angle angle_of_point(Doubles x, Doubles y) {
    Split across = split(x);
    Split up = split(size_of(y));
    Doubles gap = at_most(at_least(up.exponent - across.exponent, -300), 300);
    Mask ordinary = is_ordinary(x) & is_ordinary(y);
    Mask has_run = (y == 0) | (size_of(x) == INFINITE) | ((x != 0) & is_finite(y));
    Mask has_rise = (y != 0) & (is_finite(x) | (size_of(y) == INFINITE));
    return angle_of(
        real(pick(ordinary, across.significand, flip(pick(has_run, 1.0, 0.0), sign_of(x)))),
        real(pick(ordinary, up.significand * power_of_two(gap), pick(has_rise, 1.0, 0.0))));
}

INLINE Mask is_shallow(Doubles y, Doubles x, double slope) {
    return is_ordinary(y) & is_ordinary(x) & (size_of(y) / x < slope) & (x > 0);
}

// q - q^3/3 for q = y / x, which is often exact.
INLINE Enclosure shallow_angle(Doubles y, Doubles x) {
    Split a = moderate(y);
    Split b = moderate(x);
    Enclosure q = moderate_quotient(a.significand, b.significand);
    Enclosure cubic = series(q.base, -1.0 / 3 * q.base * ((y / x) * (y / x)));
    Doubles rest = cubic.remainder + q.remainder;
    Pair sum = ordered_sum(cubic.base, rest);
    Doubles radius = cubic.radius + q.radius + pick(q.remainder == 0, 0.0, 0x1p-51 * size_of(rest));
    return limited(enclosure(sum.hi, sum.lo, radius), a.exponent - b.exponent);
}

INLINE Enclosure screen_atan2(Doubles y, Doubles x) {
    PIECEWISE;
    PIECE(is_nan(x) | is_nan(y), not_a_number());
    PIECE(is_shallow(y, x, FLAT_QUADRATIC), shallow_angle(y, x));
    OTHERWISE(flipped(in_radians(angle_of_point(x, y)), sign_of(y)));
}

INLINE Enclosure shallow_half_turns(Doubles y, Doubles x) {
    Split a = moderate(y);
    Split b = moderate(x);
    Real turns = divide(times(constant(INVERSE_PI), a.significand), real(b.significand));
    return limited(enclose(turns), a.exponent - b.exponent);
}

INLINE Enclosure screen_atan2pi(Doubles y, Doubles x) {
    PIECEWISE;
    PIECE(is_nan(x) | is_nan(y), not_a_number());
    PIECE(is_shallow(y, x, FLAT_LINEAR), shallow_half_turns(y, x));
    OTHERWISE(flipped(in_half_turns(angle_of_point(x, y)), sign_of(y)));
}
