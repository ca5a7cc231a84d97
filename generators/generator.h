// An input is a pure function of (generator, index), so threads and batches cannot change it.
#pragma once

#include "generators/random.h"

enum { MAX_ARITY = 4 };
#define ARGUMENT_LETTERS "xyzw"

typedef struct {
    int arity;
    FormatId arguments[MAX_ARITY];
    FormatId result;
} Signature;

// The arguments' encodings, and zeros past the arity. From MAX_ARITY on come their tails, which
// are zero too unless a format is extended.
typedef struct {
    u64 bits[2 * MAX_ARITY];
} Input;

INLINE bool has_extended_argument(Signature signature) {
    bool found = false;
    for (int i = 0; i < MAX_ARITY; i++)
        found |= i < signature.arity && is_extended(signature.arguments[i]);
    return found;
}

INLINE bool has_extended(Signature signature) {
    return has_extended_argument(signature) || is_extended(signature.result);
}

// The checker has two widths, and one of them serves both the arguments and the result.
INLINE bool checks_in_binary64(Signature signature) {
    bool found = signature.result == FORMAT_F64;
    for (int i = 0; i < signature.arity; i++)
        found |= signature.arguments[i] == FORMAT_F64;
    return found;
}

// Where one argument is drawn from: each encoding alike, or by value, uniformly over the reals
// within `reach` of `centre`.
typedef struct {
    IndexedRange range;
    bool by_value;
    int scale; // for an extended format, those two are in units of 2^scale
    double centre, reach;
} Source;

typedef struct {
    Source sources[MAX_ARITY];
} Box;

// Runs of BOX_RUN indices take the boxes in turn, so that a warp or a vector stays in one.
enum { BOX_COUNT = 256, BOX_RUN = 32 };

typedef enum {
    GENERATE_EXHAUSTIVE,
    GENERATE_RANDOM,
    GENERATE_BOXED,
    GENERATE_LISTED
} GeneratorKind;

typedef struct {
    GeneratorKind kind;
    bool whole_second; // the second argument is rounded to an integer, ties away from zero
    IndexedRange ranges[MAX_ARITY];
    u64 key; // of the random stream
    // In the memory of whoever generates.
    const Input *listed;
    const Box *boxes; // BOX_COUNT of them
    const u8 *packed; // in place of `listed`: each input's arguments, one after another
} Generator;

INLINE u64 packed_input_size(Signature signature) {
    u64 size = 0;
    for (int i = 0; i < signature.arity; i++)
        size += format_size(format_of(signature.arguments[i]));
    return size;
}

INLINE Input listed_input(const Generator *generator, Signature signature, u64 index) {
    if (generator->packed == 0)
        return generator->listed[index];
    Input input = {{0}};
    const u8 *at = generator->packed + index * packed_input_size(signature);
    UNROLLED
    for (int i = 0; i < MAX_ARITY; i++) {
        if (i >= signature.arity)
            continue;
        Format format = format_of(signature.arguments[i]);
        for (int shift = 0; shift < format.bits; shift += 8)
            input.bits[i] |= (u64)*at++ << shift;
        input.bits[i] >>= storage_shift(format);
    }
    return input;
}

// The last argument varies fastest.
INLINE Input exhaustive_input(const Generator *generator, Signature signature, u64 index) {
    Input input = {{0}};
    UNROLLED
    for (int i = MAX_ARITY - 1; i >= 0; i--) {
        if (i >= signature.arity)
            continue;
        const IndexedRange *range = &generator->ranges[i];
        u64 digit = i == 0 ? index : range_divide(range, &index);
        input.bits[i] = range_encoding(format_of(signature.arguments[i]), range, digit);
    }
    return input;
}

// Inputs in which only the last argument changes, by a step of 1 or -1 in its encoding, and keeps
// its sign. A step of 0: they are not like that.
typedef struct {
    Input first;
    u64 step;
} Progression;

// Nearly every stretch of a sweep is one, and so needs no division. For a count of at least 1.
INLINE Progression progression_at(const Generator *generator, Signature signature, u64 index,
                                  u64 stride, u32 count) {
    Progression found = {{{0}}, 0};
    if (generator->kind != GENERATE_EXHAUSTIVE || stride != 1 || signature.arity < 1)
        return found;
    int last = signature.arity - 1;
    Format format = format_of(signature.arguments[last]);
    found.first = exhaustive_input(generator, signature, index);
    Input end = exhaustive_input(generator, signature, index + count - 1);
    u64 from = found.first.bits[last];
    u64 to = end.bits[last];
    u64 step = to >= from ? 1 : ~0ULL;
    bool even = to == from + step * (count - 1) &&
                position_of(format, to) - position_of(format, from) == count - 1 &&
                !format_is_negative(format, from ^ to) &&
                format_is_nan(format, from) == format_is_nan(format, to);
    for (int i = 0; i < MAX_ARITY; i++)
        even = even && (i == last || found.first.bits[i] == end.bits[i]);
    found.step = even ? step : 0;
    return found;
}

INLINE Input random_input(const Generator *generator, Signature signature, u64 index) {
    Input input = {{0}};
    u64 state = random_state(generator->key, index);
    UNROLLED
    for (int i = 0; i < MAX_ARITY; i++) {
        if (i >= signature.arity)
            continue;
        const IndexedRange *range = &generator->ranges[i];
        input.bits[i] =
            range_encoding(format_of(signature.arguments[i]), range, random_index(range, &state));
    }
    return input;
}

// `draw` is the state's last number. A second one fills in the low bits near zero.
INLINE double value_in_source(const Source *source, u64 draw, u64 *state) {
    double coarse = (double)((i64)draw >> 10) * 0x1p-53;
    double fine = (double)(i64)(random_next(state) >> 11) * 0x1p-106;
    return (source->centre + source->reach * coarse) + source->reach * fine;
}

INLINE u64 index_nearest(const IndexedRange *range, u64 position) {
    u64 index = position > range->first ? position - range->first : 0;
    return index < range->last_index ? index : range->last_index;
}

INLINE u64 index_in_source(Format format, const Source *source, u64 draw, u64 *state) {
    if (!source->by_value)
        return index_from_draw(&source->range, draw, state);
    u64 bits = encoding_toward_zero(format, value_in_source(source, draw, state));
    return index_nearest(&source->range, position_of(format, bits));
}

INLINE u64 draw_from(Format format, const Source *source, u64 *state) {
    return range_encoding(format, &source->range,
                          index_in_source(format, source, random_next(state), state));
}

INLINE const Box *box_at(const Generator *generator, u64 index) {
    return &generator->boxes[index / BOX_RUN % BOX_COUNT];
}

INLINE Input boxed_input(const Box *box, u64 key, Signature signature, u64 index) {
    Input input = {{0}};
    u64 state = random_state(key, index);
    UNROLLED
    for (int i = 0; i < MAX_ARITY; i++)
        if (i < signature.arity)
            input.bits[i] = draw_from(format_of(signature.arguments[i]), &box->sources[i], &state);
    return input;
}

INLINE u64 rounded_to_whole(Format format, u64 bits) {
    double size = double_abs(format_value(format, bits));
    if (!(size < 0x1p52) || format.kind == KIND_INTEGER)
        return bits;
    double whole = (double)(i64)size;
    return format_encode(format, format_is_negative(format, bits),
                         encoding_toward_zero(format, whole + (size - whole >= 0.5)));
}

#if WITH_EXTENDED
Input extended_input(const Generator *generator, Signature signature, u64 index); // extended.c
#endif

INLINE Input generate_input(const Generator *generator, Signature signature, u64 index) {
#if WITH_EXTENDED
    if (has_extended_argument(signature))
        return extended_input(generator, signature, index);
#endif
    Input input;
    switch (generator->kind) {
    case GENERATE_EXHAUSTIVE: return exhaustive_input(generator, signature, index);
    case GENERATE_RANDOM: input = random_input(generator, signature, index); break;
    case GENERATE_BOXED:
        input = boxed_input(box_at(generator, index), generator->key, signature, index);
        break;
    default: return listed_input(generator, signature, index);
    }
    if (signature.arity > 1 && generator->whole_second)
        input.bits[1] = rounded_to_whole(format_of(signature.arguments[1]), input.bits[1]);
    return input;
}
