#include "conformance/inputs/special_values.h"

#include <stdlib.h>
#include <string.h>

#include "conformance/oracle/reference.h"
#include "support/sort.h"

void values_add(ValueList *values, Value value, int steps) {
    Format format = format_of(values->format);
    Count position = value_position(format, value);
    for (int step = -steps; step <= steps; step++)
        LIST_ADD(values->arena, *values, value_at(format, position + (Count)step));
}

void values_add_both(ValueList *values, Quad size, int steps) {
    if (values->format == FORMAT_I32 && size > INT32_MAX)
        size = INT32_MAX;
    if (values->format == FORMAT_I64 && size >= 0x1p63) // the last is then a step from the first
        size = -0x1p63;
    values_add(values, value_toward_zero(format_of(values->format), size), steps);
    values_add(values, value_toward_zero(format_of(values->format), -size), steps);
}

// Positions on the number line compare as plain integers, which encodings do not.
static u64 position_word(Format format, Value value, bool of_tail) {
    return of_tail ? (u64)value_position(format, value) & tail_mask(format)
                   : position_of(format, head_of(value));
}

static uint64_t word_of_value(const void *value, int word, const void *format) {
    return position_word(format_of(*(const FormatId *)format), *(const Value *)value, word != 0);
}

static uint64_t word_of_input(const void *input, int word, const void *signature) {
    return position_word(format_of(((const Signature *)signature)->arguments[word / 2]),
                         input_value(input, word / 2), word % 2 != 0);
}

// Gives how many are left.
INLINE size_t drop_repeats(void *items, size_t count, size_t size) {
    char *list = items;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || memcmp(list + i * size, list + (kept - 1) * size, size) != 0)
            memmove(list + kept++ * size, list + i * size, size);
    return kept;
}

void values_sort(ValueList *values) {
    values->arena->failed |=
        !sort_by_words(values->items, values->count, sizeof(Value), 1 + is_extended(values->format),
                       word_of_value, &values->format);
    values->count = drop_repeats(values->items, values->count, sizeof(Value));
}

void sort_inputs(Text *inputs, Signature signature) {
    size_t count = inputs->size / sizeof(Input);
    inputs->failed |= !sort_by_words(inputs->bytes, count, sizeof(Input), 2 * signature.arity,
                                     word_of_input, &signature);
    inputs->size = sizeof(Input) * drop_repeats(inputs->bytes, count, sizeof(Input));
}

// Small ones, the ends, and the exponents at which scaling leaves a format.
static void add_integers(ValueList *values) {
    static const int EXPONENTS[] = {24,   53,   64,   127,     149,     254,     277,      1023,
                                    1074, 2046, 2098, 1 << 16, 1 << 24, 1 << 30, INT32_MAX};
    values_add(values, 0, 20);
    for (size_t i = 0; i < COUNT_OF(EXPONENTS); i++)
        values_add_both(values, EXPONENTS[i], 2);
    static const double LONG_SIZES[] = {0x1p32, 0x1p53, 0x1p62, 0x1p63, 0x1p64};
    for (size_t i = 0; values->format != FORMAT_I32 && i < COUNT_OF(LONG_SIZES); i++)
        values_add_both(values, LONG_SIZES[i], 2);
}

static Quad power_of_two(int exponent) { return quad_scale(1, exponent); }

static Quad size_at(Format format, Count magnitude) {
    return quad_of(format, value_encode(format, false, magnitude));
}

static void add_few(ValueList *values, Format format) {
    static const double PLAIN[] = {0, 0.5, 1.5, 2, 3, 0.1, 10, __builtin_inf()};
    for (size_t i = 0; i < COUNT_OF(PLAIN); i++)
        values_add_both(values, PLAIN[i], 0);
    values_add_both(values, 1, 1);
    values_add_both(values, size_at(format, 1), 0);
    values_add_both(values, power_of_two(format.min_exponent), 1);
    values_add_both(values, size_at(format, value_largest(format)), 0);
    values_add_both(values, power_of_two(format.min_exponent / 2), 0);
    values_add_both(values, power_of_two((format.max_exponent + 1) / 2), 0);
    values_add_both(values, power_of_two(precision_of(format)), 0);
    values_add_both(values, power_of_two(-precision_of(format)), 0);
    values_add(values, format_nan(format), 0);
    values_add(values, format_nan(format) | format_sign_bit(format), 0);
    if (format.kind == KIND_IEEE) // a signalling NaN
        values_add(values, value_encode(format, false, value_largest(format) + 2), 0);
}

static void add_some(ValueList *values, Format format) {
    for (int halves = 1; halves <= 26; halves++)
        values_add_both(values, halves / 2.0, halves <= 6);
    for (Count magnitude = 2; magnitude < value_least_normal(format);
         magnitude = magnitude >> 64 == 0 ? magnitude * magnitude + 1 : ~(Count)0)
        values_add_both(values, size_at(format, magnitude), 0);
    const int exponents[] = {
        precision_of(format) - 2, precision_of(format) - 1, precision_of(format),   31, 63,
        format.max_exponent,      format.max_exponent / 2,  format.min_exponent / 2};
    for (size_t i = 0; i < COUNT_OF(exponents); i++)
        values_add_both(values, power_of_two(exponents[i]), 1);
    values_add_both(values, size_at(format, value_largest(format)), 2);
    for (int i = 1; i < 12; i++) {
        values_add_both(values, 1.37 * power_of_two(format.max_exponent * i / 12), 0);
        values_add_both(values, 1.37 * power_of_two(format.min_exponent * i / 12), 0);
        values_add_both(values, 1.37 * power_of_two((i - 6) * precision_of(format) / 8), 0);
    }
}

// Code for these formats often works in doubles, so binary64's limits count too.
int next_binade(Format format, int exponent) {
    enum { NEAR = 8, SAMPLED_ONE_IN = 127 };
    int precision = precision_of(format);
    const int limits[] = {format.min_exponent - precision,
                          format.min_exponent,
                          format.min_exponent + precision,
                          format.min_exponent / 2,
                          -1074,
                          -1022,
                          1024,
                          format.max_exponent / 2,
                          format.max_exponent};
    for (bool taken = false; !taken;) {
        exponent++;
        taken = format.tail_bits == 0 || abs(exponent) <= precision + 2 * NEAR ||
                exponent % SAMPLED_ONE_IN == 0;
        for (size_t i = 0; i < COUNT_OF(limits) && !taken; i++)
            taken = abs(exponent - limits[i]) <= NEAR;
    }
    return exponent;
}

// From 1 to 2, with as many bits as the format can take.
static Quad random_significand(Format format, u64 draw) {
    Quad significand = bits_double(double_bits(1) | draw >> 12);
    return format.tail_bits == 0 ? significand : significand + (Quad)splitmix64(draw) * 0x1p-116;
}

static void add_all(ValueList *values, Format format) {
    FOR_EACH_BINADE (exponent, format) {
        Quad power = power_of_two(exponent);
        values_add_both(values, power, 2);
        values_add_both(values, 1.25 * power, 0);
        values_add_both(values, 1.5 * power, 0);
        values_add_both(values, random_significand(format, splitmix64((u64)(i64)exponent)) * power,
                        0);
    }
    for (int quarters = 1; quarters <= 4 * 200; quarters++)
        values_add_both(values, quarters / 4.0, quarters % 2 == 0);
    // Where a root or a logarithm is exact, and next to 1 at every scale.
    for (int n = 2; n <= 200; n++) {
        values_add_both(values, n * n, 1);
        values_add_both(values, n * n * n, 1);
    }
    Quad power_of_ten = 1;
    for (int n = 1; n <= precision_of(format); n++) {
        power_of_ten = format.tail_bits != 0 ? power_of_ten * 10 : (double)power_of_ten * 10;
        values_add_both(values, power_of_ten, 1);
        values_add_both(values, power_of_ten - 1, 0);
        values_add_both(values, power_of_two(n) - 1, 0);
        values_add_both(values, power_of_two(n) + 0.5, 0);
        values_add_both(values, 1 + power_of_two(-n), 0);
        values_add_both(values, 1 - power_of_two(-n), 0);
    }
}

void add_special_values(ValueList *values, SpecialSet level) {
    Format format = format_of(values->format);
    if (format.kind == KIND_INTEGER) {
        add_integers(values);
        return;
    }
    add_few(values, format);
    if (level >= SPECIAL_SOME)
        add_some(values, format);
    if (level == SPECIAL_ALL)
        add_all(values, format);
}

// M 2^k is near a multiple of pi/2 when M a is near an integer, for a = 2^(k+1) / pi. The record
// holders are the denominators q of a's convergents. The best M of full precision is the least
// multiple of one of the last few that is large enough, or the last plus its greatest that fits.
static void add_for_binade(ValueList *values, mpfr_t fraction, int ulp_exponent) {
    const Count least = value_least_normal(format_of(values->format));
    Count before = 0;
    Count last = 1;
    Count candidates[4] = {0};
    for (int turn = 0;; turn++) {
        candidates[turn % 3] = (least + last - 1) / last * last;
        candidates[3] = before + (2 * least - 1 - before) / last * last;
        mpfr_frac(fraction, fraction, MPFR_RNDN);
        mpfr_ui_div(fraction, 1, fraction, MPFR_RNDN);
        Count term = whole_part(fraction);
        if (term > (2 * least - 1 - before) / last)
            break;
        Count next = term * last + before;
        before = last;
        last = next;
    }
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        values_add_both(values, quad_scale((Quad)candidates[i], ulp_exponent), 0);
        values_add_both(values, quad_scale((Quad)candidates[i], ulp_exponent + 1), 0);
    }
}

void add_near_multiples_of_half_pi(ValueList *values) {
    Format format = format_of(values->format);
    Format finest = format_of(format.tail_bits != 0 ? values->format : FORMAT_F64);
    mpfr_t ratio;
    mpfr_t shifted;
    mpfr_t fraction;
    mpfr_inits2(finest.max_exponent + 377, ratio, shifted, NULL);
    mpfr_init2(fraction, format.tail_bits != 0 ? 320 : 256);
    mpfr_const_pi(ratio, MPFR_RNDN);
    for (int multiple = 1; multiple <= 64; multiple++) { // with pi/4, where octants change
        mpfr_mul_d(fraction, ratio, multiple / 4.0, MPFR_RNDN);
        values_add_both(
            values,
            quad_of(finest, round_to_format(finest, ROUND_NEAREST, fraction, false, true).value),
            2);
    }
    mpfr_ui_div(ratio, 2, ratio, MPFR_RNDN);
    for (int exponent = 0; exponent <= format.max_exponent;
         exponent = next_binade(format, exponent)) {
        int ulp_exponent = exponent - precision_of(format) + 1;
        mpfr_mul_2si(shifted, ratio, ulp_exponent, MPFR_RNDN);
        mpfr_frac(fraction, shifted, MPFR_RNDN);
        add_for_binade(values, fraction, ulp_exponent);
    }
    mpfr_clears(ratio, shifted, fraction, NULL);
}
