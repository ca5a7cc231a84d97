// The basic operations. Their results are often exact or exact ties, so these screens keep the
// whole value: a rounded part and its exact residual, with no radius where nothing is lost.
#pragma once

#include "device_code/screens/enclosure.h"

// An exact zero sum is -0 if both terms are, or, when rounding down, if either is negative.
INLINE Enclosure zero_sum(Doubles x, Doubles y, Rounding rounding) {
    return exactly(
        doubles_of(rounding == ROUND_DOWN ? sign_of(x) | sign_of(y) : sign_of(x) & sign_of(y)));
}

INLINE Enclosure exact_pair(DoublePair value) { return enclosure(value.hi, value.lo, SPREAD(0.0)); }

// Exact. Scaling down keeps a binary64 sum from overflowing, and loses nothing for terms within
// 2^200 of each other.
INLINE Enclosure close_sum(Doubles x, Doubles y) {
    if (!WIDE)
        return exact_pair(exact_sum(x, y));
    Doubles shift = pick(abs_of(x) > 0x1p1000, 100.0, 0.0);
    return scaled(exact_pair(exact_sum(x * power_of_two(-shift), y * power_of_two(-shift))), shift);
}

INLINE Enclosure sum_in_mode(Doubles x, Doubles y, Rounding rounding) {
    Mask swap = abs_of(y) > abs_of(x);
    Doubles larger = pick(swap, y, x);
    Doubles smaller = pick(swap, x, y);
    PIECEWISE;
    PIECE(not_in(is_finite(x) & is_finite(y)), exactly(x + y));
    PIECE(x == -y, zero_sum(x, y, rounding));
    PIECE((smaller != 0) & (abs_of(smaller) < NEGLIGIBLE * abs_of(larger)),
          beside(larger, smaller));
    OTHERWISE(close_sum(larger, smaller));
}

INLINE Enclosure difference_in_mode(Doubles x, Doubles y, Rounding rounding) {
    return sum_in_mode(x, -y, rounding);
}

INLINE Enclosure screen_fdim(Doubles x, Doubles y) {
    PIECEWISE;
    PIECE(x <= y, exactly(0.0));
    OTHERWISE(sum_in_mode(x, -y, ROUND_NEAREST));
}

INLINE Mask is_ordinary(Doubles x) { return is_finite(x) & (x != 0); }

// Exact. "Ordinary" means finite and not zero.
INLINE Enclosure ordinary_product(Doubles x, Doubles y) {
    Split a = moderate(x);
    Split b = moderate(y);
    return limited(exact_pair(exact_product(a.significand, b.significand)),
                   a.exponent + b.exponent);
}

INLINE Enclosure screen_mul(Doubles x, Doubles y) {
    PIECEWISE;
    PIECE(is_ordinary(x) & is_ordinary(y), ordinary_product(x, y));
    OTHERWISE(exactly(x * y));
}

// head + correction, where the correction is within 2^-51 of itself: an eighth of the radius.
INLINE Enclosure corrected(Doubles head, Doubles correction) {
    DoublePair sum = ordered_sum(head, correction);
    return enclosure(sum.hi, sum.lo, 0x1p-48 * abs_of(correction));
}

// a / b = q + (a - q b) / b, for the rounded quotient q. The fma is exact, so the correction is
// rounded once, and is zero if q is exact.
INLINE Enclosure moderate_quotient(Doubles a, Doubles b) {
    Doubles quotient = a / b;
    return corrected(quotient, fused(-quotient, b, a) / b);
}

INLINE Enclosure ordinary_quotient(Doubles x, Doubles y) {
    Split a = moderate(x);
    Split b = moderate(y);
    return limited(moderate_quotient(a.significand, b.significand), a.exponent - b.exponent);
}

// Measured share: 3.2% narrow, 3.2% wide.
INLINE Enclosure screen_div(Doubles x, Doubles y) {
    PIECEWISE;
    PIECE(is_ordinary(x) & is_ordinary(y), ordinary_quotient(x, y));
    OTHERWISE(exactly(x / y));
}

// Measured share: 3.1% narrow, 3.2% wide.
INLINE Enclosure screen_recip(Doubles x) { return screen_div(SPREAD(1.0), x); }

// In units of the product's exponent, x y + z is the sum of three doubles, which exact sums
// rearrange. Only `lo` is rounded, by a quarter of the radius at most. A z more than 2^301 below
// the product is replaced by 2^-300 with its sign, and that joins the radius. A product more than
// 2^300 below z gives only a side.
// Measured share: 25.0% wide.
INLINE Enclosure ordinary_fma(Doubles x, Doubles y, Doubles z, Rounding rounding) {
    Split a = split(x);
    Split b = split(y);
    Split c = split(z);
    Doubles exponent = a.exponent + b.exponent;
    Doubles gap = c.exponent - exponent;
    Mask slight = gap < -301;
    Doubles addend = pick(slight, signed_like(0x1p-300, z),
                          c.significand * power_of_two(at_most(at_least(gap, -301), 300)));
    DoublePair product = exact_product(a.significand, b.significand);
    DoublePair top = exact_sum(product.hi, addend);
    DoublePair middle = exact_sum(top.lo, product.lo);
    DoublePair sum = exact_sum(top.hi, middle.hi);
    Doubles lo = sum.lo + middle.lo;
    Doubles radius = pick(middle.lo == 0, 0.0, 0x1p-51 * (abs_of(sum.lo) + abs_of(middle.lo))) +
                     pick(slight, 0x1p-300, 0.0);
    sum = exact_sum(sum.hi, lo);
    PIECEWISE;
    PIECE(gap > 300, restored(beside(moderate(z).significand, product.hi), moderate(z).exponent));
    PIECE(sum.hi == 0, zero_sum(product.hi, z, rounding));
    Enclosure value = enclosure(sum.hi, sum.lo, radius);
    OTHERWISE(WIDE ? limited(value, exponent) : scaled(value, exponent));
}

INLINE Enclosure fma_in_mode(Doubles x, Doubles y, Doubles z, Rounding rounding) {
    Mask has_product = is_ordinary(x) & is_ordinary(y);
    PIECEWISE;
    PIECE(has_product & is_ordinary(z), ordinary_fma(x, y, z, rounding));
    PIECE(has_product, choose(z == 0, ordinary_product(x, y), exactly(z)));
    OTHERWISE(sum_in_mode(x * y, z, rounding));
}

INLINE Enclosure screen_ldexp(Doubles x, Doubles n) {
    Split parts = split(x);
    return choose(is_ordinary(x), within_limits(exactly(parts.significand), parts.exponent + n),
                  exactly(x));
}
