// The logarithms. Write the argument as 2^e m, with m in [sqrt(1/2), sqrt(2)). Then
//
//     log(2^e m) = e log(2) + log(m),    log(m) = 2 atanh(s) = s L(s^2),    s = (m - 1) / (m + 1),
//
// where L is a polynomial and |s| < 0.172.
#pragma once

#include "device_code/screens/coefficients.h"
#include "device_code/screens/enclosure.h"

// exponent log(2) + log_m, with |log_m| <= log(2) / 2.
typedef struct {
    Doubles exponent;
    Real log_m;
} Logarithm;

// Takes m - 1, so that a caller near 1 loses nothing. The errors below are for an exact m - 1. If
// that is within 1u, log_m is within 9u.
INLINE Logarithm logarithm_of_parts(Doubles exponent, Real less_one) {
    Real s = divide(less_one, add_smaller(real_number(2.0), less_one)); // 2u
    // s^2 is within 5u, L within 4.1u, and the product within 2u + 4.1u + 1u < 8u.
    Logarithm result = {exponent, multiply(s, POLYNOMIAL(LOG, square(s)))};
    return result;
}

// For a finite x > 0. Adding `carry` to its bits raises the exponent field just where the
// significand is above sqrt(2), so that field becomes the one of 2^e.
INLINE Logarithm logarithm_of(Doubles x) {
    const u64 carry = FRACTION_BITS - (double_bits(SQRT_2[0]) & FRACTION_BITS);
    Doubles shift = make_normal(&x);
    Words field = (words_of(x) + carry) & EXPONENT_BITS;
    Doubles less_one = doubles_of(words_of(x) + double_bits(1.0) - field) - 1; // exact
    return logarithm_of_parts(exponent_of(doubles_of(field)) - shift, real(less_one));
}

// For 2^-1000 < x < 2^1000. m - 1 is exact. A relative error in x becomes the same absolute error
// in the natural logarithm.
INLINE Logarithm logarithm_of_real(Real x) {
    Doubles exponent = exponent_of(high(x) * SQRT_2[0]);
    return logarithm_of_parts(exponent, plus(times_power(x, power_of_two(-exponent)), -1.0));
}

// Of 1 + t, for -1 < t < 2^1000. m - 1 = t 2^-e + (2^-e - 1) is t itself when e = 0, and else is
// rounded once, which adds 1u to each error below. For t > 0, a relative error in t adds at most
// itself.
INLINE Logarithm logarithm_of_one_plus(Real t) {
    Doubles exponent = exponent_of((1 + high(t)) * SQRT_2[0]);
    Doubles unit = power_of_two(-exponent);
    return logarithm_of_parts(exponent, add(times_power(t, unit), sum_of(unit, SPREAD(-1.0))));
}

// e log(2) is within 2u. The sum cancels most when the result is log(2) / 2, which is half of one
// term and all of the other: 2 * 2u + 8u + 1u = 13u. From an argument of 8 on, it is 5u.
INLINE Real natural_log(Logarithm parts) {
    return add_smaller(times(constant(LN_2), parts.exponent), parts.log_m);
}

// log2(m) is within 10u, and is no larger than its sum with the exact e: 11u.
INLINE Real binary_log(Logarithm parts) {
    return plus(multiply(parts.log_m, constant(LOG2_E)), parts.exponent);
}

// 13u + 1u + 1u = 15u.
INLINE Real decimal_log(Logarithm parts) { return multiply(natural_log(parts), constant(LOG10_E)); }

// The logarithm of zero, +inf, a negative number or NaN.
INLINE Enclosure logarithm_limit(Doubles x) {
    return exactly(pick(x == 0, -INFINITE, pick(x > 0, x, NOT_A_NUMBER)));
}

#define LOGARITHM_SCREEN(name, in_base)                                     \
    INLINE Enclosure screen_##name(Doubles x) {                             \
        PIECEWISE;                                                          \
        PIECE((x > 0) & (x < INFINITE), enclose(in_base(logarithm_of(x)))); \
        OTHERWISE(logarithm_limit(x));                                      \
    }
LOGARITHM_SCREEN(log, natural_log)   // Measured share: 3.6% narrow, 0.2% wide.
LOGARITHM_SCREEN(log2, binary_log)   // Measured share: 3.6% narrow, 0.2% wide.
LOGARITHM_SCREEN(log10, decimal_log) // Measured share: 3.5% narrow, 0.2% wide.

// Of 1 + x. An x past 2^400 is first divided by 2^200 to keep it in range; the 1 is then still far
// below u.
INLINE Logarithm logarithm_after(Doubles x) {
    Doubles shift = pick(x > 0x1p400, 200.0, 0.0);
    Logarithm parts = logarithm_of_one_plus(real(x * power_of_two(-shift)));
    parts.exponent = parts.exponent + shift;
    return parts;
}

// Near 0, log(1 + x) is x (1 - x/2 + ...). Elsewhere the errors are 14u, 12u and 16u, in order.
#define ONE_PLUS_SCREEN(name, in_base, tiny_below, near_zero)                   \
    INLINE Enclosure screen_##name(Doubles x) {                                 \
        PIECEWISE;                                                              \
        PIECE(abs_of(x) < (tiny_below), near_zero);                             \
        PIECE((x > -1) & (x < INFINITE), enclose(in_base(logarithm_after(x)))); \
        OTHERWISE(logarithm_limit(x + 1));                                      \
    }

// Measured share: 3.6% narrow, 0.2% wide.
ONE_PLUS_SCREEN(log1p, natural_log, FLAT_LINEAR, relative_series(x, -0.5 * x))

// Measured share: 3.8% narrow, 0.2% wide.
ONE_PLUS_SCREEN(log2p1, binary_log, PROPORTIONAL_BELOW, proportional(x, constant(LOG2_E)))

// Measured share: 3.7% narrow, 0.2% wide.
ONE_PLUS_SCREEN(log10p1, decimal_log, PROPORTIONAL_BELOW, proportional(x, constant(LOG10_E)))
