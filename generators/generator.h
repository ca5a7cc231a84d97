// An input is a pure function of (generator, index), so threads and batches cannot change it.
#pragma once

#include "generators/random.h"

enum { MAX_ARITY = 3 };

typedef struct {
    int arity;
    FormatId arguments[MAX_ARITY];
    FormatId result;
} Signature;

typedef struct {
    u64 bits[MAX_ARITY]; // zero past the arity
} Input;

typedef enum { GENERATE_EXHAUSTIVE, GENERATE_RANDOM, GENERATE_LISTED } GeneratorKind;

typedef struct {
    GeneratorKind kind;
    IndexedRange ranges[MAX_ARITY];
    u64 key;             // of the random stream
    const Input *listed; // in the memory of whoever generates
} Generator;

// The last argument varies fastest.
INLINE Input exhaustive_input(const Generator *generator, Signature signature, u64 index) {
    Input input = {{0, 0, 0}};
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

INLINE Input random_input(const Generator *generator, Signature signature, u64 index) {
    Input input = {{0, 0, 0}};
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

INLINE Input generate_input(const Generator *generator, Signature signature, u64 index) {
    switch (generator->kind) {
    case GENERATE_EXHAUSTIVE: return exhaustive_input(generator, signature, index);
    case GENERATE_RANDOM: return random_input(generator, signature, index);
    default: return generator->listed[index];
    }
}
