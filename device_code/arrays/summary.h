// What a check has found so far, and a cheap test for pairs that cannot change that. Neither
// depends on the order of the elements, so any division of the work gives the same answer.
#pragma once

#include "device_code/arrays/check.h"

#define NO_INDEX (~0ULL)

// Indices count in C order. With no error at all, the worst is element 0.
typedef struct {
    u64 mismatches, warnings;
    u64 first, worst, worst_level;
    double least_tolerance;
} ArraySummary;

INLINE ArraySummary empty_summary(void) {
    ArraySummary summary = {0, 0, NO_INDEX, 0, 0, 0};
    return summary;
}

INLINE void merge_summary(ArraySummary *summary, ArraySummary more) {
    summary->mismatches += more.mismatches;
    summary->warnings += more.warnings;
    summary->first = more.first < summary->first ? more.first : summary->first;
    summary->least_tolerance = larger_of(summary->least_tolerance, more.least_tolerance);
    if (more.worst_level > summary->worst_level ||
        (more.worst_level == summary->worst_level && more.worst < summary->worst)) {
        summary->worst_level = more.worst_level;
        summary->worst = more.worst;
    }
}

INLINE void summarise_pair(ArraySummary *summary, CheckForm form, const CheckLimits *limits,
                           Element expected, Element actual, u64 index) {
    Grade grade = grade_pair(form, limits, expected, actual, &summary->least_tolerance);
    ArraySummary one = {grade.mismatch, grade.warning, grade.mismatch ? index : NO_INDEX,
                        index,          grade.rank,    0};
    merge_summary(summary, one);
}

// A pair whose error is below this passes, with no warning, and does not even tie with the worst.
INLINE double dull_error(int kind, const CheckLimits *limits, u64 worst_level) {
    if (kind != CHECK_ALLCLOSE && kind != CHECK_RELATIVE && kind != CHECK_NEAR)
        return 0;
    double limit = kind == CHECK_RELATIVE ? limits->relative : 1;
    double bar = bits_double(worst_level) < limit ? bits_double(worst_level) : limit;
    return bar > 0x1p-1000 ? bar * (1 - 0x1p-50) : 0;
}

// For binary16 and the 8-bit formats. It keeps to 32 bits, which is several times faster than
// format_value(), and makes a NaN of an infinity.
INLINE float narrow_value(Format format, u32 bits) {
    u32 sign = (u32)format_sign_bit(format);
    u32 magnitude = bits & (sign - 1);
    u32 normal = (magnitude << (24 - format.precision)) + ((u32)(126 + format.min_exponent) << 23);
    float least = bits_float((u32)(128 + format.min_exponent - format.precision) << 23);
    u32 size = magnitude < (u32)format_least_normal(format)
                   ? float_bits((float)(int)magnitude * least)
                   : normal;
    bool finite = format.kind == KIND_FINITE_NO_ZERO ? bits != sign
                                                     : magnitude <= (u32)format_largest(format);
    return bits_float((finite ? size : 0x7fc00000U) | (bits & sign) << (32 - format.bits));
}

// A real element as a double. It may be a NaN instead, unless the element is finite and a double.
INLINE double plain_value(ElementType type, u64 bits) {
    if (!is_integer_type(type) && type.format.min_exponent > -126)
        return narrow_value(type.format, (u32)bits);
    Part part = part_of(type, bits);
    return type.format.bits < 64 || part.rest == 0 ? part.nearest : NOT_A_NUMBER;
}

// Whether a real pair can be left out of the summary. It is false of any NaN or infinity. A double
// below a rounded product is below the exact product too, so no division is needed. It has no
// branches, so that loops over it are vectorised.
INLINE bool is_dull(int kind, const CheckLimits *limits, double dull, double least_tolerance,
                    double expected, double actual) {
    double distance = double_abs(actual - expected);
    double size = double_abs(expected);
    bool equal = distance == 0;
    switch (kind) {
    case CHECK_ALLCLOSE:
        return equal | (distance < dull * (limits->absolute + limits->relative * size));
    case CHECK_RELATIVE: {
        double sum = double_abs(actual) + size + 1;
        return equal | ((distance < dull * sum) & (sum < INFINITE));
    }
    case CHECK_NEAR: {
        bool covered = distance <= larger_of(size * least_tolerance, limits->absolute);
        double allowed = larger_of(size * limits->relative, limits->absolute);
        return equal | ((distance < dull * allowed) & covered);
    }
    case CHECK_WHOLE: return size - nearest_whole(size) == 0;
    default: return equal & (double_bits(expected) == double_bits(actual));
    }
}

// The summary with the elements that it names: expected, then actual.
typedef struct {
    ArraySummary summary;
    Element first[2], worst[2];
} ArrayFindings;
