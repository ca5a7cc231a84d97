// The error functions. erf x = x F(x^2) for |x| <= 1, within 8u. For x >= 1/2,
// erfc x = exp(-x^2) G(t) / (x + 1/2) with t = (x - 4) / (x + 4), a map under which G is smooth and
// near 1 all the way out. x^2 enters the exponential exactly, so erfc is within 20u.
#pragma once

#include "device_code/screens/exponential.h"

// e^x for an exact pair x.
INLINE Power natural_power_of_pair(Pair x) {
    Pair factor = constant_pair(LOG2_E);
    Pair product = exact_product(x.hi, factor.hi);
    Doubles whole = small_nearest(product.hi);
    Doubles small = fused(x.lo, factor.hi, fused(x.hi, factor.lo, product.lo));
    return power_of_parts(whole, sum_of(product.hi - whole, small));
}

// significand 2^exponent
typedef struct {
    Real significand;
    Doubles exponent;
} Scaled;

// exp(x^2) erfc x, for 1/2 <= x <= 30.
INLINE Real scaled_complement(Real x) {
    Real t = divide(plus(x, -4.0), plus(x, 4.0));
    return divide(POLYNOMIAL(ERFC, t), plus(x, 0.5));
}

INLINE Scaled complement_of(Doubles x) {
    Power power = natural_power_of_pair(exact_product(-x, x));
    Scaled result = {multiply(power_significand(power), scaled_complement(real(x))),
                     power.exponent};
    return result;
}

// For x < 12, where it is above 2^-220.
INLINE Real complement_value(Doubles x) {
    Scaled parts = complement_of(x);
    return times_power(parts.significand, power_of_two(parts.exponent));
}

INLINE Real error_function_near_zero(Real x) { return multiply(x, POLYNOMIAL(ERF, square(x))); }

INLINE Enclosure screen_erf(Doubles x) {
    Doubles size = size_of(x);
    PIECEWISE;
    PIECE(size < FLAT_LINEAR, proportional(x, constant(TWO_OVER_SQRT_PI)));
    PIECE(size <= 1, enclose(error_function_near_zero(real(x))));
    PIECE(size < 12,
          flipped(offset_from(SPREAD(1.0), negate(complement_value(size)), RELATIVE_RADIUS),
                  sign_of(x)));
    PIECE(size < INFINITE, beside(signed_like(1.0, x), -x));
    OTHERWISE(choose(is_nan(x), not_a_number(), exactly(signed_like(1.0, x))));
}

INLINE Enclosure enclose_scaled(Scaled value) {
    return scaled(enclose(value.significand), value.exponent);
}

INLINE Enclosure screen_erfc(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < FLAT_LINEAR,
          choose(x == 0, exactly(1.0), series(SPREAD(1.0), -TWO_OVER_SQRT_PI[0] * x)));
    PIECE(size_of(x) <= 0.5, enclose(plus(negate(error_function_near_zero(real(x))), 1.0)));
    PIECE(x < -12, choose(is_finite(x), beside(SPREAD(2.0), x), exactly(2.0)));
    PIECE(x < 0, offset_from(SPREAD(2.0), negate(complement_value(-x)), RELATIVE_RADIUS));
    PIECE(x < (WIDE ? 29.0 : 14.5), enclose_scaled(complement_of(x)));
    OTHERWISE(choose(is_finite(x), tiny(), exactly(pick(x > 0, 0.0, x))));
}
