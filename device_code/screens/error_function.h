// The error functions, from two polynomials F and G:
//
//     erf x  = x F(x^2)                         for |x| <= 1
//     erfc x = exp(-x^2) G(t) / (x + 1/2)       for x >= 1/2, with t = (x - 4) / (x + 4)
//
// As a function of t, G is smooth and of moderate size all the way out. Elsewhere, erf x = 1 - erfc
// x and erfc(-x) = 2 - erfc x.
#pragma once

#include "device_code/screens/exponential.h"

// e^x for an exact pair x, with the errors of power_of_product().
INLINE Power natural_power_of_pair(DoublePair x) {
    DoublePair factor = constant_pair(LOG2_E);
    DoublePair product = exact_product(x.hi, factor.hi);
    Doubles integer = small_nearest(product.hi);
    Doubles small = fused(x.lo, factor.hi, fused(x.hi, factor.lo, product.lo));
    return power_of_parts(integer, sum_of(product.hi - integer, small));
}

// significand 2^exponent
typedef struct {
    Real significand;
    Doubles exponent;
} Scaled;

// exp(x^2) erfc x, for 1/2 <= x <= 30. A relative error in x adds at most itself.
INLINE Real scaled_complement(Real x) {
    Real t = divide(plus(x, -4.0), plus(x, 4.0));     // 3u
    return divide(POLYNOMIAL(ERFC, t), plus(x, 0.5)); // G 5u, the quotient 7u
}

// erfc x. x^2 enters the exponential exactly, so the error is 4u + 7u + 1u = 12u.
INLINE Scaled complement_of(Doubles x) {
    Power power = natural_power_of_pair(exact_product(-x, x));
    Scaled result = {multiply(power_significand(power), scaled_complement(real(x))),
                     power.exponent};
    return result;
}

// The same as one number, for x < 12, where it is above 2^-220.
INLINE Real complement_value(Doubles x) {
    Scaled parts = complement_of(x);
    return times_power(parts.significand, power_of_two(parts.exponent));
}

// x^2 is within 1u, F within 2.3u, and the product within 4u. A relative error in x adds at most
// itself.
INLINE Real error_function_near_zero(Real x) { return multiply(x, POLYNOMIAL(ERF, square(x))); }

// Within 4u up to 1. Beyond, the offset from 1 is within 12u, and from 12 on only its side matters.
// Measured share: 3.6% narrow, 24.4% wide.
INLINE Enclosure screen_erf(Doubles x) {
    Doubles magnitude = abs_of(x);
    PIECEWISE;
    PIECE(magnitude < FLAT_LINEAR, proportional(x, constant(TWO_OVER_SQRT_PI)));
    PIECE(magnitude <= 1, enclose(error_function_near_zero(real(x))));
    PIECE(magnitude < 12,
          flipped(offset_from(SPREAD(1.0), negate(complement_value(magnitude)), RELATIVE_RADIUS),
                  sign_of(x)));
    PIECE(magnitude < INFINITE, beside(signed_like(1.0, x), -x));
    OTHERWISE(choose(is_nan(x), not_a_number(), exactly(signed_like(1.0, x))));
}

INLINE Enclosure enclose_scaled(Scaled value) {
    return scaled(enclose(value.significand), value.exponent);
}

// Up to |x| = 1/2, erf x is at most 1.1 times 1 - erf x, so the error is 1.1 * 4u + 1u < 6u.
// Beyond, the value or its offset from 2 is within 12u, until it is tiny() or only its side
// matters.
// Measured share: 3.5% narrow, 24.2% wide.
INLINE Enclosure screen_erfc(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_LINEAR,
          choose(x == 0, exactly(1.0), series(SPREAD(1.0), -TWO_OVER_SQRT_PI[0] * x)));
    PIECE(abs_of(x) <= 0.5, enclose(plus(negate(error_function_near_zero(real(x))), 1.0)));
    PIECE(x < -12, choose(is_finite(x), beside(SPREAD(2.0), x), exactly(2.0)));
    PIECE(x < 0, offset_from(SPREAD(2.0), negate(complement_value(-x)), RELATIVE_RADIUS));
    PIECE(x < (WIDE ? 29.0 : 14.5), enclose_scaled(complement_of(x)));
    OTHERWISE(choose(is_finite(x), tiny(), exactly(pick(x > 0, 0.0, x))));
}
