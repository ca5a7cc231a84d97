// A block's values as doubles, and its Marks, a vector at a time.
#pragma once

#include "device_code/check/exact_filter.h"
#include "device_code/cpu/cpu_block.h"

typedef struct {
    _Alignas(64) double at[CPU_BLOCK];
} Column;

INLINE Doubles load(const double *column, u64 at) {
    Doubles lanes;
    __builtin_memcpy(&lanes, column + at, sizeof lanes);
    return lanes;
}

INLINE Doubles widened_floats(const float *floats) {
#if LANES == 1
    float one;
    __builtin_memcpy(&one, floats, sizeof one);
    return one;
#elif LANES == 4
    return _mm256_cvtps_pd(_mm_loadu_ps(floats));
#else
    return _mm512_cvtps_pd(_mm256_loadu_ps(floats));
#endif
}

INLINE void store(double *column, u64 at, Doubles lanes) {
    __builtin_memcpy(column + at, &lanes, sizeof lanes);
}

INLINE Enclosure load_enclosure(const Enclosures *values, u64 at) {
    Enclosure value = {load(values->base, at), load(values->remainder, at),
                       load(values->radius, at), WIDE ? load(values->scale, at) : SPREAD(0.0)};
    return value;
}

INLINE void store_enclosure(Enclosures *values, u64 at, Enclosure value) {
    store(values->base, at, value.base);
    store(values->remainder, at, value.remainder);
    store(values->radius, at, value.radius);
    if (WIDE)
        store(values->scale, at, value.scale);
}

enum { MARK_WORDS = CPU_BLOCK / LANES / 8 };
_Static_assert(LANES <= 8, "a byte of Marks has a bit for each lane");
_Static_assert(MARK_WORDS * 8 * LANES == CPU_BLOCK, "a block fills whole words of Marks");

// A bit for each lane of the vector at `at` that is below `count`.
INLINE u32 lanes_present(u32 count, u32 at) {
    return (1U << (count - at < LANES ? count - at : LANES)) - 1;
}

INLINE void clear_marks(Marks *marks) { __builtin_memset(marks, 0, MARK_WORDS * sizeof(u64)); }

// Takes the lowest mark from word `word`, and gives its input's place in the block.
INLINE u32 take_mark(u64 *marks, u32 word) {
    u32 bit = (u32)__builtin_ctzll(*marks);
    *marks &= *marks - 1;
    return (8 * word + bit / 8) * LANES + bit % 8;
}

// Likewise for all the marks of a vector: gives the place of its first lane.
INLINE u32 take_vector(u64 *marks, u32 word) {
    u32 byte = (u32)__builtin_ctzll(*marks) / 8;
    *marks &= ~(0xffULL << 8 * byte);
    return (8 * word + byte) * LANES;
}

// With the format a constant, each loop vectorises.
OUT_OF_LINE void widen(FormatId format, const void *restrict packed, Column *restrict column) {
    switch (format) {
#define WIDEN_CASE(id, ...)                                                               \
    case FORMAT_##id:                                                                     \
        for (u32 i = 0; i < CPU_BLOCK; i++)                                               \
            column->at[i] = format_value(format_of(FORMAT_##id),                          \
                                         format_load(format_of(FORMAT_##id), packed, i)); \
        break;
        FORMAT_TABLE(WIDEN_CASE)
    default: __builtin_unreachable();
    }
}

// The same for results, as the fast filters see them.
INLINE void widen_results(FormatId id, const void *restrict packed, Column *restrict column) {
    if (id != FORMAT_I64 && id != FORMAT_U64)
        widen(id, packed, column);
    for (u32 i = 0; id == FORMAT_I64 && i < CPU_BLOCK; i++)
        column->at[i] = compared_value(format_of(FORMAT_I64), ((const u64 *)packed)[i]);
    for (u32 i = 0; id == FORMAT_U64 && i < CPU_BLOCK; i++)
        column->at[i] = compared_value(format_of(FORMAT_U64), ((const u64 *)packed)[i]);
}
