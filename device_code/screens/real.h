// The working precision of the screens. Each is written once over Real, and compiled in two widths.
// "Narrow" serves formats of up to 32 bits, and Real is a double. "Wide" (WIDE is 1) serves
// binary64, and Real is a double-double: the unevaluated sum of two doubles.
//
// Errors are counted in the unit u, which is 2^-53 if narrow and 2^-84 if wide. Each operation on
// Reals, and each constant, is charged a relative error of 1u. For a double that is the rounding
// itself. A double-double operation is good to 2^-98, so there the charge is generous: u is set by
// the polynomials. The error of a double-double sum is relative to its larger operand, so the
// screens let such a sum cancel only where it is exact, or where the absolute error is what counts.
#pragma once

#include "device_code/screens/lanes.h"

#ifndef WIDE
#define WIDE 0
#endif

// The unevaluated sum hi + lo.
typedef struct {
    Doubles hi, lo;
} DoublePair;

INLINE DoublePair pair(Doubles hi, Doubles lo) {
    DoublePair result = {hi, lo};
    return result;
}

// A constant from coefficients.h.
INLINE DoublePair constant_pair(const double *parts) {
    return pair(SPREAD(parts[0]), SPREAD(parts[1]));
}

// a + b and its rounding error (Fast2Sum). Exact if |a| >= |b| or a = 0.
INLINE DoublePair ordered_sum(Doubles a, Doubles b) {
    Doubles sum = a + b;
    return pair(sum, b - (sum - a));
}

// The same for any a and b (2Sum).
INLINE DoublePair exact_sum(Doubles a, Doubles b) {
    Doubles sum = a + b;
    Doubles b_part = sum - a;
    return pair(sum, (a - (sum - b_part)) + (b - b_part));
}

// a b and its rounding error. Exact unless it overflows or underflows.
INLINE DoublePair exact_product(Doubles a, Doubles b) {
    Doubles product = a * b;
    return pair(product, fused(a, b, -product));
}

#if WIDE
// Only sums renormalise. After products lo is a few ulps of hi, which is harmless, and the next
// step need not wait for it.
typedef DoublePair Real;

INLINE Real real(Doubles x) { return pair(x, SPREAD(0.0)); }
INLINE Real real_of_pair(DoublePair x) { return x; }
INLINE Doubles high(Real x) { return x.hi; }
INLINE Doubles low(Real x) { return x.lo; }
INLINE Real sum_of(Doubles a, Doubles b) { return exact_sum(a, b); }
INLINE Real product_of(Doubles a, Doubles b) { return exact_product(a, b); }

INLINE Real add(Real a, Real b) {
    DoublePair sum = exact_sum(a.hi, b.hi);
    return ordered_sum(sum.hi, sum.lo + (a.lo + b.lo));
}

INLINE Real add_lanes(Real a, Doubles b) {
    DoublePair sum = exact_sum(a.hi, b);
    return ordered_sum(sum.hi, sum.lo + a.lo);
}

// For |a| >= |b| or a = 0, with little cancellation.
INLINE Real add_smaller(Real a, Real b) {
    DoublePair sum = ordered_sum(a.hi, b.hi);
    return pair(sum.hi, sum.lo + (a.lo + b.lo));
}

INLINE Real multiply(Real a, Real b) {
    DoublePair product = exact_product(a.hi, b.hi);
    return pair(product.hi, fused(a.hi, b.lo, fused(a.lo, b.hi, product.lo)));
}

INLINE Real multiply_lanes(Real a, Doubles b) {
    DoublePair product = exact_product(a.hi, b);
    return pair(product.hi, fused(a.lo, b, product.lo));
}

// The quotient of the high parts, corrected by (a - quotient b) / b.
INLINE Real divide(Real a, Real b) {
    Doubles inverse = 1 / b.hi;
    Doubles quotient = a.hi * inverse;
    Doubles residual = fused(-quotient, b.hi, a.hi) + fused(-quotient, b.lo, a.lo);
    return pair(quotient, residual * inverse);
}

// The root of the high part, and one Newton step. For a > 0.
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
INLINE DoublePair product_plus(Doubles a, Doubles b, Doubles c, bool c_leads) {
    if (c_leads) {
        Doubles sum = fused(a, b, c);
        return pair(sum, fused(a, b, c - sum));
    }
    DoublePair product = exact_product(a, b);
    DoublePair sum = exact_sum(c, product.hi);
    return pair(sum.hi, sum.lo + product.lo);
}

// Horner's rule. `terms` holds (hi, lo) pairs, constant first. Only the first `head` are large
// enough to need the low parts, which are carried beside the plain sum without renormalising.
// `falling` says that each of those is over twice the sum of all later terms.
INLINE Real polynomial(Real x, const double *terms, i64 count, i64 head, bool falling) {
    Real sum = real(SPREAD(terms[2 * count - 2]));
    UNROLLED
    for (i64 i = count - 2; i >= head; i--)
        sum.hi = fused(sum.hi, x.hi, terms[2 * i]);
    UNROLLED
    for (i64 i = head - 1; i >= 0; i--) {
        DoublePair next = product_plus(sum.hi, x.hi, SPREAD(terms[2 * i]), falling);
        Doubles small = fused(sum.hi, x.lo, terms[2 * i + 1]) + next.lo;
        sum = pair(next.hi, fused(sum.lo, x.hi, small));
    }
    return sum;
}

#else
typedef Doubles Real;

INLINE Real real(Doubles x) { return x; }
INLINE Real real_of_pair(DoublePair x) { return x.hi; }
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

// One of the polynomials that tools/coefficients fits. Its error at an exact x is that of the fit,
// plus the rounding of its terms and of Horner's steps. Summed at 201 points of each interval, and
// in the worse width, that is below:
//     2u  EXP2, ATAN, ERF          5u  SINE, BESSEL_*
//     4u  LOG, ERFC, LGAMMA        6u  STIRLING
// A relative error in x adds itself times the condition number |x p'(x) / p(x)|, at most about:
//     0.01  LOG, STIRLING          0.25  ERF           0.9  LGAMMA
//     0.06  ATAN                   0.33  ERFC          1.4  BESSEL_Y0 (other BESSEL_*: 0.07)
//     0.2   EXP2                   0.5   SINE
// The screens give the figures of BESSEL_I*, BESSEL_GROWTH*, DIGAMMA*, ERFCX_FAR and ERFINV.
#define POLYNOMIAL(name, x) polynomial(x, name##_TERMS, name##_COUNT, name##_HEAD, name##_FALLING)

INLINE Real constant(const double *parts) { return real_of_pair(constant_pair(parts)); }
INLINE Real subtract(Real a, Real b) { return add(a, negate(b)); }
INLINE Real square(Real a) { return multiply(a, a); }
INLINE Real reciprocal(Real a) { return divide(real_number(1.0), a); }

// x = significand 2^exponent.
typedef struct {
    Doubles significand, exponent;
} Split;

// Multiplies a subnormal by 2^k, and gives k, or else 0. Only binary64 has subnormal doubles.
INLINE Doubles make_normal(Doubles *x) {
    if (!WIDE)
        return SPREAD(0.0);
    Mask subnormal = abs_of(*x) < 0x1p-1022;
    *x = *x * pick(subnormal, 0x1p64, 1.0);
    return pick(subnormal, 64.0, 0.0);
}

// 1 <= |significand| < 2, for a finite x other than zero.
INLINE Split split(Doubles x) {
    Doubles shift = make_normal(&x);
    // Replace the exponent field with that of 1.
    Split result = {doubles_of((words_of(x) & ~EXPONENT_BITS) | 0x3ff0000000000000ULL),
                    exponent_of(x) - shift};
    return result;
}

// Takes the exponent out of a binary64 argument, so that a product of a few cannot overflow or
// underflow. Narrow arguments are far enough from a double's limits as they are.
INLINE Split moderate(Doubles x) {
    if (WIDE)
        return split(x);
    Split unchanged = {x, SPREAD(0.0)};
    return unchanged;
}
