// Number formats. A value travels as its encoding in the low bits of a u64; every value of every
// format is exactly a double.
#pragma once

#include "generators/portable.h"

typedef enum {
    KIND_IEEE,
    KIND_FINITE,         // no infinity; the top magnitude is NaN
    KIND_FINITE_NO_ZERO, // no infinity and no -0, whose encoding is the only NaN
    KIND_INTEGER,        // two's complement
} FormatKind;

// id, name, suffix of function names, kind, bits, precision, least and greatest normal exponent.
// An integer is described as all subnormal, which makes its ulp 1.
#define FORMAT_TABLE(ROW)                                                      \
    ROW(F16, "f16", "f16", KIND_IEEE, 16, 11, -14, 15)                         \
    ROW(BF16, "bf16", "_bf16", KIND_IEEE, 16, 8, -126, 127)                    \
    ROW(F32, "f32", "f", KIND_IEEE, 32, 24, -126, 127)                         \
    ROW(F64, "f64", "", KIND_IEEE, 64, 53, -1022, 1023)                        \
    ROW(E4M3, "e4m3", "_e4m3", KIND_FINITE, 8, 4, -6, 8)                       \
    ROW(E5M2, "e5m2", "_e5m2", KIND_IEEE, 8, 3, -14, 15)                       \
    ROW(E4M3FNUZ, "e4m3fnuz", "_e4m3fnuz", KIND_FINITE_NO_ZERO, 8, 4, -7, 7)   \
    ROW(E5M2FNUZ, "e5m2fnuz", "_e5m2fnuz", KIND_FINITE_NO_ZERO, 8, 3, -15, 15) \
    ROW(I32, "i32", "", KIND_INTEGER, 32, 33, 32, 32)

#define FORMAT_ID(id, ...) FORMAT_##id,
typedef enum { FORMAT_TABLE(FORMAT_ID) FORMAT_COUNT } FormatId;
#undef FORMAT_ID

typedef struct {
    FormatKind kind;
    int bits, precision, min_exponent, max_exponent;
    bool saturates; // it has no infinity, and overflows to its largest value rather than NaN
} Format;

INLINE Format format_of(FormatId id) {
#define FORMAT_CASE(row, name, suffix, kind, bits, precision, min_exponent, max_exponent) \
    if (id == FORMAT_##row) {                                                             \
        Format found = {kind, bits, precision, min_exponent, max_exponent, false};        \
        return found;                                                                     \
    }
    FORMAT_TABLE(FORMAT_CASE)
#undef FORMAT_CASE
    __builtin_unreachable();
}

INLINE u64 format_sign_bit(Format format) { return 1ULL << (format.bits - 1); }
INLINE u64 format_all_bits(Format format) { return ~0ULL >> (64 - format.bits); }
INLINE u64 format_least_normal(Format format) { return 1ULL << (format.precision - 1); }

// A magnitude is an encoding without its sign: the number of steps from zero.
INLINE u64 format_largest(Format format) {
    u64 sign = format_sign_bit(format);
    switch (format.kind) {
    case KIND_IEEE: return sign - format_least_normal(format) - 1;
    case KIND_FINITE: return sign - 2;
    case KIND_FINITE_NO_ZERO: return sign - 1;
    default: return sign;
    }
}

INLINE u64 format_nan(Format format) {
    u64 sign = format_sign_bit(format);
    if (format.kind == KIND_IEEE)
        return sign - format_least_normal(format) / 2;
    return format.kind == KIND_FINITE ? sign - 1 : sign;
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

INLINE double format_value(Format format, u64 bits) {
    if (format.bits == 64)
        return bits_double(bits);
    if (format.kind == KIND_INTEGER)
        return (int)(u32)bits;
    if (format.kind == KIND_IEEE && format.min_exponent == -126)
        return bits_float((u32)bits << (32 - format.bits));
    u64 magnitude = format_magnitude(format, bits);
    int fraction_bits = format.precision - 1;
    u64 wide = (magnitude << (52 - fraction_bits)) + ((u64)(1022 + format.min_exponent) << 52);
    double size = bits_double(wide);
    if (magnitude < format_least_normal(format)) // take away the hidden bit that it lacks
        size = 2 * size - double_power_of_two(format.min_exponent);
    if (!format_is_finite(format, bits))
        size = format_is_nan(format, bits) ? NOT_A_NUMBER : INFINITE;
    return bits_double(double_bits(size) | (u64)format_is_negative(format, bits) << 63);
}

// The encoding of a double that is not NaN, truncated. A finite one stays finite.
INLINE u64 encoding_toward_zero(Format format, double value) {
    if (format.bits == 64)
        return double_bits(value);
    double size = double_abs(value);
    int exponent =
        double_exponent(size) > format.min_exponent ? double_exponent(size) : format.min_exponent;
    u64 magnitude = format_largest(format) + (size == INFINITE && format.kind == KIND_IEEE);
    if (exponent <= format.max_exponent)
        magnitude = ((u64)(exponent - format.min_exponent) << (format.precision - 1)) +
                    (u64)(i64)(size * double_power_of_two(format.precision - 1 - exponent));
    if (size < INFINITE && magnitude > format_largest(format))
        magnitude = format_largest(format);
    return format_encode(format, double_is_negative(value), magnitude);
}

// Element `index` of a packed array of the format.
INLINE u64 format_load(Format format, const void *array, u64 index) {
    switch (format.bits) {
    case 8: return ((const u8 *)array)[index];
    case 16: return ((const u16 *)array)[index];
    case 32: return ((const u32 *)array)[index];
    default: return ((const u64 *)array)[index];
    }
}

INLINE void format_store(Format format, void *array, u64 index, u64 bits) {
    switch (format.bits) {
    case 8: ((u8 *)array)[index] = (u8)bits; break;
    case 16: ((u16 *)array)[index] = (u16)bits; break;
    case 32: ((u32 *)array)[index] = (u32)bits; break;
    default: ((u64 *)array)[index] = bits;
    }
}
