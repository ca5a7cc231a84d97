// The inverse circular functions, all from the angle of a point (x, y) with y >= 0:
//
//     atan2(y, x)    (x, y)        asin x    (sqrt(1 - x^2), x)
//     atan x         (1, x)        acos x    (x, sqrt(1 - x^2))
//
// Turning the point back by the nearest multiple of pi/4 leaves a slope |t| <= tan(pi/8), and
// atan t = t A(t^2) for a polynomial A. The errors below are for exact coordinates. A relative
// error in one of them moves the angle by at most that fraction of its distance from the nearest
// axis, so asin and acos, in either unit, add the 3u of their root.
#pragma once

#include "device_code/screens/arithmetic.h"
#include "device_code/screens/coefficients.h"

// The angle eighths pi/4 + offset.
typedef struct {
    Doubles eighths; // of a turn: an integer from 0 to 4
    Real offset;     // at most pi/8 either way
} Angle;

INLINE Angle angle_of(Real x, Real y) {
    const double slope_limit = SQRT_2[0] - 1;
    Words x_sign = sign_of(high(x));
    Real across = flip_real(x, x_sign);
    Mask shallow = high(y) <= slope_limit * high(across);
    Mask steep = high(across) < slope_limit * high(y);
    // The turned point is (run, rise), up to a factor. Each is within 1u.
    Real rise = pick_real(shallow, y, pick_real(steep, negate(across), subtract(y, across)));
    Real run = pick_real(shallow, across, pick_real(steep, y, add(y, across)));
    Real t = flip_real(divide(rise, run), x_sign); // 3u
    Doubles below_vertical = pick(shallow, 2.0, pick(steep, 0.0, 1.0));
    // t^2 is within 7u, A within 2.5u, and the product within 7u.
    Angle angle = {2 - flip(below_vertical, x_sign), multiply(t, POLYNOMIAL(ATAN, square(t)))};
    return angle;
}

// The multiple of pi/4 is within 2u. The sum cancels most at pi/4 - pi/8: 2 * 2u + 7u + 1u = 12u.
INLINE Enclosure in_radians(Angle angle) {
    return enclose(add(times(constant(PI), 0.25 * angle.eighths), angle.offset));
}

// The multiple is exact, the offset within 9u, and their sum within 10u. Next to 1/2 and 1 the
// radius is relative to the offset alone, which then keeps its sign however small it is.
INLINE Enclosure in_half_turns(Angle angle) {
    Doubles multiple = 0.25 * angle.eighths;
    Real offset = multiply(angle.offset, constant(INVERSE_PI));
    PIECEWISE;
    PIECE(high(offset) == 0, exactly(multiple));
    PIECE((angle.eighths == 2) | (angle.eighths == 4),
          offset_from(multiple, offset, RELATIVE_RADIUS));
    OTHERWISE(enclose(plus(offset, multiple)));
}

// sqrt((1 - x) (1 + x)), for |x| <= 1. The product is within 3u, and so is the root.
INLINE Real other_leg(Doubles x) {
    Real product = multiply(sum_of(SPREAD(1.0), -x), sum_of(SPREAD(1.0), x));
    return pick_real(high(product) > 0, square_root(product), real_number(0.0));
}

INLINE Angle arcsine_of_magnitude(Doubles x) { return angle_of(other_leg(x), real(abs_of(x))); }
INLINE Angle arccosine_of(Doubles x) { return angle_of(real(x), other_leg(x)); }

// Past 2^300 the distance from pi/2 is far below the radius.
INLINE Angle arctangent_of_magnitude(Doubles x) {
    return angle_of(real_number(1.0), real(at_most(abs_of(x), 0x1p300)));
}

// Measured share: 2.6% narrow, 0.1% wide.
INLINE Enclosure screen_asin(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_QUADRATIC, odd_series(x, 1.0 / 6));
    PIECE(abs_of(x) <= 1, flipped(in_radians(arcsine_of_magnitude(x)), sign_of(x)));
    OTHERWISE(not_a_number());
}

// Near 0 it is pi/2 - x, within 3u: the next term, x^3 / 6, is below u.
// Measured share: 2.2% narrow, 0.1% wide.
INLINE Enclosure screen_acos(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_QUADRATIC, enclose(plus(halved(constant(PI)), -x)));
    PIECE(abs_of(x) <= 1, in_radians(arccosine_of(x)));
    OTHERWISE(not_a_number());
}

// Measured share: 2.3% narrow, 0.1% wide.
INLINE Enclosure screen_atan(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_QUADRATIC, odd_series(x, -1.0 / 3));
    PIECE(is_nan(x), not_a_number());
    OTHERWISE(flipped(in_radians(arctangent_of_magnitude(x)), sign_of(x)));
}

// Measured share: 3.1% narrow, 1.3% wide.
INLINE Enclosure screen_asinpi(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_LINEAR, proportional(x, constant(INVERSE_PI)));
    PIECE(abs_of(x) <= 1, flipped(in_half_turns(arcsine_of_magnitude(x)), sign_of(x)));
    OTHERWISE(not_a_number());
}

// Measured share: 3.0% narrow, 21.9% wide.
INLINE Enclosure screen_acospi(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_QUADRATIC,
          choose(x == 0, exactly(0.5), series(SPREAD(0.5), -INVERSE_PI[0] * x)));
    PIECE(abs_of(x) <= 1, in_half_turns(arccosine_of(x)));
    OTHERWISE(not_a_number());
}

// Measured share: 3.0% narrow, 24.9% wide.
INLINE Enclosure screen_atanpi(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_LINEAR, proportional(x, constant(INVERSE_PI)));
    PIECE(is_finite(x), flipped(in_half_turns(arctangent_of_magnitude(x)), sign_of(x)));
    OTHERWISE(exactly(pick(is_nan(x), x, signed_like(0.5, x))));
}

// Of (x, |y|), where neither is NaN. A zero or an infinity puts the point on an axis or a diagonal.
// Other coordinates are scaled to near 1, and one that is below 2^-300 of the other is raised to
// that.
INLINE Angle angle_of_point(Doubles x, Doubles y) {
    Split across = split(x);
    Split up = split(abs_of(y));
    Doubles gap = at_most(at_least(up.exponent - across.exponent, -300), 300);
    Mask ordinary = is_ordinary(x) & is_ordinary(y);
    Mask has_run = (y == 0) | (abs_of(x) == INFINITE) | ((x != 0) & is_finite(y));
    Mask has_rise = (y != 0) & (is_finite(x) | (abs_of(y) == INFINITE));
    return angle_of(
        real(pick(ordinary, across.significand, flip(pick(has_run, 1.0, 0.0), sign_of(x)))),
        real(pick(ordinary, up.significand * power_of_two(gap), pick(has_rise, 1.0, 0.0))));
}

INLINE Mask is_shallow(Doubles y, Doubles x, double slope) {
    return is_ordinary(y) & is_ordinary(x) & (abs_of(y) / x < slope) & (x > 0);
}

// atan q = q - q^3/3 + ..., for a small q = y / x. q is often exact, so the cubic term must keep
// its sign. The radius is that of q, plus that of the series, plus four times the rounding of their
// sum.
INLINE Enclosure shallow_angle(Doubles y, Doubles x) {
    Split a = moderate(y);
    Split b = moderate(x);
    Enclosure q = moderate_quotient(a.significand, b.significand);
    Enclosure cubic = series(q.base, -1.0 / 3 * q.base * ((y / x) * (y / x)));
    Doubles offset = cubic.remainder + q.remainder;
    DoublePair sum = ordered_sum(cubic.base, offset);
    Doubles radius =
        cubic.radius + q.radius + pick(q.remainder == 0, 0.0, 0x1p-51 * abs_of(offset));
    return limited(enclosure(sum.hi, sum.lo, radius), a.exponent - b.exponent);
}

// Measured share: 4.9% narrow, 4.8% wide.
INLINE Enclosure screen_atan2(Doubles y, Doubles x) {
    PIECEWISE;
    PIECE(is_nan(x) | is_nan(y), not_a_number());
    PIECE(is_shallow(y, x, FLAT_QUADRATIC), shallow_angle(y, x));
    OTHERWISE(flipped(in_radians(angle_of_point(x, y)), sign_of(y)));
}

// y / (pi x), within 4u: a constant, two operations, and the cubic term.
INLINE Enclosure shallow_half_turns(Doubles y, Doubles x) {
    Split a = moderate(y);
    Split b = moderate(x);
    Real turns = divide(times(constant(INVERSE_PI), a.significand), real(b.significand));
    return limited(enclose(turns), a.exponent - b.exponent);
}

// Measured share: 2.8% narrow, 24.6% wide.
INLINE Enclosure screen_atan2pi(Doubles y, Doubles x) {
    PIECEWISE;
    PIECE(is_nan(x) | is_nan(y), not_a_number());
    PIECE(is_shallow(y, x, FLAT_LINEAR), shallow_half_turns(y, x));
    OTHERWISE(flipped(in_half_turns(angle_of_point(x, y)), sign_of(y)));
}
