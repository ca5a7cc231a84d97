// Number formats. A value travels as its encoding in the low bits of a u64. Every value is exactly
// a double, but for integers of 64 bits.
#pragma once

#include "generators/portable.h"

typedef enum {
    KIND_IEEE,
    KIND_FINITE,         // no infinity; the top magnitude is NaN
    KIND_FINITE_NO_ZERO, // no infinity and no -0, whose encoding is the only NaN
    KIND_ALL_FINITE,     // no infinity and no NaN. A byte with a spare bit set counts as a NaN.
    KIND_EXPONENT,       // powers of two: no sign, no zero, no infinity; the top encoding is NaN
    KIND_INTEGER,        // two's complement, or unsigned
} FormatKind;

// long double is x87's format, or binary128. The rows of these two extended formats describe only
// the head of a value: see extended.h. No screen or GPU meets them, so those leave their code out.
#ifdef __aarch64__
#define LONG_DOUBLE_TAIL 64
#else
#define LONG_DOUBLE_TAIL 15
#endif
#if ON_GPU || defined(CPU_SCREEN)
#define WITH_EXTENDED 0
#else
#define WITH_EXTENDED 1
#endif

// id, name, suffix of function names, kind, bits in memory, bits of the encoding, whether one of
// those is a sign, precision, least and greatest normal exponent, bits of the tail. An integer is
// described as all subnormal, or with one binade more, which makes its ulp 1. Every operation
// exists in the formats before E8M0.
#define FORMAT_TABLE(ROW)                                                                          \
    ROW(F16, "f16", "f16", KIND_IEEE, 16, 16, true, 11, -14, 15, 0)                                \
    ROW(BF16, "bf16", "_bf16", KIND_IEEE, 16, 16, true, 8, -126, 127, 0)                           \
    ROW(F32, "f32", "f", KIND_IEEE, 32, 32, true, 24, -126, 127, 0)                                \
    ROW(F64, "f64", "", KIND_IEEE, 64, 64, true, 53, -1022, 1023, 0)                               \
    ROW(E4M3, "e4m3", "_e4m3", KIND_FINITE, 8, 8, true, 4, -6, 8, 0)                               \
    ROW(E5M2, "e5m2", "_e5m2", KIND_IEEE, 8, 8, true, 3, -14, 15, 0)                               \
    ROW(E4M3FNUZ, "e4m3fnuz", "_e4m3fnuz", KIND_FINITE_NO_ZERO, 8, 8, true, 4, -7, 7, 0)           \
    ROW(E5M2FNUZ, "e5m2fnuz", "_e5m2fnuz", KIND_FINITE_NO_ZERO, 8, 8, true, 3, -15, 15, 0)         \
    ROW(TF32, "tf32", "_tf32", KIND_IEEE, 32, 19, true, 11, -126, 127, 0)                          \
    ROW(E2M1, "e2m1", "_e2m1", KIND_ALL_FINITE, 8, 4, true, 2, 0, 2, 0)                            \
    ROW(E2M3, "e2m3", "_e2m3", KIND_ALL_FINITE, 8, 6, true, 4, 0, 2, 0)                            \
    ROW(E3M2, "e3m2", "_e3m2", KIND_ALL_FINITE, 8, 6, true, 3, -2, 4, 0)                           \
    ROW(LONG_DOUBLE, "ldouble", "l", KIND_IEEE, 64, 64, true, 49, -16382, 16383, LONG_DOUBLE_TAIL) \
    ROW(F128, "f128", "f128", KIND_IEEE, 64, 64, true, 49, -16382, 16383, 64)                      \
    ROW(E8M0, "e8m0", "", KIND_EXPONENT, 8, 8, false, 1, -127, 127, 0)                             \
    ROW(I32, "i32", "", KIND_INTEGER, 32, 32, true, 33, 32, 32, 0)                                 \
    ROW(I64, "i64", "", KIND_INTEGER, 64, 64, true, 64, 63, 63, 0)                                 \
    ROW(U32, "u32", "", KIND_INTEGER, 32, 32, false, 33, 32, 32, 0)                                \
    ROW(U64, "u64", "", KIND_INTEGER, 64, 64, false, 64, 63, 63, 0)

#define FORMAT_ID(id, ...) FORMAT_##id,
typedef enum { FORMAT_TABLE(FORMAT_ID) FORMAT_COUNT } FormatId;
#undef FORMAT_ID

typedef struct {
    FormatKind kind;
    int bits, precision, min_exponent, max_exponent;
    u8 tail_bits;  // of an extended format, beyond its head
    u8 spare_bits; // of `bits`, which the encoding does not need
    bool is_unsigned;
    // How a result is rounded to it. A rule may set these.
    bool saturates; // it overflows to its largest value, rather than to infinity or NaN
    bool ties_away; // to nearest, a tie goes away from zero rather than to even
} Format;

#define FORMAT_FIELDS(kind, bits, width, has_sign, ...) \
    {kind, bits, __VA_ARGS__, (bits) - (width), !(has_sign), (kind) == KIND_ALL_FINITE, false}

// A GPU's formats are all constants. On a CPU many are not, and a table keeps that code small. A
// kernel that gives a bit for each format that it uses compiles in two thirds of the time.
#ifndef USED_FORMATS
#define USED_FORMATS (~0U)
#endif
INLINE Format format_of(FormatId id) {
#if ON_GPU
#define FORMAT_CASE(row, name, suffix, ...)                              \
    if ((USED_FORMATS >> FORMAT_##row & 1) != 0 && id == FORMAT_##row) { \
        Format found = FORMAT_FIELDS(__VA_ARGS__);                       \
        return found;                                                    \
    }
    FORMAT_TABLE(FORMAT_CASE)
    END_KERNEL_WITH_ERROR();
    __builtin_unreachable();
#else
#define FORMAT_CASE(row, name, suffix, ...) FORMAT_FIELDS(__VA_ARGS__),
    static const Format ALL[] = {FORMAT_TABLE(FORMAT_CASE)};
    return ALL[id];
#endif
#undef FORMAT_CASE
}

INLINE bool is_integer_format(FormatId id) { return id >= FORMAT_I32; }

INLINE bool is_extended(FormatId id) { return id == FORMAT_LONG_DOUBLE || id == FORMAT_F128; }

// The bytes of a value in memory.
INLINE u32 format_size(Format format) {
    return WITH_EXTENDED && format.tail_bits != 0 ? 16 : (u32)format.bits / 8;
}

INLINE int format_width(Format format) { return format.bits - format.spare_bits; }

// 0 if it has no sign.
INLINE u64 format_sign_bit(Format format) {
    return (u64)!format.is_unsigned << (format_width(format) - 1);
}
INLINE u64 format_all_bits(Format format) { return ~0ULL >> (64 - format_width(format)); }
INLINE u64 format_least_normal(Format format) { return 1ULL << (format.precision - 1); }

// A magnitude is an encoding without its sign: the number of steps from zero, or from e8m0's least
// value. A signed integer has its largest only when it is negative.
INLINE u64 format_largest(Format format) {
    u64 sign = format_sign_bit(format);
    switch (format.kind) {
    case KIND_IEEE: return sign - format_least_normal(format) - 1;
    case KIND_FINITE: return sign - 2;
    case KIND_FINITE_NO_ZERO:
    case KIND_ALL_FINITE: return sign - 1;
    case KIND_EXPONENT: return format_all_bits(format) - 1;
    default: return format.is_unsigned ? format_all_bits(format) : sign;
    }
}

INLINE u64 format_largest_with_sign(Format format, bool negative) {
    if (format.kind != KIND_INTEGER)
        return format_largest(format);
    return format.is_unsigned && negative
               ? 0
               : format_largest(format) - (!format.is_unsigned && !negative);
}

// The magnitude of a significand, in ulps, in the binade 2^exponent: the least normal one for a
// subnormal. Its leading bit, and any carry from rounding, add to the exponent field.
INLINE u64 magnitude_of(Format format, int exponent, u64 significand) {
    return ((u64)(exponent - format.min_exponent) << (format.precision - 1)) + significand -
           (format.kind == KIND_EXPONENT && significand != 0);
}

// For an integer, what a NaN is converted to.
INLINE u64 format_nan(Format format) {
    u64 sign = format_sign_bit(format);
    switch (format.kind) {
    case KIND_IEEE: return sign - format_least_normal(format) / 2;
    case KIND_FINITE_NO_ZERO: return sign;
    case KIND_ALL_FINITE: return 2 * sign;
    case KIND_INTEGER: return 0;
    default: return format_largest(format) + 1;
    }
}

INLINE bool format_is_negative(Format format, u64 bits) {
    return (bits & format_sign_bit(format)) != 0;
}

INLINE u64 format_magnitude(Format format, u64 bits) {
    if (format.kind == KIND_INTEGER && format_is_negative(format, bits))
        return (0 - bits) & format_all_bits(format);
    return bits & (format_sign_bit(format) - 1);
}

INLINE bool format_is_nan(Format format, u64 bits) {
    if (format.kind == KIND_FINITE_NO_ZERO)
        return bits == format_sign_bit(format);
    if (format.kind == KIND_ALL_FINITE)
        return bits > format_all_bits(format);
    return format_magnitude(format, bits) > format_largest(format) + (format.kind == KIND_IEEE);
}

INLINE bool format_is_infinite(Format format, u64 bits) {
    return format.kind == KIND_IEEE && format_magnitude(format, bits) == format_largest(format) + 1;
}

INLINE bool format_is_finite(Format format, u64 bits) {
    return !format_is_nan(format, bits) && !format_is_infinite(format, bits);
}

// The magnitude after the largest is infinity, or NaN in a format that has none.
INLINE u64 format_encode(Format format, bool negative, u64 magnitude) {
    if (format.kind == KIND_INTEGER)
        return (negative ? 0 - magnitude : magnitude) & format_all_bits(format);
    if (format.kind != KIND_IEEE && magnitude > format_largest(format))
        return format_nan(format);
    if (format.kind == KIND_FINITE_NO_ZERO && magnitude == 0)
        return 0;
    return negative ? format_sign_bit(format) | magnitude : magnitude;
}

// The upper half of a 64-bit integer, with its weight.
INLINE double upper_half_value(Format format, u64 bits) {
    return 0x1p32 * (format.is_unsigned ? (double)(u32)(bits >> 32) : (double)(int)(bits >> 32));
}

// Beyond the normal doubles it stops at the largest double, or at the least one. So it is zero,
// finite or infinite just where the head is.
INLINE double head_value(u64 head) {
    u64 magnitude = head & ~SIGN_BIT;
    const u64 rebias = (u64)(16383 - 1023) << 48, infinity = 0x7fffULL << 48;
    u64 size = magnitude >= infinity                   ? magnitude << 4 | EXPONENT_BITS
               : magnitude >= rebias + (2047ULL << 48) ? EXPONENT_BITS - 1
               : magnitude >= rebias + (1ULL << 48)    ? (magnitude - rebias) << 4
                                                       : magnitude != 0;
    return bits_double((size & ~SIGN_BIT) | (head & SIGN_BIT));
}

// For a double that is not NaN.
INLINE u64 head_toward_zero(double value) {
    int shift = double_abs(value) < 0x1p-1022 ? 64 : 0; // makes a subnormal normal
    u64 size = double_bits(double_scale(double_abs(value), shift));
    u64 magnitude = size == 0               ? 0
                    : size == EXPONENT_BITS ? 0x7fffULL << 48
                                            : (size >> 4) + ((u64)(16383 - 1023 - shift) << 48);
    return magnitude | (double_bits(value) & SIGN_BIT);
}

// Of a 64-bit integer it is the nearest double: see format_rest().
INLINE double format_value(Format format, u64 bits) {
    if (format.kind == KIND_INTEGER && format.bits == 64)
        return upper_half_value(format, bits) + (double)(u32)bits;
    if (format.kind == KIND_INTEGER)
        return format.is_unsigned ? (double)(u32)bits : (double)(int)(u32)bits;
    if (format.bits == 64)
        return WITH_EXTENDED && format.tail_bits != 0 ? head_value(bits) : bits_double(bits);
    if (format.kind == KIND_IEEE && format.min_exponent == -126)
        return bits_float((u32)bits << (32 - format_width(format)));
    u64 magnitude = format_magnitude(format, bits) + (format.kind == KIND_EXPONENT);
    int fraction_bits = format.precision - 1;
    u64 wide = (magnitude << (52 - fraction_bits)) + ((u64)(1022 + format.min_exponent) << 52);
    double size = bits_double(wide);
    if (magnitude < format_least_normal(format)) // take away the hidden bit that it lacks
        size = 2 * size - double_power_of_two(format.min_exponent);
    if (!format_is_finite(format, bits))
        size = format_is_nan(format, bits) ? NOT_A_NUMBER : INFINITE;
    return bits_double(double_bits(size) | (u64)format_is_negative(format, bits) << 63);
}

// The value less format_value(), exactly: the rounding error of a sum of two halves (Fast2Sum).
INLINE double format_rest(Format format, u64 bits) {
    if (format.kind != KIND_INTEGER || format.bits != 64)
        return 0;
    return (upper_half_value(format, bits) - format_value(format, bits)) + (double)(u32)bits;
}

// The encoding of a double that is not NaN, truncated. A finite one stays finite, and without a
// sign a negative one gives the least value. Beyond a signed integer's range it is the least too.
INLINE u64 encoding_toward_zero(Format format, double value) {
    double size = double_abs(value);
    if (format.is_unsigned && value <= 0)
        return 0;
    if (format.kind == KIND_INTEGER)
        return format_encode(format, value < 0,
                             size < (double)format_largest(format) ? (u64)size
                                                                   : format_largest(format));
    if (format.bits == 64)
        return WITH_EXTENDED && format.tail_bits != 0 ? head_toward_zero(value)
                                                      : double_bits(value);
    int exponent =
        double_exponent(size) > format.min_exponent ? double_exponent(size) : format.min_exponent;
    u64 magnitude = format_largest(format) + (size == INFINITE && format.kind == KIND_IEEE);
    if (exponent <= format.max_exponent)
        magnitude =
            magnitude_of(format, exponent,
                         (u64)(i64)(size * double_power_of_two(format.precision - 1 - exponent)));
    if (size < INFINITE && magnitude > format_largest(format))
        magnitude = format_largest(format);
    return format_encode(format, double_is_negative(value), magnitude);
}

// In memory a tf32 is a float, whose 13 low bits are ignored, as tensor cores ignore them. Every
// other encoding lies in the low bits.
INLINE int storage_shift(Format format) { return format.bits == 32 ? format.spare_bits : 0; }
INLINE u64 stored_bits(Format format, u64 bits) { return bits << storage_shift(format); }

// The greatest number that format_load() can give, which need not be an encoding.
INLINE u64 format_most_stored(Format format) {
    return ~0ULL >> (64 - format.bits + storage_shift(format));
}

// Element `index` of a packed array of a format that is not extended.
INLINE u64 format_load(Format format, const void *array, u64 index) {
    switch (format.bits) {
    case 8: return ((const u8 *)array)[index];
    case 16: return ((const u16 *)array)[index];
    case 32: return ((const u32 *)array)[index] >> storage_shift(format);
    default: return ((const u64 *)array)[index];
    }
}

INLINE void format_store(Format format, void *array, u64 index, u64 bits) {
    switch (format.bits) {
    case 8: ((u8 *)array)[index] = (u8)bits; break;
    case 16: ((u16 *)array)[index] = (u16)bits; break;
    case 32: ((u32 *)array)[index] = (u32)stored_bits(format, bits); break;
    default: ((u64 *)array)[index] = bits;
    }
}
