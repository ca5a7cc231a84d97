// What a screen answers: the exact value is (base + remainder + d) 2^scale.
//
// - |d| < radius, strictly; a radius of zero means d = 0. So radius = |remainder| says that the
// value
//   is on the remainder's side of base, however close.
// - base carries the sign, of a zero too, and |remainder| is at most half an ulp of base.
// - A NaN base is a NaN. An infinite base is exact with radius 0; with radius 1 it is a finite
// value
//   beyond 2^HUGE_EXPONENT.
// - An infinite radius means "unknown".
// - scale is zero unless WIDE, and for a zero.
#pragma once

#include "device_code/rules/measure.h"
#include "device_code/screens/real.h"

typedef struct {
    Doubles base, remainder, radius, scale;
} Enclosure;

// 128u. No error argument in screens/ comes to more than half of it.
#define RELATIVE_RADIUS (WIDE ? 0x1p-77 : 0x1p-46)

// Past 2^HUGE_EXPONENT and below 2^TINY_EXPONENT, only the sign matters to any format.
#define HUGE_EXPONENT ((double)(WIDE ? WIDE_HUGE_EXPONENT : NARROW_HUGE_EXPONENT))
#define TINY_EXPONENT (WIDE ? -1200.0 : -300.0)

// A remainder below this share of its base keeps only its sign, and so never underflows.
#define NEGLIGIBLE 0x1p-200

// Below these, x and x^2 are lost in the relative radius, and a series must take over.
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

INLINE Enclosure enclose(Real value) {
    Pair sum = WIDE ? ordered_sum(high(value), low(value)) : pair(high(value), low(value));
    return enclosure(sum.hi, sum.lo, RELATIVE_RADIUS * size_of(high(value)));
}

INLINE Enclosure widened(Enclosure value, Doubles extra_radius) {
    value.radius = value.radius + extra_radius;
    return value;
}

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

// value 2^exponent, for a value between 2^-120 and 2^320 and any exponent.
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

// A hair's breadth from base, on the side of `side`'s sign.
INLINE Enclosure beside(Doubles base, Doubles side) {
    Doubles hair = (2 * NEGLIGIBLE) * size_of(base);
    return enclosure(base, flip(hair, sign_of(side)), hair);
}

// base + offset, for an exact base and a smaller offset with the given relative error.
// An offset that underflowed must still have its sign.
INLINE Enclosure offset_from(Doubles base, Real offset, double relative_error) {
    PIECEWISE;
    PIECE(size_of(high(offset)) < NEGLIGIBLE * size_of(base), beside(base, high(offset)));
    Pair sum = ordered_sum(base, high(offset));
    Doubles radius = relative_error * size_of(high(offset));
    if (WIDE) {
        sum = ordered_sum(sum.hi, sum.lo + low(offset));
        radius = fused(size_of(sum.lo), 0x1p-51, radius);
    }
    OTHERWISE(enclosure(sum.hi, sum.lo, radius));
}

// base + first, where the rest of the series is below 2^-38 of its first term.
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

// x factor, however small x is.
INLINE Enclosure proportional(Doubles x, Real factor) {
    Split parts = moderate(x);
    Enclosure value = restored(enclose(times(factor, parts.significand)), parts.exponent);
    return choose(x == 0, exactly(x), value);
}
