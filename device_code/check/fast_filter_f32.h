// A shorter way than the sieve's, for binary32 results rounded to nearest. The value is rounded
// once for all providers, so that a correct result costs two comparisons. What it leaves goes to
// the sieve. It is for one lane: a GPU thread.
#pragma once

#include "device_code/check/filter_limits.h"
#include "device_code/screens/lanes.h"

#define FLOAT_SIGN 0x80000000U
#define FLOAT_FRACTION 0x007fffffU

// As Limits, for one cell.
typedef struct {
    float correct_below, wrong_below;
    u32 steps;
} F32Limits;

// Errors are estimated in floats, to within 5 parts in 2^24. A ceiling of 0 gives NaN.
INLINE float f32_limit(double limit, double cap, u32 ceiling) {
    limit = limit < cap ? limit : cap;
    return (float)((limit < below_ceiling(ceiling) ? limit : below_ceiling(ceiling)) *
                   (1 - 0x1p-21));
}

INLINE F32Limits f32_limits_from(Limits limits, u32 ceiling) {
    F32Limits found = {f32_limit(limits.correct_below, 0.5, ceiling),
                       f32_limit(limits.wrong_below, 0x1p21, ceiling), (u32)limits.steps};
    return found;
}

// The value's size is (units + offset + rest scale +- radius scale) ulps, with scale = 1 / ulp.
typedef struct {
    u32 nearest; // the correct result, if `most` is under 1/2
    float most;  // that its error can be; negative if it has none
    u32 units;
    double offset, rest, radius, scale;
} RoundedEnclosure;

// The ulp is that of the enclosure's lower end, so no error comes out too small. Rounding can lift
// that end onto a power of two. That hides 2^-28 ulp at most, and a limit is 0 or above 2^-20.
INLINE RoundedEnclosure round_enclosure(Interval value) {
    const u32 least_normal = (u32)(double_bits(0x1p-126) >> 32);
    u32 sign = (u32)(sign_of(value.base) >> 32);
    double size = size_of(value.base);
    RoundedEnclosure rounded = {sign | 0x7f800000U, -1, 0, 0, 0, 0, 0};
    if (!(size < 0x1p128)) {
        rounded.nearest = is_nan(size) ? (u32)format_nan(format_of(FORMAT_F32)) : rounded.nearest;
        rounded.most = is_nan(size) || value.radius <= 0x1p-26 * size ? -1 : 1;
        return rounded;
    }
    rounded.rest = flip(value.remainder, sign_of(value.base));
    rounded.radius = value.radius;
    u32 low_end = (u32)(double_bits((size - value.radius) + rounded.rest) >> 32);
    u32 binade = low_end & 0x7ff00000U;
    binade = binade > least_normal ? binade : least_normal;
    rounded.scale = bits_double((u64)(((2046U + 23) << 20) - binade) << 32);
    double shifted = double_fma(size, rounded.scale, INTEGER_SHIFT);
    rounded.units = (u32)double_bits(shifted);
    rounded.offset = double_fma(size, rounded.scale, INTEGER_SHIFT - shifted);
    rounded.nearest = sign + (binade - least_normal) * 8 + rounded.units;
    double off = double_fma(rounded.rest, rounded.scale, rounded.offset);
    rounded.most = (float)double_fma(rounded.radius, rounded.scale, size_of(off));
    if ((int)low_end < 0 || rounded.nearest == (u32)poison_of(format_of(FORMAT_F32), false))
        rounded.most = 1; // the sign is unknown; or a right answer may not have been written
    return rounded;
}

// A NaN in `got` must be format_nan().
INLINE bool f32_is_correct(const RoundedEnclosure *rounded, u32 got, F32Limits limits) {
    return (got == rounded->nearest) & (rounded->most < limits.correct_below);
}

// What it takes to measure a misrounded result in the value's binade, or the one below. Every edge
// of the histogram is a multiple of 1/4, so the middle of the quarter ulp that holds the value can
// stand for it.
typedef struct {
    u32 lowest, count; // of the encodings that may be taken
    u32 to_units;      // adding this to one gives a float: 2^23 + its ulps into the value's binade
    float nearest;     // likewise
    float off;         // the value less that
    float middle;      // and the middle of its quarter
    float radius;
} ErrorWindow;

// Under a bound of 1 ulp a result must be faithful, which one in the binade below is not.
INLINE bool allows_binade_below(Tolerance safe) { return safe.ulp > 1; }

// The top binade, which has the poison and borders on overflow, is left to the sieve.
INLINE ErrorWindow error_window(const RoundedEnclosure *rounded, bool with_binade_below) {
    const u32 binade = FLOAT_FRACTION + 1;
    double quarter = (rounded->offset + INTEGER_SHIFT / 4) - INTEGER_SHIFT / 4;
    double past = double_fma(rounded->rest, rounded->scale, rounded->offset - quarter);
    ErrorWindow window;
    window.middle = (float)(quarter + signed_like(0.125, past));
    window.off = (float)(quarter + past);
    window.radius = rounded->most - float_abs(window.off);
    u32 is_under = float_bits(window.middle) >> 31;
    u32 first = (rounded->nearest - is_under) & ~FLOAT_FRACTION;
    u32 below = with_binade_below && (first & ~FLOAT_SIGN) > binade ? binade : 0;
    bool placed = size_of(past) >= rounded->radius * rounded->scale;
    bool moderate = (first & ~FLOAT_SIGN) < float_bits(0x1p127F);
    bool certain = placed & moderate & (past != 0) & (rounded->most < 0.5F) &
                   (rounded->units - is_under < 2 * binade);
    window.lowest = first - below;
    window.count = certain ? below + binade + 1 : 0;
    window.to_units = float_bits(0x1p23F) - first;
    window.nearest = bits_float(rounded->nearest + window.to_units);
    return window;
}

// Sets *error to a number in the same bucket as the result's error.
INLINE bool f32_is_misrounded(const RoundedEnclosure *rounded, const ErrorWindow *window, u32 got,
                              F32Limits limits, float *error) {
    float gap = bits_float(got + window->to_units) - window->nearest;
    u32 steps = got > rounded->nearest ? got - rounded->nearest : rounded->nearest - got;
    *error = float_abs(gap - window->middle);
    float most = float_abs(gap - window->off) + window->radius;
    return (got - window->lowest < window->count) & (steps - 1 < limits.steps) &
           (most < limits.wrong_below);
}

// As half_octave_of(), for such a number: it is never on an edge.
INLINE u32 f32_half_octave(float error) {
    return (float_bits(error) >> 22) - (float_bits(0.5F) >> 22);
}
