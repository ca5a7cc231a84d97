// The inputs around eight anchors at once, in AVX-512, for the usual case: all arguments are of
// binary32, or all of binary64, and none has a range. narrow.c defines them, and this gives the
// same bits several times faster.
#pragma once

#include "generators/generator.h"

enum { INPUTS_PER_ANCHOR = 1 << 5, ANCHOR_LANES = 8 };

typedef struct {
    u64 bits[MAX_ARITY][ANCHOR_LANES]; // no NaN
    u64 free[ANCHOR_LANES];            // the argument that was solved for
} AnchorLanes;

// `first` is the index of the first anchor's first input, which goes to packed[0]. False, with
// nothing written, if this processor cannot.
bool pack_in_vectors(FormatId format, int arity, u64 key, u64 first, const AnchorLanes *anchors,
                     u8 *packed);
