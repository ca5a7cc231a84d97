// Where a climb begins, and how wide the window is in which it ends.
#pragma once

#include "conformance/search/cell_pool.h"

INLINE int bit_length(u64 number) { return number == 0 ? 0 : 64 - __builtin_clzll(number); }

// Log2 of the window's width in one argument: narrow enough for blends, but wider than a probe.
int window_bits(Signature signature, int argument, u32 probe_size);

// Lays a box of random size around `seed`. If that is NULL, the box is the whole cell, or lies
// around one of the pool's finds, which is then returned.
const Find *lay_scout_box(const CellPool *cell_pool, const Point *seed, u32 probe_size, u64 *state,
                          IndexedRange box[MAX_ARITY]);
