// A climb goes from a wide box to the worst input of one small window, by stages of rising cost.
// After each, it goes on only if it has done better than most of the latest in its cell.
#pragma once

#include "conformance/search/cell_pool.h"

typedef struct {
    CellPool *cell_pool; // NULL: it has ended
    u32 probe_size;      // at most
    int stage;
    int sent, back, misses; // probes of this stage; the last, in a row that found nothing
    IndexedRange box[MAX_ARITY];
    bool swept;
    bool steep, was_steep; // the last find, and the one before, were far above the best until then
    Find origin, best;
    u32 member_count;
    Find members[MAX_PARENTS]; // the best in the window
} Climb;

// `seed` may be NULL.
void climb_start(Climb *climb, CellPool *cell_pool, const Point *seed, u32 probe_size, u64 *state);

bool climb_is_ready(const Climb *climb);

// Aims its next probe, and gives the floor: the rank that a find must outdo.
u32 climb_aim(Climb *climb, Probe *probe);

// `home` is the find's colony. If it is NULL there was none, and find->rank is the floor.
void climb_learn(Climb *climb, CellPool *home, const Find *find, u64 *state);
