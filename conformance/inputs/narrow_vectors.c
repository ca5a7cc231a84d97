// Each function is that of the same name in narrow.c. Where that one branches, this one goes both
// ways, and a draw advances only the random numbers of the lanes that are `on`.
#include "conformance/inputs/narrow_vectors.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

#define AVX512 __attribute__((target("avx512f,avx512dq")))
#define VECTOR AVX512 INLINE

typedef u64 Words __attribute__((vector_size(8 * ANCHOR_LANES)));
typedef __mmask8 Lanes;
enum { ALL = 0xff };

VECTOR Words all(u64 word) { return (Words){0} + word; }

VECTOR Words either(Lanes lanes, Words first, Words second) {
    return (Words)_mm512_mask_blend_epi64(lanes, (__m512i)second, (__m512i)first);
}

VECTOR Lanes less(Words a, Words b) { return _mm512_cmplt_epu64_mask((__m512i)a, (__m512i)b); }
VECTOR Lanes equal(Words a, u64 b) { return _mm512_cmpeq_epu64_mask((__m512i)a, (__m512i)all(b)); }

VECTOR Words first_states(u64 key, Words indices) {
    Words x = (indices ^ key) + GOLDEN_GAMMA;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9ULL;
    x = (x ^ x >> 27) * 0x94D049BB133111EBULL;
    x ^= x >> 31;
    return either(equal(x, 0), all(GOLDEN_GAMMA), x);
}

VECTOR Words draw(Words *state, Lanes on) {
    Words x = *state ^ *state >> 12;
    x ^= x << 25;
    x ^= x >> 27;
    *state = either(on, x, *state);
    return x * 0x2545F4914F6CDD1DULL;
}

// For limits below 2^32, two products of halves give the high word of the whole one.
VECTOR Words draw_below(Words *state, Lanes on, Words limit) {
    Words x = draw(state, on);
    Words low = (Words)_mm512_mul_epu32((__m512i)x, (__m512i)limit);
    return ((Words)_mm512_mul_epu32((__m512i)(x >> 32), (__m512i)limit) + (low >> 32)) >> 32;
}

VECTOR Lanes one_in(Words *state, Lanes on, u64 odds) {
    return on & less(draw(state, on), all(UINT64_MAX / odds + 1));
}

VECTOR Words with_drawn_sign(Format format, Words magnitude, Words *state, Lanes on) {
    return either(one_in(state, on, 2), magnitude | format_sign_bit(format), magnitude);
}

VECTOR __m512d value_of(Format format, Words bits) {
    return format.bits == 64 ? (__m512d)bits
                             : _mm512_cvtps_pd((__m256)_mm512_cvtepi64_epi32((__m512i)bits));
}

VECTOR Words toward_zero(Format format, __m512d value) {
    return format.bits == 64 ? (Words)value
                             : (Words)_mm512_cvtepu32_epi64((__m256i)_mm512_cvt_roundpd_ps(
                                   value, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC));
}

// The other lanes keep their bits.
VECTOR Words draw_near(Format format, Words bits, Words *state, Lanes on) {
    const u64 widest = (u64)format.precision + 5;
    const u64 sign = format_sign_bit(format);
    const u64 infinity = line_top_magnitude(format);
    Lanes is_any = one_in(state, on, 2);
    Words scale = either(is_any, all(0), all(widest - 9)) +
                  draw_below(state, on, either(is_any, all(widest + 1), all(10)));
    Words distance = (draw(state, on) | SIGN_BIT) >> 1 >> (63 - scale);
    Words position = either(less(bits, all(sign)), bits + infinity + 1, sign + infinity - bits);
    Lanes rises = one_in(state, on, 2);
    Lanes stays = less(either(rises, 2 * infinity + 1 - position, position), distance);
    position = either(rises, position + distance, position - distance);
    return either(
        on & ~stays,
        either(less(all(infinity), position), position - infinity - 1, sign + infinity - position),
        bits);
}

// `least` is signed, and `count` is the number of exponents from it on.
VECTOR Words draw_exponent_within(Format format, Words least, Words count, Words *state, Lanes on) {
    __m512d exponent = _mm512_cvtepi64_pd((__m512i)(least + draw_below(state, on, count)));
    __m512d significand = (__m512d)(double_bits(1) | draw(state, on) >> 12);
    return with_drawn_sign(format, toward_zero(format, _mm512_scalef_pd(significand, exponent)),
                           state, on);
}

// The other lanes keep their bits.
VECTOR Words shortened(Format format, Words bits, Words *state, Lanes on) {
    Words fraction_bits = all((u64)format.precision - 1);
    Words most = fraction_bits >> draw_below(state, on, all(6));
    Words kept = draw_below(state, on, most + 1);
    return either(on, bits & all(~0ULL) << (fraction_bits - kept), bits);
}

VECTOR Words draw_by_size(Format format, Words *state) {
    const u64 least = (u64)(i64)(format.min_exponent - format.precision + 1);
    Words kind = draw(state, ALL) >> 61;
    Lanes is_any = less(kind, all(3));
    Lanes by_exponent = less(kind, all(5));
    Lanes at_limit = equal(kind, 5);
    Words reach = either(equal(kind, 3), all((u64)format.precision + 11), all(8));
    Words bits = draw_exponent_within(
        format, either(is_any, all(least), -reach),
        either(is_any, all((u64)format.max_exponent + 1 - least), 2 * reach + 1), state,
        by_exponent);
    Words which = draw_below(state, at_limit, all(3));
    Words limit =
        either(equal(which, 2), all(format_largest(format)), which << (format.precision - 1));
    Words centre =
        with_drawn_sign(format, either(at_limit, limit, all(encoding_toward_zero(format, 1))),
                        state, (Lanes)~by_exponent);
    Lanes is_short = one_in(state, by_exponent, 3);
    bits = either(by_exponent, shortened(format, bits, state, is_short), centre);
    return draw_near(format, bits, state, one_in(state, is_short, 3) | (Lanes)~by_exponent);
}

// From an input by size. No product is NaN, since a factor is finite and not zero.
VECTOR void input_by_ratio(Format format, int arity, Words *bits, Words *state) {
    Words own = draw_below(state, ALL, all((u64)arity));
    Words reach = either(one_in(state, ALL, 2), all(4), all((u64)format.precision + 11));
    Words factor = draw_exponent_within(format, -reach, 2 * reach + 1, state, ALL);
    factor = shortened(format, factor, state, one_in(state, ALL, 2));
    Words other = own + 1 + draw_below(state, ALL, all((u64)arity - 1));
    Words value = bits[0];
    for (int i = 1; i < arity; i++)
        value = either(equal(other, (u64)i) | equal(other, (u64)i + (u64)arity), bits[i], value);
    Lanes is_unit = one_in(state, ALL, 3);
    factor = either(is_unit,
                    with_drawn_sign(format, all(encoding_toward_zero(format, 1)), state, is_unit),
                    factor);
    value = toward_zero(format, value_of(format, value) * value_of(format, factor));
    value = draw_near(format, value, state, ALL);
    for (int i = 0; i < arity; i++)
        bits[i] = either(equal(own, (u64)i), value, bits[i]);
}

VECTOR void input_by_result(Format format, int arity, const AnchorLanes *anchors, Words *bits,
                            Words *state) {
    Lanes moves_all = one_in(state, ALL, 2);
    for (int i = 0; i < arity; i++)
        bits[i] = draw_near(format, (Words)_mm512_loadu_si512(anchors->bits[i]), state,
                            moves_all | equal((Words)_mm512_loadu_si512(anchors->free), (u64)i));
}

VECTOR void pack_inputs(Format format, int arity, u64 key, u64 first, const AnchorLanes *anchors,
                        u8 *packed) {
    const size_t size = format_size(format);
    for (u64 number = 0; number < INPUTS_PER_ANCHOR; number++) {
        Words offsets = (Words){0, 1, 2, 3, 4, 5, 6, 7} * INPUTS_PER_ANCHOR + number;
        Words state = first_states(key, first + offsets);
        Words bits[MAX_ARITY];
        if (number % 8 < 4)
            input_by_result(format, arity, anchors, bits, &state);
        for (int i = 0; number % 8 >= 4 && i < arity; i++)
            bits[i] = draw_by_size(format, &state);
        if (number % 8 >= 4 && number % 8 < 7)
            input_by_ratio(format, arity, bits, &state);
        for (int i = 0; i < arity; i++)
            for (int lane = 0; lane < ANCHOR_LANES; lane++)
                memcpy(packed + (offsets[lane] * (u64)arity + (u64)i) * size,
                       (const u64[]){bits[i][lane]}, size);
    }
}

AVX512 static void pack_in_format(FormatId format, int arity, u64 key, u64 first,
                                  const AnchorLanes *anchors, u8 *packed) {
    if (format == FORMAT_F32)
        pack_inputs(format_of(FORMAT_F32), arity, key, first, anchors, packed);
    else
        pack_inputs(format_of(FORMAT_F64), arity, key, first, anchors, packed);
}

bool pack_in_vectors(FormatId format, int arity, u64 key, u64 first, const AnchorLanes *anchors,
                     u8 *packed) {
    bool can = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               arity >= 2 && arity <= MAX_ARITY;
    if (can)
        pack_in_format(format, arity, key, first, anchors, packed);
    return can;
}

#else
bool pack_in_vectors(FormatId format, int arity, u64 key, u64 first, const AnchorLanes *anchors,
                     u8 *packed) {
    (void)format, (void)arity, (void)key, (void)first, (void)anchors, (void)packed;
    return false;
}
#endif
