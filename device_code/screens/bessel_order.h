// The Bessel functions of any order n. With m = |n|, f(-m, x) = (-1)^m f(m, x), and
// J(m, -x) = (-1)^m J(m, x). Orders 0 and 1 are in bessel.h, and the others come from one of
//
//     the recurrence    f(k + 1) = (2k / x) f(k) - f(k - 1)
//     the series        J(m) = (x/2)^m / m! sum of t(k),  t(k) = -t(k - 1) (x/2)^2 / (k (m + k))
//
// Both may cancel, so the radius is no constant: it is added up along the way, from twice the error
// of each step. Near a zero, and for J of a large order at an x near m, it grows wide, and MPFR
// judges more inputs. Each lane takes its own number of steps, so its bits depend on no other.
#pragma once

#include "device_code/screens/bessel.h"
#include "device_code/screens/power.h"

#define MOST_ORDER 128.0
#define SERIES_UP_TO 24.0

// Twice the error of one rounding. A double-double operation is good to 2^-98 (real.h); it is
// charged 8 times that, since the low part of a long product grows.
#define TWICE_ROUNDING (WIDE ? 0x1p-94 : 0x1p-52)

// Inlined in a kernel, these screens need more registers than ROCm 5's compiler can spill.
#if ON_GPU
#define LARGE_SCREEN OUT_OF_LINE
#else
#define LARGE_SCREEN INLINE
#endif

// A value that is at most `radius` / 2 from the exact one.
typedef struct {
    Real value;
    Doubles radius;
} Bounded;

// value 2^exponent, for a result within a double's range.
INLINE Bounded bounded(Enclosure value, Doubles exponent) {
    Doubles power = power_of_two(WIDE ? value.scale + exponent : exponent);
    Bounded result = {real_of_pair(pair(value.base * power, value.remainder * power)),
                      value.radius * power};
    return result;
}

INLINE Bounded pick_bounded(Mask mask, Bounded a, Bounded b) {
    Bounded result = {pick_real(mask, a.value, b.value), pick(mask, a.radius, b.radius)};
    return result;
}

// sum 2^exponent. It is unknown unless the radius is small, so that its sign and size are certain.
INLINE Enclosure enclose_bounded(Bounded sum, Doubles exponent) {
    Mask is_known = sum.radius < 0x1p-10 * abs_of(high(sum.value));
    Doubles own = exponent_of(pick(is_known, high(sum.value), 1.0));
    Doubles power = power_of_two(-own);
    Enclosure value = enclose(times_power(sum.value, power));
    value.radius = sum.radius * power;
    return choose(is_known, within_limits(value, exponent + own), unknown());
}

// For 2 <= m <= MOST_ORDER, from the orders 0 and 1 at x. Y overflows at a small x, so with
// x = s 2^e and e <= 0 this works on g(k) = f(k) 2^(e k), which stays below 2^860:
//     g(k + 1) = (2k / s) g(k) - 2^(2e) g(k - 1)
// So that nothing underflows, s is kept below 2^300 and 2^(2e) above 2^-300. Either moves
// g(k + 1) by under 2^-292 (|g(k)| + |g(k - 1)|), which the last term of the radius covers.
INLINE Enclosure by_recurrence(Doubles m, Doubles x, Enclosure order_0, Enclosure order_1) {
    Split parts = split(x);
    Doubles e = at_most(parts.exponent, 0);
    Real step = doubled(reciprocal(real(pick(e < 0, parts.significand, at_most(x, 0x1p300)))));
    Doubles weight = power_of_two(2 * at_least(e, -150));
    Bounded before = bounded(order_0, SPREAD(0.0));
    Bounded now = bounded(order_1, e);
    ROLLED
    for (int i = 1; i < MOST_ORDER && any_lane((double)i < m); i++) {
        double k = i;
        Real ratio = times(step, k);             // 2 roundings
        Real first = multiply(ratio, now.value); // 3, and the difference adds 1 to each part
        Real second = times_power(before.value, weight);
        Doubles rounding =
            TWICE_ROUNDING * fused(5.0, abs_of(high(first)), 2 * abs_of(high(second)));
        Doubles carried = fused(high(ratio), now.radius, weight * before.radius);
        Doubles clamping = 0x1p-290 * (abs_of(high(now.value)) + abs_of(high(before.value)));
        Bounded next = {subtract(first, second), fused(carried, 1 + 0x1p-40, rounding + clamping)};
        before = now;
        now = pick_bounded(k < m, next, now);
    }
    return enclose_bounded(now, -e * m);
}

// For 2 <= m <= MOST_ORDER and 0 < x <= min(m, SERIES_UP_TO). In (x/2)^2, x is kept above 2^-100,
// which moves the sum by far less than one rounding.
INLINE Enclosure by_series(Doubles m, Doubles x) {
    enum { MOST_TERMS = 64 }; // the last is below 2^-137 even for x = 24 and m = 0
    Split parts = split(x);
    Real power = real_number(1.0);     // of the significand, with m roundings
    Real factorial = real_number(1.0); // likewise
    ROLLED
    for (int i = 1; i <= MOST_ORDER && any_lane((double)i <= m); i++) {
        double k = i;
        power = pick_real(k <= m, times(power, parts.significand), power);
        factorial = pick_real(k <= m, times(factorial, k), factorial);
    }
    Real minus_square = negate(square(real(0.5 * at_least(x, 0x1p-100))));
    Real term = real_number(1.0);
    Bounded sum = {term, SPREAD(0.0)};
    Mask going = (x <= SERIES_UP_TO) & (x <= m); // other lanes must not prolong the loop
    ROLLED
    for (int i = 1; i <= MOST_TERMS && any_lane(going); i++) {
        double k = i;
        term = pick_real(going, divide(multiply(term, minus_square), real(k * (m + k))), term);
        // The term has 3k roundings, and the sum adds one to each of its parts.
        Doubles size = abs_of(high(term));
        Doubles rounding = TWICE_ROUNDING * fused(3 * k + 2, size, abs_of(high(sum.value)));
        Bounded next = {add(sum.value, term), sum.radius + rounding};
        sum = pick_bounded(going, next, sum);
        going &= size > TWICE_ROUNDING / 4;
    }
    // The terms alternate and fall by now, so all later ones add up to less than the last. The
    // factor has 2m + 1 roundings, and the product one more.
    Real factor = divide(power, factorial);
    Doubles radius = fused(TWICE_ROUNDING * (2 * m + 3), abs_of(high(sum.value)),
                           fused(2.0, abs_of(high(term)), sum.radius));
    Bounded product = {multiply(factor, sum.value), high(factor) * radius};
    return enclose_bounded(product, (parts.exponent - 1) * m);
}

INLINE Enclosure from_first_orders(Doubles m, Doubles x, Enclosure order_0, Enclosure order_1) {
    PIECEWISE;
    PIECE(m <= 1, choose(m == 0, order_0, order_1));
    PIECE(is_nan(order_0.base) | (x == 0) | (x == INFINITE), order_1);
    OTHERWISE(by_recurrence(m, x, order_0, order_1));
}

INLINE Enclosure first_kind_of_order(Doubles m, Doubles x) {
    PIECEWISE;
    PIECE(m > MOST_ORDER, unknown());
    PIECE((m > 1) & (x > 0) & (x <= m) & (x <= SERIES_UP_TO), by_series(m, x));
    OTHERWISE(from_first_orders(m, x, screen_j0(x), screen_j1(x)));
}

// Measured share: 11.5% narrow, 0.9% wide.
LARGE_SCREEN Enclosure screen_jn(Doubles n, Doubles x) {
    Doubles m = abs_of(n);
    Words sign = sign_of(pick(is_finite(x), x, 0.0)); // the limit at -inf has none
    return flipped(first_kind_of_order(m, abs_of(x)), sign_if_odd(flip(n, sign), m));
}

// Measured share: 11.6% narrow, 1.2% wide.
LARGE_SCREEN Enclosure screen_yn(Doubles n, Doubles x) {
    Doubles m = abs_of(n);
    PIECEWISE;
    PIECE(m > MOST_ORDER, unknown());
    OTHERWISE(flipped(from_first_orders(m, x, screen_y0(x), screen_y1(x)), sign_if_odd(n, m)));
}
