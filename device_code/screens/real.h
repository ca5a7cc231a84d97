// The working precision of the screens. Each is written once over Real, and compiled twice: Real is
// a double for formats of up to 32 bits, and with WIDE a double-double, for binary64.
//
// Error arguments count in units u, the relative error of one step: 2^-53, or 2^-84 with WIDE.
// (Double-double operations are good to 2^-98; it is the polynomials that stop at 2^-84.)
// A sum's error is relative to its larger operand.
#pragma once

#include "device_code/screens/lanes.h"

#ifndef WIDE
#define WIDE 0
#endif

// The unevaluated sum hi + lo.
typedef struct {
    Doubles hi, lo;
} Pair;

INLINE Pair pair(Doubles hi, Doubles lo) {
    Pair result = {hi, lo};
    return result;
}

// A constant from coefficients.h.
INLINE Pair constant_pair(const double *parts) { return pair(SPREAD(parts[0]), SPREAD(parts[1])); }

// Exact if |a| >= |b| or a = 0.
INLINE Pair ordered_sum(Doubles a, Doubles b) {
    Doubles sum = a + b;
    return pair(sum, b - (sum - a));
}

INLINE Pair exact_sum(Doubles a, Doubles b) {
    Doubles sum = a + b;
    Doubles b_part = sum - a;
    return pair(sum, (a - (sum - b_part)) + (b - b_part));
}

INLINE Pair exact_product(Doubles a, Doubles b) {
    Doubles product = a * b;
    return pair(product, fused(a, b, -product));
}

#if WIDE
// Only sums renormalise. After products lo is a few ulps of hi, which is harmless, and the next
// step need not wait for it.
typedef Pair Real;

INLINE Real real(Doubles x) { return pair(x, SPREAD(0.0)); }
INLINE Real real_of_pair(Pair x) { return x; }
INLINE Doubles high(Real x) { return x.hi; }
INLINE Doubles low(Real x) { return x.lo; }
INLINE Real sum_of(Doubles a, Doubles b) { return exact_sum(a, b); }
INLINE Real product_of(Doubles a, Doubles b) { return exact_product(a, b); }

INLINE Real add(Real a, Real b) {
    Pair sum = exact_sum(a.hi, b.hi);
    return ordered_sum(sum.hi, sum.lo + (a.lo + b.lo));
}

INLINE Real add_lanes(Real a, Doubles b) {
    Pair sum = exact_sum(a.hi, b);
    return ordered_sum(sum.hi, sum.lo + a.lo);
}

// For |a| >= |b| or a = 0, with little cancellation.
INLINE Real add_smaller(Real a, Real b) {
    Pair sum = ordered_sum(a.hi, b.hi);
    return pair(sum.hi, sum.lo + (a.lo + b.lo));
}

INLINE Real multiply(Real a, Real b) {
    Pair product = exact_product(a.hi, b.hi);
    return pair(product.hi, fused(a.hi, b.lo, fused(a.lo, b.hi, product.lo)));
}

INLINE Real multiply_lanes(Real a, Doubles b) {
    Pair product = exact_product(a.hi, b);
    return pair(product.hi, fused(a.lo, b, product.lo));
}

INLINE Real divide(Real a, Real b) {
    Doubles inverse = 1 / b.hi;
    Doubles quotient = a.hi * inverse;
    Doubles residual = fused(-quotient, b.hi, a.hi) + fused(-quotient, b.lo, a.lo);
    return pair(quotient, residual * inverse);
}

// For a > 0.
INLINE Real square_root(Real a) {
    Doubles root = root_of(a.hi);
    return pair(root, (fused(-root, root, a.hi) + a.lo) / (2 * root));
}

INLINE Real times_power(Real a, Doubles power) { return pair(a.hi * power, a.lo * power); }
INLINE Real flip_real(Real a, Words sign) { return pair(flip(a.hi, sign), flip(a.lo, sign)); }
INLINE Real negate(Real a) { return pair(-a.hi, -a.lo); }
INLINE Real pick_real(Mask mask, Real a, Real b) {
    return pair(pick(mask, a.hi, b.hi), pick(mask, a.lo, b.lo));
}

// a b + c, to 2^-104 of the larger. If `c_leads`, |c| >= 2 |a b|, so that taking the rounded sum
// from c is exact.
INLINE Pair product_plus(Doubles a, Doubles b, Doubles c, bool c_leads) {
    if (c_leads) {
        Doubles sum = fused(a, b, c);
        return pair(sum, fused(a, b, c - sum));
    }
    Pair product = exact_product(a, b);
    Pair sum = exact_sum(c, product.hi);
    return pair(sum.hi, sum.lo + product.lo);
}

// Horner's rule. `terms` holds (hi, lo) pairs, constant first. Only the first `head` are large
// enough to need the low parts, which are carried beside the plain sum without renormalising.
// `falling`: each of those outweighs all later terms twice over.
INLINE Real polynomial(Real x, const double *terms, i64 count, i64 head, bool falling) {
    Real sum = real(SPREAD(terms[2 * count - 2]));
    UNROLLED
    for (i64 i = count - 2; i >= head; i--)
        sum.hi = fused(sum.hi, x.hi, terms[2 * i]);
    UNROLLED
    for (i64 i = head - 1; i >= 0; i--) {
        Pair next = product_plus(sum.hi, x.hi, SPREAD(terms[2 * i]), falling);
        Doubles small = fused(sum.hi, x.lo, terms[2 * i + 1]) + next.lo;
        sum = pair(next.hi, fused(sum.lo, x.hi, small));
    }
    return sum;
}

#else
typedef Doubles Real;

INLINE Real real(Doubles x) { return x; }
INLINE Real real_of_pair(Pair x) { return x.hi; }
INLINE Doubles high(Real x) { return x; }
INLINE Doubles low(Real x) { return (void)x, SPREAD(0.0); }
INLINE Real sum_of(Doubles a, Doubles b) { return a + b; }
INLINE Real product_of(Doubles a, Doubles b) { return a * b; }
INLINE Real add(Real a, Real b) { return a + b; }
INLINE Real add_lanes(Real a, Doubles b) { return a + b; }
INLINE Real add_smaller(Real a, Real b) { return a + b; }
INLINE Real multiply(Real a, Real b) { return a * b; }
INLINE Real multiply_lanes(Real a, Doubles b) { return a * b; }
INLINE Real divide(Real a, Real b) { return a / b; }
INLINE Real square_root(Real a) { return root_of(a); }
INLINE Real times_power(Real a, Doubles power) { return a * power; }
INLINE Real flip_real(Real a, Words sign) { return flip(a, sign); }
INLINE Real negate(Real a) { return -a; }
INLINE Real pick_real(Mask mask, Real a, Real b) { return pick(mask, a, b); }

INLINE Real polynomial(Real x, const double *terms, i64 count, i64 head, bool falling) {
    (void)head, (void)falling;
    Real sum = SPREAD(terms[2 * count - 2]);
    UNROLLED
    for (i64 i = count - 2; i >= 0; i--)
        sum = fused(sum, x, terms[2 * i]);
    return sum;
}
#endif

// With a double, or a scalar, as the second operand.
#define plus(a, b) add_lanes(a, SPREAD(b))
#define times(a, b) multiply_lanes(a, SPREAD(b))
#define doubled(a) times_power(a, SPREAD(2.0))
#define halved(a) times_power(a, SPREAD(0.5))
#define real_number(x) real(SPREAD(x))

// One of the polynomials in coefficients.h, each within 4u of its function, rounding included.
#define POLYNOMIAL(name, x) polynomial(x, name##_TERMS, name##_COUNT, name##_HEAD, name##_FALLING)

INLINE Real constant(const double *parts) { return real_of_pair(constant_pair(parts)); }
INLINE Real subtract(Real a, Real b) { return add(a, negate(b)); }
INLINE Real square(Real a) { return multiply(a, a); }
INLINE Real reciprocal(Real a) { return divide(real_number(1.0), a); }

// x = significand 2^exponent.
typedef struct {
    Doubles significand, exponent;
} Split;

// 1 <= |significand| < 2, for a finite x other than zero. Only binary64 has subnormal doubles.
INLINE Split split(Doubles x) {
    Doubles shift = SPREAD(0.0);
    if (WIDE) {
        Mask subnormal = size_of(x) < 0x1p-1022;
        x = x * pick(subnormal, 0x1p64, 1.0);
        shift = pick(subnormal, 64.0, 0.0);
    }
    Split result = {doubles_of((words_of(x) & ~EXPONENT_BITS) | 0x3ff0000000000000ULL),
                    exponent_of(x) - shift};
    return result;
}

// Keeps products of a few arguments far from a double's limits: narrow formats already are.
INLINE Split moderate(Doubles x) {
    if (WIDE)
        return split(x);
    Split unchanged = {x, SPREAD(0.0)};
    return unchanged;
}
