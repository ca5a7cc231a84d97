// What a search knows of one cell: the largest errors found there, and how its climbs have done. A
// cell is a binade, or with two arguments a square of the grid (device_code/rules/statistics.h).
#pragma once

#include "conformance/search/probe.h"
#include "conformance/search/scores.h"

enum { SCALE_COUNT = 8, FINDS_KEPT = 40, STAGE_COUNT = 8 };

// The worst input of one probe.
typedef struct {
    Point point;
    u32 level; // of its error, by error_level()
} Find;

// The best finds that lie a certain distance apart: 1/64 of the cell at the first scale, and a
// sixteenth as much at each next one. So the fine scales hold the very best finds, and the coarse
// ones keep other places from being forgotten.
typedef struct {
    int count;
    Find finds[FINDS_KEPT]; // the largest error first
} ScaleFinds;

typedef struct {
    const SearchPlan *plan;
    IndexedRange box[MAX_ARITY]; // the cell's inputs
    bool has_seeds;              // the plan's seeds in this cell have been probed
    ScaleFinds scales[SCALE_COUNT];
    Scores stages[STAGE_COUNT]; // the best errors of climbs, at the end of each stage
    Scores gathered;            // those of single probes in a climb's window
} CellPool;

void cell_pool_keep(CellPool *cell_pool, const Find *find);

// A find to lay a box around that is 2^-shrinking of the cell's width. NULL if there is none.
const Find *cell_pool_choose(const CellPool *cell_pool, int shrinking, u64 *state);

// Whether each argument differs by at most 2^-shrinking of the box's width.
bool are_near(int arity, const IndexedRange *box, int shrinking, const Point *point,
              const Point *other);
