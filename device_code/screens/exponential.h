// The exponentials. With n the integer nearest t and f = t - n, 2^t = 2^n (1 + f E(f)).
// t is a product x c with c held to 106 bits, so f is within u/2 for |t| < 2^11, and the excess
// f E(f) within 6u of itself. 1 + excess is then within 4u.
#pragma once

#include "device_code/screens/coefficients.h"
#include "device_code/screens/enclosure.h"

// 2^exponent (1 + excess), with -0.3 < excess < 0.42.
typedef struct {
    Real excess;
    Doubles exponent;
} Power;

INLINE Power power_of_parts(Doubles whole, Real fraction) {
    Power result = {multiply(fraction, POLYNOMIAL(EXP2, fraction)), whole};
    return result;
}

// 2^(x factor)
INLINE Power power_of_product(Doubles x, Pair factor) {
    Pair product = exact_product(x, factor.hi);
    Doubles whole = small_nearest(product.hi);
    return power_of_parts(whole, sum_of(product.hi - whole, fused(x, factor.lo, product.lo)));
}

INLINE Pair binary_base(void) { return pair(SPREAD(1.0), SPREAD(0.0)); }
INLINE Power natural_power(Doubles x) { return power_of_product(x, constant_pair(LOG2_E)); }
INLINE Real power_significand(Power power) { return add_smaller(real_number(1.0), power.excess); }

INLINE Enclosure enclose_power(Power power) {
    return scaled(enclose(power_significand(power)), power.exponent);
}

// 2^-exponent, or something as harmless where that is far below the working precision.
INLINE Doubles power_unit(Power power) { return power_of_two(-at_most(power.exponent, 400.0)); }

// (power - 1) 2^-exponent. It cancels only at exponents of 1 and -1, by a factor below 2: 12u.
INLINE Real power_less_one(Power power) {
    return add(power.excess, sum_of(SPREAD(1.0), -power_unit(power)));
}

// The value itself, for an exponent below 1000; one below -400 is raised to that.
INLINE Real power_value(Power power) {
    return times_power(power_significand(power), power_of_two(at_least(power.exponent, -400.0)));
}

// 2^t, with a further relative radius.
INLINE Enclosure enclose_binary_power(Real t, Doubles relative_error) {
    PIECEWISE;
    PIECE(high(t) > HUGE_EXPONENT + 1, huge());
    PIECE(high(t) < TINY_EXPONENT, tiny());
    Doubles whole = small_nearest(high(t));
    Real significand = power_significand(power_of_parts(whole, plus(t, -whole)));
    OTHERWISE(scaled(widened(enclose(significand), relative_error * high(significand)), whole));
}

// b^x, given log2(b) and log(b).
INLINE Enclosure exponential(Doubles x, Pair binary_log, double natural_log) {
    Doubles t = x * binary_log.hi;
    PIECEWISE;
    PIECE(size_of(x) < FLAT_LINEAR,
          choose(x == 0, exactly(1.0), series(SPREAD(1.0), natural_log * x)));
    PIECE(t > HUGE_EXPONENT + 1, choose(x < INFINITE, huge(), exactly(INFINITE)));
    PIECE(t < TINY_EXPONENT, choose(x > -INFINITE, tiny(), exactly(0.0)));
    PIECE(is_nan(x), not_a_number());
    OTHERWISE(enclose_power(power_of_product(x, binary_log)));
}

INLINE Enclosure screen_exp(Doubles x) { return exponential(x, constant_pair(LOG2_E), 1.0); }
INLINE Enclosure screen_exp2(Doubles x) { return exponential(x, binary_base(), LN_2[0]); }
INLINE Enclosure screen_exp10(Doubles x) {
    return exponential(x, constant_pair(LOG2_10), LN_10[0]);
}

INLINE Enclosure enclose_less_one(Power power) {
    return scaled(enclose(power_less_one(power)), power.exponent);
}

// b^x - 1 away from zero. For negative x it flattens towards -1.
INLINE Enclosure exponential_less_one(Doubles x, Pair binary_log) {
    Doubles t = x * binary_log.hi;
    PIECEWISE;
    PIECE(t > HUGE_EXPONENT + 1, choose(x < INFINITE, huge(), exactly(INFINITE)));
    PIECE(t < -201, choose(x > -INFINITE, beside(SPREAD(-1.0), SPREAD(1.0)), exactly(-1.0)));
    PIECE(t < -2,
          offset_from(SPREAD(-1.0), power_value(power_of_product(x, binary_log)), RELATIVE_RADIUS));
    PIECE(is_nan(x), not_a_number());
    OTHERWISE(enclose_less_one(power_of_product(x, binary_log)));
}

INLINE Enclosure screen_expm1(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < FLAT_LINEAR, relative_series(x, 0.5 * x));
    OTHERWISE(exponential_less_one(x, constant_pair(LOG2_E)));
}

INLINE Enclosure screen_exp2m1(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < PROPORTIONAL_BELOW, proportional(x, constant(LN_2)));
    OTHERWISE(exponential_less_one(x, binary_base()));
}

INLINE Enclosure screen_exp10m1(Doubles x) {
    PIECEWISE;
    PIECE(size_of(x) < PROPORTIONAL_BELOW, proportional(x, constant(LN_10)));
    OTHERWISE(exponential_less_one(x, constant_pair(LOG2_10)));
}
