// Powers and n-th roots, as 2^t with t = y log2 |x| or t = log2 |x| / n.
//
//     log2 |x|    11u
//     t           12u, so its absolute error is 12u |t|
//     2^t         4u + log(2) 12u |t| < 4u + 9u |t|, in a radius of 128u + 32u |t|
//
// A radius cannot show that a result is exact, so each such input would go to MPFR. The common ones
// are therefore found first: an exponent of 0, 1, 2 or -1, and a base that is a power of two.
#pragma once

#include "device_code/screens/exponential.h"
#include "device_code/screens/logarithm.h"
#include "device_code/screens/roots.h"

// 2^t. `exact` says that t has no error.
INLINE Enclosure two_to_the(Real t, Mask exact) {
    PIECEWISE;
    PIECE(exact & (high(t) == nearest_integer(high(t))) & (low(t) == 0),
          within_limits(exactly(1.0), high(t)));
    PIECE(abs_of(high(t)) < FLAT_LINEAR, series(SPREAD(1.0), LN_2[0] * high(t)));
    OTHERWISE(enclose_binary_power(t, (RELATIVE_RADIUS / 4) * abs_of(high(t))));
}

INLINE Mask is_power_of_two(Doubles x) { return abs_of(split(x).significand) == 1; }
INLINE Mask is_integer(Doubles x) { return x == nearest_integer(x); }
INLINE Mask is_odd(Doubles x) { return is_integer(x) & not_in(is_integer(0.5 * x)); }

// For finite x > 0 other than 1. |y| is clamped to [2^-900, 2^900], beyond which x^y is beside 1,
// huge or tiny all the same.
INLINE Enclosure ordinary_power(Doubles x, Doubles y) {
    y = flip(at_most(at_least(abs_of(y), 0x1p-900), 0x1p900), sign_of(y));
    Mask simple = is_power_of_two(x);
    Real log = pick_real(simple, real(split(x).exponent), binary_log(logarithm_of(x)));
    return two_to_the(times(log, y), simple);
}

enum { SMALL_POWER = 8 };

INLINE Mask is_small_count(Doubles n) { return is_integer(n) & (n > 2) & (n <= SMALL_POWER); }

// m^n for an integer n up to SMALL_POWER, and an m whose power is in range; or 0, if that is not
// exactly a double.
INLINE Doubles exact_power(Doubles m, Doubles n) {
    Doubles power = m;
    UNROLLED
    for (int k = 2; k <= SMALL_POWER; k++) {
        DoublePair product = exact_product(power, pick(n >= k, m, 1.0));
        power = pick(product.lo == 0, product.hi, 0.0);
    }
    return power;
}

// For x >= 0, and neither NaN.
INLINE Enclosure power_of_magnitude(Doubles x, Doubles y) {
    PIECEWISE;
    PIECE((y == 0) | (x == 1), exactly(1.0));
    PIECE(not_in(is_ordinary(x) & is_finite(y)), exactly(pick((x > 1) == (y > 0), INFINITE, 0.0)));
    PIECE((y == 1) | (y == 2), ordinary_product(x, pick(y == 1, 1.0, x)));
    PIECE(y == -1, ordinary_quotient(SPREAD(1.0), x));
    if (!WIDE && any_lane(is_small_count(y))) { // in 16 bits, many of these are exact
        Doubles power = exact_power(split(x).significand, y);
        PIECE(is_small_count(y) & (power != 0),
              within_limits(exactly(power), split(x).exponent * y));
    }
    OTHERWISE(ordinary_power(x, y));
}

INLINE Words sign_if_odd(Doubles x, Doubles n) { return sign_of(pick(is_odd(n), x, 0.0)); }

// C's special cases: 1^y and x^0 are 1 even for a NaN, and a finite x < 0 needs an integer y. This
// serves pown too.
// Measured share: 9.2% narrow, 3.1% wide.
INLINE Enclosure screen_pow(Doubles x, Doubles y) {
    PIECEWISE;
    PIECE(is_nan(x) | is_nan(y), exactly(pick((x == 1) | (y == 0), 1.0, NOT_A_NUMBER)));
    PIECE((x < 0) & is_finite(x) & not_in(is_integer(y)), not_a_number());
    OTHERWISE(flipped(power_of_magnitude(abs_of(x), y), sign_if_odd(x, y)));
}

// powr is exp(y log x), so 0^0, inf^0, 1^inf and any x < 0 are NaN.
// Measured share: 8.7% narrow, 3.0% wide.
INLINE Enclosure screen_powr(Doubles x, Doubles y) {
    Mask indeterminate = (not_in(is_ordinary(x)) & (y == 0)) | ((x == 1) & not_in(is_finite(y)));
    PIECEWISE;
    PIECE(not_in(x >= 0) | is_nan(y) | indeterminate, not_a_number());
    OTHERWISE(power_of_magnitude(abs_of(x), y));
}

INLINE Enclosure ordinary_root(Doubles x, Doubles n) {
    Doubles integer = nearest_integer(split(x).exponent / n);
    Mask exact = is_power_of_two(x) & (integer * n == split(x).exponent);
    return two_to_the(pick_real(exact, real(integer), divide(binary_log(logarithm_of(x)), real(n))),
                      exact);
}

INLINE Enclosure root_of_magnitude(Doubles x, Doubles n) {
    PIECEWISE;
    PIECE(not_in(is_ordinary(x)), exactly(pick((x > 1) == (n > 0), INFINITE, 0.0)));
    PIECE(n == 1, exactly(x));
    PIECE(n == 2, screen_sqrt(x));
    PIECE(n == -1, ordinary_quotient(SPREAD(1.0), x));
    Enclosure root = ordinary_root(x, n);
    if (!WIDE && any_lane(is_small_count(n))) { // an exact root is short
        // Adding and removing this rounds the root to 9 bits.
        Doubles shift = 0x1p44 * binade_of(root.base);
        Doubles short_root = (root.base + shift) - shift;
        PIECE(is_small_count(n) & (exact_power(short_root, n) == x), exactly(short_root));
    }
    OTHERWISE(root);
}

// Measured share: 3.6% narrow, 3.3% wide.
INLINE Enclosure screen_rootn(Doubles x, Doubles n) {
    PIECEWISE;
    PIECE(is_nan(x) | (n == 0) | ((x < 0) & not_in(is_odd(n))), not_a_number());
    OTHERWISE(flipped(root_of_magnitude(abs_of(x), n), sign_if_odd(x, n)));
}
