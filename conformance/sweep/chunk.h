// A piece of a run: some of the inputs of one step. The rows of pieces can be joined.
#pragma once

#include <jansson.h>

#include "support/count.h"

typedef struct {
    int step;
    Count first, end; // indices of the plan; it may end past the last
    double seconds;   // if not 0, the piece is cut short after about so long
    // For a search with a time: how long the whole piece lasts, and rows to start from, or NULL.
    double search_seconds;
    const json_t *found;
    bool estimates; // whether to warn if the step will be slow
} Chunk;

#define WHOLE_STEP(number) ((Chunk){.step = (number), .end = MOST_INPUTS})

// How far a piece got.
typedef struct {
    Count end;        // all before this is done
    bool provisional; // more than that was counted, so its rows may be shown but not kept
} Reach;
