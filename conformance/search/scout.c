#include "conformance/search/scout.h"

#include <string.h>

#include "conformance/search/probe.h"

#define WHOLE_CELL_SHARE 0.2
#define CROSSING_SHARE 0.25 // of boxes, which may reach into other cells
#define ALIKE_SHARE 0.6     // of boxes, which shrink alike in all arguments
#define HOLDING_SHARE 0.15  // of the others' arguments, whose own part of the error then stays

enum { WINDOWS_LOG2 = 8, HELD = 63 };

int window_bits(Signature signature, int argument, u32 probe_size) {
    Format format = format_of(signature.arguments[argument]);
    int linear = format.precision / 2 - 5;
    int least = (bit_length(probe_size) + 4) / signature.arity;
    return format.kind == KIND_INTEGER ? 0 : linear > least ? linear : least;
}

// By how many bits each side is narrower than the cell's; gives the least. Most boxes hold many
// windows, since the window of a find has little more to give.
static int draw_shrinking(const CellPool *cell_pool, bool of_any_size, u32 probe_size, u64 *state,
                          int shrinking[MAX_ARITY]) {
    Signature signature = cell_pool->plan->signature;
    bool alike = signature.arity == 1 || draw_fraction(state) < ALIKE_SHARE;
    double depth = draw_fraction(state);
    int least = HELD;
    for (int i = 0; i < signature.arity && i < MAX_ARITY; i++) {
        int narrowest = window_bits(signature, i, probe_size) + WINDOWS_LOG2 / signature.arity;
        int room = bit_length(cell_pool->box[i].last_index) - (of_any_size ? 0 : narrowest);
        int bits = 1 + (int)((alike ? depth : draw_fraction(state)) * (room > 0 ? room : 0));
        bool held = bits > HELD || (!alike && draw_fraction(state) < HOLDING_SHARE);
        shrinking[i] = held ? HELD : bits;
        least = shrinking[i] < least ? shrinking[i] : least;
    }
    return least;
}

const Find *lay_scout_box(const CellPool *cell_pool, const Point *seed, u32 probe_size, u64 *state,
                          IndexedRange box[MAX_ARITY]) {
    int shrinking[MAX_ARITY] = {0};
    bool of_any_size = draw_fraction(state) < (seed != NULL ? 0.5 : 0.06);
    int least = draw_shrinking(cell_pool, of_any_size, probe_size, state, shrinking);
    const Find *origin = seed == NULL && draw_fraction(state) >= WHOLE_CELL_SHARE
                             ? cell_pool_choose(cell_pool, least, state)
                             : NULL;
    const Point *centre = origin != NULL ? &origin->point : seed;
    bool crosses = draw_fraction(state) < CROSSING_SHARE;
    memcpy(box, cell_pool->box, sizeof cell_pool->box);
    for (int i = 0; centre != NULL && i < cell_pool->plan->signature.arity && i < MAX_ARITY; i++) {
        u64 width = cell_pool->box[i].last_index >> shrinking[i];
        width <<= crosses && shrinking[i] < 3 && width < 1ULL << 60 ? 2 : 0;
        box[i] = range_around(crosses ? &cell_pool->plan->ranges[i] : &cell_pool->box[i],
                              centre->positions[i], width, state);
    }
    return origin;
}
