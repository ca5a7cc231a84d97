// Random numbers addressed by index: a fresh xorshift64* generator for each input, seeded with
// splitmix64. The constants are those published with the two algorithms (Vigna; Steele, Lea,
// Flood).
#pragma once

#include "generators/range.h"

#define GOLDEN_GAMMA 0x9E3779B97F4A7C15ULL

INLINE u64 splitmix64(u64 x) {
    x += GOLDEN_GAMMA;
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ULL;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBULL;
    return x ^ (x >> 31);
}

// Keys that differ only in their low 32 bits give the same 2^32 inputs in another order, so a
// user's seed is hashed first.
INLINE u64 random_key(u64 seed) { return splitmix64(seed); }

INLINE u64 random_state(u64 key, u64 index) {
    u64 state = splitmix64(key ^ index);
    return state != 0 ? state : GOLDEN_GAMMA; // xorshift never leaves zero
}

INLINE u64 random_next(u64 *state) {
    *state ^= *state >> 12;
    *state ^= *state << 25;
    *state ^= *state >> 27;
    return *state * 0x2545F4914F6CDD1DULL;
}

// An index into the range, each equally likely. `draw` is the state's last number.
INLINE u64 index_from_draw(const IndexedRange *range, u64 draw, u64 *state) {
    while (draw < range->biased_below)
        draw = random_next(state);
    return range_divide(range, &draw);
}

INLINE u64 random_index(const IndexedRange *range, u64 *state) {
    return index_from_draw(range, random_next(state), state);
}
