// LANES doubles at once: one on a GPU, where threads are the lanes, and a vector register's worth
// on a CPU. Arithmetic and comparison operators work on both; everything else is here. Every
// operation is one that IEEE 754 defines exactly, so every value of LANES gives the same bits.
//
// Doubles holds the numbers, Words their bits, and Mask the result of a comparison. SPREAD(x) puts
// x in every lane, pick(mask, a, b) is mask ? a : b, and fused(a, b, c) is fma.
#pragma once

#include "generators/portable.h"

#ifndef LANES
#define LANES 1
#endif

#if LANES == 1
typedef double Doubles;
typedef u64 Words;
typedef int Mask;
#define SPREAD(x) ((Doubles)(x))

INLINE Words words_of(Doubles x) { return double_bits(x); }
INLINE Doubles doubles_of(Words x) { return bits_double(x); }
INLINE bool any_lane(Mask mask) { return mask != 0; }
INLINE Mask not_in(Mask mask) { return !mask; }
INLINE Doubles pick_lanes(Mask mask, Doubles a, Doubles b) { return mask ? a : b; }
INLINE Doubles fused_lanes(Doubles a, Doubles b, Doubles c) { return double_fma(a, b, c); }
INLINE Doubles root_of(Doubles x) { return double_sqrt(x); }
INLINE Doubles nearest_integer(Doubles x) { return double_rint(x); }
INLINE Doubles floor_of(Doubles x) { return double_floor(x); }
INLINE Doubles abs_of(Doubles x) { return double_abs(x); }
INLINE Doubles look_up(const double *table, Words index) { return table[index]; }
INLINE u32 mask_bits(Mask mask) { return (u32)mask; }

#else
#include <immintrin.h>
typedef double Doubles __attribute__((vector_size(8 * LANES)));
typedef u64 Words __attribute__((vector_size(8 * LANES)));
typedef i64 Mask __attribute__((vector_size(8 * LANES)));
// Subtracting +0 changes no value, and turns a scalar into a vector.
#define SPREAD(x) ((x) - (Doubles){0})

#if LANES == 4
INLINE u32 mask_bits(Mask mask) { return (u32)_mm256_movemask_pd((__m256d)mask); }
INLINE Doubles pick_lanes(Mask mask, Doubles a, Doubles b) {
    return _mm256_blendv_pd(b, a, (__m256d)mask);
}
INLINE Doubles fused_lanes(Doubles a, Doubles b, Doubles c) { return _mm256_fmadd_pd(a, b, c); }
INLINE Doubles root_of(Doubles x) { return _mm256_sqrt_pd(x); }
INLINE Doubles nearest_integer(Doubles x) { return _mm256_round_pd(x, _MM_FROUND_TO_NEAREST_INT); }
INLINE Doubles floor_of(Doubles x) { return _mm256_round_pd(x, _MM_FROUND_TO_NEG_INF); }
INLINE Doubles look_up(const double *table, Words index) {
    return (Doubles){table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
}
#else
INLINE u32 mask_bits(Mask mask) { return _mm512_movepi64_mask((__m512i)mask); }
INLINE Doubles pick_lanes(Mask mask, Doubles a, Doubles b) {
    return (Doubles)((mask & (Mask)a) | (~mask & (Mask)b));
}
INLINE Doubles fused_lanes(Doubles a, Doubles b, Doubles c) { return _mm512_fmadd_pd(a, b, c); }
INLINE Doubles root_of(Doubles x) { return _mm512_sqrt_pd(x); }
INLINE Doubles nearest_integer(Doubles x) {
    return _mm512_roundscale_pd(x, _MM_FROUND_TO_NEAREST_INT);
}
INLINE Doubles floor_of(Doubles x) { return _mm512_roundscale_pd(x, _MM_FROUND_TO_NEG_INF); }
INLINE Doubles look_up(const double *table, Words index) {
    return _mm512_i64gather_pd((__m512i)index, table, 8);
}
#endif

INLINE Words words_of(Doubles x) { return (Words)x; }
INLINE Doubles doubles_of(Words x) { return (Doubles)x; }
INLINE bool any_lane(Mask mask) { return mask_bits(mask) != 0; }
INLINE Mask not_in(Mask mask) { return ~mask; }
INLINE Doubles abs_of(Doubles x) { return doubles_of(words_of(x) & ~SIGN_BIT); }
#endif

// These take scalars too.
#define pick(mask, a, b) pick_lanes(mask, SPREAD(a), SPREAD(b))
#define fused(a, b, c) fused_lanes(SPREAD(a), SPREAD(b), SPREAD(c))

INLINE bool all_lanes(Mask mask) { return mask_bits(mask) == (1U << LANES) - 1; }
INLINE Mask every_lane(bool condition) { return SPREAD(condition ? 1.0 : 0.0) > 0; }

// A NaN gives the limit, as x86's own instructions do.
#if LANES == 4
INLINE Doubles at_least(Doubles x, double low) { return _mm256_max_pd(x, SPREAD(low)); }
INLINE Doubles at_most(Doubles x, double high) { return _mm256_min_pd(x, SPREAD(high)); }
#else
INLINE Doubles at_least(Doubles x, double low) { return pick(x > low, x, low); }
INLINE Doubles at_most(Doubles x, double high) { return pick(x < high, x, high); }
#endif

#if LANES == 1
INLINE Mask is_nan(Doubles x) { return not_in(abs_of(x) <= INFINITE); }
#else
INLINE Mask is_nan(Doubles x) { return x != x; }
#endif

// sign_of() gives the sign bit alone, and flip() negates x where it is given that bit.
INLINE Mask is_finite(Doubles x) { return abs_of(x) < INFINITE; }
INLINE Words sign_of(Doubles x) { return words_of(x) & SIGN_BIT; }
INLINE Mask has_sign(Doubles x) { return sign_of(x) != 0; }
INLINE Doubles flip(Doubles x, Words sign) { return doubles_of(words_of(x) ^ sign); }
INLINE Doubles signed_like(double magnitude, Doubles x) {
    return flip(SPREAD(magnitude), sign_of(x));
}

// Adding this to |x| < 2^51 rounds x to an integer, which then stands in the low bits of the sum.
#define INTEGER_SHIFT 0x1.8p52
INLINE Doubles small_nearest(Doubles x) { return (x + INTEGER_SHIFT) - INTEGER_SHIFT; }
INLINE Words low_bits_of(Doubles integer) { return words_of(integer + INTEGER_SHIFT); }

// 2^k for an integer -1022 <= k <= 1023.
INLINE Doubles power_of_two(Doubles k) {
    return doubles_of(words_of(k + (INTEGER_SHIFT + 1023)) << 52);
}

// x 2^k for an integer |k| <= 2044.
INLINE Doubles scale_by(Doubles x, Doubles k) {
    Doubles half = small_nearest(0.5 * k);
    return x * power_of_two(half) * power_of_two(k - half);
}

// floor(log2 |x|) for a normal x.
INLINE Doubles exponent_of(Doubles x) {
    return doubles_of((words_of(abs_of(x)) >> 52) | 0x4330000000000000ULL) - (0x1p52 + 1023);
}

// The greatest power of two that is at most |x|, for a normal x.
INLINE Doubles binade_of(Doubles x) { return doubles_of(words_of(x) & EXPONENT_BITS); }
