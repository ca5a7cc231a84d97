// The exponentials. With t = x log2(b), n the integer nearest t, and f = t - n:
//
//     b^x = 2^t = 2^n (1 + f E(f)),    where the polynomial E(f) is (2^f - 1) / f on |f| <= 1/2.
//
// f E(f) is called the excess. It is kept apart from the 1, so that b^x - 1 does not cancel.
#pragma once

#include "device_code/screens/coefficients.h"
#include "device_code/screens/enclosure.h"

// 2^exponent (1 + excess), with -0.3 < excess < 0.42.
typedef struct {
    Real excess;
    Doubles exponent;
} Power;

// 2^(integer + fraction), for a fraction within 1u. E is then within 2.2u, and the excess within
// 1u + 2.2u + 1u < 5u.
INLINE Power power_of_parts(Doubles integer, Real fraction) {
    Power result = {multiply(fraction, POLYNOMIAL(EXP2, fraction)), integer};
    return result;
}

// 2^(x factor), for |x factor| < 2^11 and a factor that is given to 106 bits. The small terms leave
// the fraction a further absolute error of 2^-103 |x factor|, which is far below u.
INLINE Power power_of_product(Doubles x, DoublePair factor) {
    DoublePair product = exact_product(x, factor.hi); // exact
    Doubles integer = small_nearest(product.hi);      // so the difference below is exact
    return power_of_parts(integer, sum_of(product.hi - integer, fused(x, factor.lo, product.lo)));
}

INLINE DoublePair binary_base(void) { return pair(SPREAD(1.0), SPREAD(0.0)); }
INLINE Power natural_power(Doubles x) { return power_of_product(x, constant_pair(LOG2_E)); }

// 1 + excess. As |excess| / (1 + excess) < 0.42, the error is 0.42 * 5u + 1u < 4u.
INLINE Real power_significand(Power power) { return add_smaller(real_number(1.0), power.excess); }

INLINE Enclosure enclose_power(Power power) {
    return scaled(enclose(power_significand(power)), power.exponent);
}

// 1 in units of 2^exponent, but no less than 2^-400, which is as negligible as any smaller number.
INLINE Doubles power_unit(Power power) { return power_of_two(-at_most(power.exponent, 400.0)); }

// (power - 1) 2^-exponent = excess + (1 - 2^-exponent). The sum cancels most at an exponent of 1,
// where the excess is up to 1.42 times the result: 1.42 * 5u + 1u < 9u.
INLINE Real power_less_one(Power power) {
    return add(power.excess, sum_of(SPREAD(1.0), -power_unit(power)));
}

// The power as one number, within 4u. The exponent must be below 1000; one below -400 is raised to
// that.
INLINE Real power_value(Power power) {
    return times_power(power_significand(power), power_of_two(at_least(power.exponent, -400.0)));
}

// 2^t, within 4u for an exact t. The caller covers t's error with `relative_error`, which joins the
// radius.
INLINE Enclosure enclose_binary_power(Real t, Doubles relative_error) {
    PIECEWISE;
    PIECE(high(t) > HUGE_EXPONENT + 1, huge());
    PIECE(high(t) < TINY_EXPONENT, tiny());
    Doubles integer = small_nearest(high(t));
    Real significand = power_significand(power_of_parts(integer, plus(t, -integer)));
    OTHERWISE(scaled(widened(enclose(significand), relative_error * high(significand)), integer));
}

// b^x, given log2(b) and log(b). Near 0 it is 1 + x log(b) + ..., and far out only "huge" or "tiny"
// matters. Otherwise the error is 4u.
INLINE Enclosure exponential(Doubles x, DoublePair binary_log, double natural_log) {
    Doubles t = x * binary_log.hi;
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_LINEAR,
          choose(x == 0, exactly(1.0), series(SPREAD(1.0), natural_log * x)));
    PIECE(t > HUGE_EXPONENT + 1, choose(x < INFINITE, huge(), exactly(INFINITE)));
    PIECE(t < TINY_EXPONENT, choose(x > -INFINITE, tiny(), exactly(0.0)));
    PIECE(is_nan(x), not_a_number());
    OTHERWISE(enclose_power(power_of_product(x, binary_log)));
}

// Measured share: 1.2% narrow, 0.1% wide.
INLINE Enclosure screen_exp(Doubles x) { return exponential(x, constant_pair(LOG2_E), 1.0); }

// Measured share: 1.2% narrow, 0.1% wide.
INLINE Enclosure screen_exp2(Doubles x) { return exponential(x, binary_base(), LN_2[0]); }

// Measured share: 1.4% narrow, 0.1% wide.
INLINE Enclosure screen_exp10(Doubles x) {
    return exponential(x, constant_pair(LOG2_10), LN_10[0]);
}

INLINE Enclosure enclose_less_one(Power power) {
    return scaled(enclose(power_less_one(power)), power.exponent);
}

// b^x - 1 away from zero, within 9u. For negative x it flattens towards -1, so it is given as an
// offset b^x from there, within 4u of that offset; below 2^-201, by its side alone.
INLINE Enclosure exponential_less_one(Doubles x, DoublePair binary_log) {
    Doubles t = x * binary_log.hi;
    PIECEWISE;
    PIECE(t > HUGE_EXPONENT + 1, choose(x < INFINITE, huge(), exactly(INFINITE)));
    PIECE(t < -201, choose(x > -INFINITE, beside(SPREAD(-1.0), SPREAD(1.0)), exactly(-1.0)));
    PIECE(t < -2,
          offset_from(SPREAD(-1.0), power_value(power_of_product(x, binary_log)), RELATIVE_RADIUS));
    PIECE(is_nan(x), not_a_number());
    OTHERWISE(enclose_less_one(power_of_product(x, binary_log)));
}

// Near 0 it is x (1 + x/2 + ...).
// Measured share: 2.5% narrow, 24.6% wide.
INLINE Enclosure screen_expm1(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < FLAT_LINEAR, relative_series(x, 0.5 * x));
    OTHERWISE(exponential_less_one(x, constant_pair(LOG2_E)));
}

// Measured share: 2.2% narrow, 23.7% wide.
INLINE Enclosure screen_exp2m1(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < PROPORTIONAL_BELOW, proportional(x, constant(LN_2)));
    OTHERWISE(exponential_less_one(x, binary_base()));
}

// Measured share: 2.0% narrow, 24.5% wide.
INLINE Enclosure screen_exp10m1(Doubles x) {
    PIECEWISE;
    PIECE(abs_of(x) < PROPORTIONAL_BELOW, proportional(x, constant(LN_10)));
    OTHERWISE(exponential_less_one(x, constant_pair(LOG2_10)));
}
