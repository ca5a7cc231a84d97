// An enclosure is what a screen returns: the exact value is (base + remainder + d) 2^scale, for
// some d with |d| < radius. This file builds enclosures, and joins the cases of a screen.
//
// - The interval is open, and a radius of zero means d = 0. So radius = |remainder| says only on
//   which side of base the value lies, however close it is. That is enough to round tanh(100).
// - base carries the sign, of a zero too, and |remainder| is at most half an ulp of base.
// - A NaN base is a NaN. An infinite base with radius 0 is that infinity; with radius 1 it is a
//   finite value beyond 2^HUGE_EXPONENT.
// - An infinite radius means "unknown".
// - scale is zero unless WIDE, and for a zero.
#pragma once

#include "device_code/rules/measure.h"
#include "device_code/screens/real.h"

typedef struct {
    Doubles base, remainder; // their sum is the midpoint
    Doubles radius;          // absolute, and never negative
    Doubles scale;           // an integer: it lets a value lie outside a double's range
} Enclosure;

// The usual radius, relative to the value: 128u, or twice the largest error allowed.
#define RELATIVE_RADIUS (WIDE ? 0x1p-77 : 0x1p-46)

// Past 2^HUGE_EXPONENT and below 2^TINY_EXPONENT, only the sign matters to any format.
#define HUGE_EXPONENT ((double)(WIDE ? WIDE_HUGE_EXPONENT : NARROW_HUGE_EXPONENT))
#define TINY_EXPONENT (WIDE ? -1200.0 : -300.0)

// An offset below this fraction of its base keeps only its sign, and so never underflows.
#define NEGLIGIBLE 0x1p-200

// Where f(x) is 1 + c x or x (1 + c x^2) and so on, and x is small, the correction is smaller than
// the usual radius, and rounding could not be decided. So series() takes over below these limits:
// the first for a correction in x, the second for one in x^2.
#define FLAT_LINEAR (WIDE ? 0x1p-70 : 0x1p-40)
#define FLAT_QUADRATIC (WIDE ? 0x1p-35 : 0x1p-20)

// Below this, c x (1 + O(x)) is c x to within u.
#define PROPORTIONAL_BELOW (WIDE ? 0x1p-90 : 0x1p-60)

INLINE Enclosure enclosure(Doubles base, Doubles remainder, Doubles radius) {
    Enclosure result = {base, remainder, radius, SPREAD(0.0)};
    return result;
}

#define exactly(value) enclosure(SPREAD(value), SPREAD(0.0), SPREAD(0.0))

INLINE Enclosure not_a_number(void) { return exactly(NOT_A_NUMBER); }
INLINE Enclosure unknown(void) { return enclosure(SPREAD(1.0), SPREAD(0.0), SPREAD(INFINITE)); }

// A computed value with the usual radius. Its error must be at most 64u.
INLINE Enclosure enclose(Real value) {
    DoublePair sum = WIDE ? ordered_sum(high(value), low(value)) : pair(high(value), low(value));
    return enclosure(sum.hi, sum.lo, RELATIVE_RADIUS * abs_of(high(value)));
}

INLINE Enclosure widened(Enclosure value, Doubles extra_radius) {
    value.radius = value.radius + extra_radius;
    return value;
}

// value 2^exponent, exactly.
INLINE Enclosure scaled(Enclosure value, Doubles exponent) {
    if (WIDE) {
        value.scale = pick(value.base == 0, 0.0, value.scale + exponent);
        return value;
    }
    Doubles power = power_of_two(exponent);
    return enclosure(value.base * power, value.remainder * power, value.radius * power);
}

// Undoes moderate().
INLINE Enclosure restored(Enclosure value, Doubles exponent) {
    return WIDE ? scaled(value, exponent) : value;
}

INLINE Enclosure flipped(Enclosure value, Words sign) {
    value.base = flip(value.base, sign);
    value.remainder = flip(value.remainder, sign);
    return value;
}

INLINE Enclosure huge(void) { return enclosure(SPREAD(INFINITE), SPREAD(0.0), SPREAD(1.0)); }

// Positive, and below 2^(TINY_EXPONENT + 1).
INLINE Enclosure tiny(void) {
    return scaled(enclosure(SPREAD(1.0), SPREAD(0.0), SPREAD(1.0)), SPREAD(TINY_EXPONENT));
}

INLINE Enclosure choose(Mask mask, Enclosure a, Enclosure b) {
    Enclosure result = enclosure(pick(mask, a.base, b.base), pick(mask, a.remainder, b.remainder),
                                 pick(mask, a.radius, b.radius));
    if (WIDE)
        result.scale = pick(mask, a.scale, b.scale);
    return result;
}

// value 2^exponent, or else huge() or tiny() with its sign. For a value between 2^-120 and 2^320
// and any exponent.
INLINE Enclosure within_limits(Enclosure value, Doubles exponent) {
    Doubles total = exponent + exponent_of(value.base);
    Enclosure limit = flipped(choose(total > 0, huge(), tiny()), sign_of(value.base));
    return choose((total > HUGE_EXPONENT) | (total < TINY_EXPONENT - 1), limit,
                  scaled(value, exponent));
}

// Undoes moderate() on a product or quotient.
INLINE Enclosure limited(Enclosure value, Doubles exponent) {
    return WIDE ? within_limits(value, exponent) : value;
}

// A screen is a piecewise definition: the first PIECE whose condition holds gives the answer.
// A piece is computed only if some lane needs it. Other lanes then hold garbage, which must be
// harmless: in particular, never an index out of bounds.
#if LANES == 1
#define PIECEWISE (void)0
#define PIECE(condition, value) \
    do {                        \
        if (condition)          \
            return value;       \
    } while (0)
#define OTHERWISE(value) return value
#else
#define PIECEWISE                    \
    Enclosure answer = exactly(0.0); \
    Mask unanswered = every_lane(true)
#define PIECE(condition, value)                   \
    do {                                          \
        Mask here = (condition) & unanswered;     \
        if (any_lane(here)) {                     \
            Enclosure piece = value;              \
            if (all_lanes(here))                  \
                return piece;                     \
            answer = choose(here, piece, answer); \
            unanswered &= ~here;                  \
            if (!any_lane(unanswered))            \
                return answer;                    \
        }                                         \
    } while (0)
#define OTHERWISE(value) return choose(unanswered, value, answer)
#endif

// Strictly on the side of base that `side`'s sign gives, and within 2^-198 |base| of it.
INLINE Enclosure beside(Doubles base, Doubles side) {
    Doubles offset = (2 * NEGLIGIBLE) * abs_of(base);
    return enclosure(base, flip(offset, sign_of(side)), offset);
}

// base + offset, for an exact base and a smaller offset. The radius is `relative_error` times the
// offset, not the sum, so a tiny offset is still resolved. An offset that underflowed must still
// have its sign.
INLINE Enclosure offset_from(Doubles base, Real offset, double relative_error) {
    PIECEWISE;
    PIECE(abs_of(high(offset)) < NEGLIGIBLE * abs_of(base), beside(base, high(offset)));
    DoublePair sum = ordered_sum(base, high(offset)); // exact
    Doubles radius = relative_error * abs_of(high(offset));
    if (WIDE) {
        // The sum of the low parts is rounded, so the radius grows by four times that rounding.
        // This term is why many wide screens have a measured share near 25%.
        sum = ordered_sum(sum.hi, sum.lo + low(offset));
        radius = fused(abs_of(sum.lo), 0x1p-51, radius);
    }
    OTHERWISE(enclosure(sum.hi, sum.lo, radius));
}

// base + first, where the later terms of the series are below 2^-38 of the first. `first` is a
// product in plain doubles, good to 2^-50. So the error is under 1/32 of the radius.
INLINE Enclosure series(Doubles base, Doubles first) {
    return offset_from(base, real(first), 0x1p-32);
}

// x (1 + first), likewise.
INLINE Enclosure relative_series(Doubles x, Doubles first) {
    Split parts = moderate(x);
    PIECEWISE;
    PIECE(x == 0, exactly(x));
    OTHERWISE(restored(series(parts.significand, parts.significand * first), parts.exponent));
}

// x (1 + cubic x^2 + ...), for |x| < FLAT_QUADRATIC.
INLINE Enclosure odd_series(Doubles x, double cubic) { return relative_series(x, cubic * x * x); }

// 1 + quadratic x^2 + ..., for |x| < FLAT_QUADRATIC.
INLINE Enclosure even_series(Doubles x, double quadratic) {
    return choose(x == 0, exactly(1.0), series(SPREAD(1.0), quadratic * x * x));
}

// x factor, however small x is. For a constant factor the error is 3u: the constant, the product,
// and the series' next term, which the caller must keep below u.
INLINE Enclosure proportional(Doubles x, Real factor) {
    Split parts = moderate(x);
    Enclosure value = restored(enclose(times(factor, parts.significand)), parts.exponent);
    return choose(x == 0, exactly(x), value);
}
