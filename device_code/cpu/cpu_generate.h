// Draws random inputs (see generators/generator.h) on a CPU. It gives what random_input() and
// boxed_input() do, but takes each step for a whole block at a time, so that the loops vectorise.
#pragma once

#include "device_code/cpu/cpu_columns.h"

// The runs of BOX_RUN inputs that a block may touch.
enum { MOST_DRAWN = CPU_BLOCK + BOX_RUN };

// For a format of that kind: it tells the compiler so.
INLINE Format as_ieee(Format format) {
    format.kind = KIND_IEEE;
    format.is_unsigned = false;
    return format;
}

// An integer below 2^54, less 2^32 `bias`, as a double; exact if that is at most 2^53 in size. Only
// AVX-512 has an instruction for it, so each half is put into the fraction of 2^52.
INLINE double integer_value(u64 integer, double bias) {
    const u64 shift = double_bits(0x1p52);
    return (bits_double(integer >> 32 | shift) - (0x1p52 + bias)) * 0x1p32 +
           (bits_double((integer & 0xffffffff) | shift) - 0x1p52);
}

// As encoding_toward_zero(), without the sign, for a finite value in a format of KIND_IEEE. Adding
// the least normal to a subnormal would round, so that is cut to a whole number of ulps first.
INLINE u64 magnitude_toward_zero(Format format, double value) {
    double size = double_abs(value);
    if (format.bits == 64)
        return double_bits(size);
    const double least = double_power_of_two(format.min_exponent);
    const double to_ulps = double_power_of_two(format.precision - 1 - format.min_exponent);
    i64 subnormal = (i64)(double_bits(double_floor(size * to_ulps) + 0x1p52) & FRACTION_BITS);
    i64 normal = (i64)((double_bits(size) - double_bits(least / 2)) >> (53 - format.precision));
    normal = normal < (i64)format_largest(format) ? normal : (i64)format_largest(format);
    return (u64)(size < least ? subnormal : normal);
}

// As index_in_source(), with no branch. It turns one run's draws into positions.
INLINE void place_by_value(Format format, const Source *source, u64 *restrict states,
                           u64 *restrict draws) {
    const double centre = source->centre, reach = source->reach;
    const IndexedRange range = source->range;
    for (u32 i = 0; i < BOX_RUN; i++) {
        double coarse = integer_value((draws[i] ^ SIGN_BIT) >> 10, 0x1p21) * 0x1p-53;
        double fine = integer_value(random_next(&states[i]) >> 11, 0) * 0x1p-106;
        double value = (centre + reach * coarse) + reach * fine;
        // -0 stands just before +0, so a negative value's offset from +0 is ~magnitude.
        u64 negative = 0 - (double_bits(value) >> 63);
        u64 position =
            line_negative_count(format) + (magnitude_toward_zero(format, value) ^ negative);
        draws[i] = range.first + index_nearest(&range, position);
    }
}

#if LANES == 8
// As multiply_high(), from the four products of halves. No sum here can overflow.
INLINE Words high_product(Words a, u64 b) {
#define HALVES(x, y) ((Words)_mm512_mul_epu32((__m512i)(x), _mm512_set1_epi64((i64)(y))))
    Words middle = HALVES(a >> 32, b) + (HALVES(a, b) >> 32);
    Words other = HALVES(a, b >> 32) + (middle & 0xffffffff);
    return HALVES(a >> 32, b >> 32) + (middle >> 32) + (other >> 32);
}
#endif

// As index_from_draw(). Only in AVX-512 is the division faster than it is for one draw at a time.
INLINE void place_by_encoding(IndexedRange range, u64 *restrict states, u64 *restrict draws) {
    for (u32 at = 0; at < BOX_RUN; at += LANES) {
#if LANES == 8
        Words drawn = words_of(load((const double *)draws, at));
        if (!any_lane(drawn < range.biased_below)) {
            Words index = drawn - high_product(drawn, range.reciprocal) * (range.last_index + 1);
            index -= (Words)(index > range.last_index) & (range.last_index + 1);
            store((double *)draws, at, doubles_of(range.first + index));
            continue;
        }
#endif
        for (u32 i = at; i < at + LANES; i++)
            draws[i] = range.first + index_from_draw(&range, draws[i], &states[i]);
    }
}

INLINE void place_run(Format format, const Source *source, u64 *restrict states,
                      u64 *restrict draws) {
    const IndexedRange range = source->range;
    if (!source->by_value)
        place_by_encoding(range, states, draws);
    else if (format.bits == 64)
        place_by_value(format_of(FORMAT_F64), source, states, draws);
    else if (format.kind == KIND_IEEE)
        place_by_value(as_ieee(format), source, states, draws);
    else
        for (u32 i = 0; i < BOX_RUN; i++)
            draws[i] = range.first + index_in_source(format, source, draws[i], &states[i]);
}

// With the kind or the width a constant, each loop vectorises.
INLINE void store_positions(const Format format, u64 *restrict positions, u64 count,
                            void *restrict packed) {
    for (u64 i = 0; format.kind == KIND_IEEE && i < count; i++)
        positions[i] = encoding_at(as_ieee(format), positions[i]) << storage_shift(format);
    for (u64 i = 0; format.kind == KIND_INTEGER && i < count; i++)
        positions[i] ^= format_sign_bit(format);
    for (u64 i = 0; format.kind != KIND_IEEE && format.kind != KIND_INTEGER && i < count; i++)
        positions[i] = encoding_at(format, positions[i]);
#define STORE_IF(width)                                       \
    for (u64 i = 0; format.bits == (width) && i < count; i++) \
        ((u##width *)packed)[i] = (u##width)positions[i];
    STORE_IF(8) STORE_IF(16) STORE_IF(32) STORE_IF(64)
}

OUT_OF_LINE void draw_block(const Generator *generator, Signature signature, u64 index,
                            CpuBlock *block) {
    const u64 skipped = index % BOX_RUN, first = index - skipped, key = generator->key;
    const u64 count = (skipped + block->count + BOX_RUN - 1) / BOX_RUN * BOX_RUN;
    _Alignas(64) u64 states[MOST_DRAWN];
    _Alignas(64) u64 draws[MOST_DRAWN];
    for (u64 i = 0; i < count; i++)
        states[i] = random_state(key, first + i);
    for (int argument = 0; argument < signature.arity; argument++) {
        const Format format = format_of(signature.arguments[argument]);
        const Source whole = {.range = generator->ranges[argument]};
        for (u64 i = 0; i < count; i++)
            draws[i] = random_next(&states[i]);
        for (u64 at = 0; at < count; at += BOX_RUN)
            place_run(format,
                      generator->kind == GENERATE_BOXED
                          ? &box_at(generator, first + at)->sources[argument]
                          : &whole,
                      states + at, draws + at);
        store_positions(format, draws + skipped, block->count, block->arguments[argument]);
    }
}
