// What is known of one cell: its best finds, and how its climbs have fared.
#pragma once

#include "conformance/search/probe.h"
#include "conformance/search/scores.h"

enum { LEVEL_COUNT = 8, FINDS_KEPT = 40, STAGE_COUNT = 8 };

typedef struct {
    Point point;
    u32 level;
} Find;

// Its finds lie apart, at each level by a sixteenth as much as at the last. So the fine levels hold
// the very best, and the coarse ones keep other places in the running.
typedef struct {
    int count;
    Find finds[FINDS_KEPT]; // the best first
} Level;

typedef struct {
    const SearchPlan *plan;
    IndexedRange box[MAX_ARITY];
    bool has_seeds; // they have been probed
    Level levels[LEVEL_COUNT];
    Scores stages[STAGE_COUNT]; // of climbs, at the end of each
    Scores gathered;            // of single probes in a climb's window
} CellPool;

void cell_pool_keep(CellPool *cell_pool, const Find *find);

// A find to lay a box around that is 2^-shrinking of the cell's width. NULL if there is none.
const Find *cell_pool_choose(const CellPool *cell_pool, int shrinking, u64 *state);

// Whether each argument differs by at most 2^-shrinking of the box's width.
bool are_near(int arity, const IndexedRange *box, int shrinking, const Point *point,
              const Point *other);
