#include "conformance/search/cell_pool.h"

enum { LEVEL_BITS = 4, COARSEST_BITS = 6 };

bool are_near(int arity, const IndexedRange *box, int shrinking, const Point *point,
              const Point *other) {
    for (int i = 0; i < arity; i++) {
        u64 a = point->positions[i];
        u64 b = other->positions[i];
        if ((a > b ? a - b : b - a) > box[i].last_index >> shrinking)
            return false;
    }
    return true;
}

static bool are_rivals(const CellPool *cell_pool, int level, const Find *find, const Find *other) {
    return are_near(cell_pool->plan->signature.arity, cell_pool->box,
                    COARSEST_BITS + level * LEVEL_BITS, &find->point, &other->point);
}

// It takes the place of its rivals, unless one is as good.
static void keep_at(CellPool *cell_pool, int level, const Find *find) {
    Level *kept = &cell_pool->levels[level];
    int count = 0;
    for (; count < kept->count && kept->finds[count].level >= find->level; count++)
        if (are_rivals(cell_pool, level, find, &kept->finds[count]))
            return;
    Find moving = *find;
    for (int next = count; next < kept->count; next++) {
        Find lower = kept->finds[next];
        if (!are_rivals(cell_pool, level, find, &lower)) {
            kept->finds[count++] = moving;
            moving = lower;
        }
    }
    if (count < FINDS_KEPT)
        kept->finds[count++] = moving;
    kept->count = count;
}

// An error of 1/2 leads only to ties, which all need MPFR.
void cell_pool_keep(CellPool *cell_pool, const Find *find) {
    for (int level = 0; level < LEVEL_COUNT && find->level != error_level(0.5); level++)
        keep_at(cell_pool, level, find);
}

// From the level that suits the box, or as often from a coarser one; and more often a better find.
const Find *cell_pool_choose(const CellPool *cell_pool, int shrinking, u64 *state) {
    int level = shrinking / LEVEL_BITS < LEVEL_COUNT ? shrinking / LEVEL_BITS : LEVEL_COUNT - 1;
    if (draw_fraction(state) < 0.5)
        level = (int)(draw_fraction(state) * level);
    const Level *kept = &cell_pool->levels[level];
    double reach = draw_fraction(state) * kept->count;
    return kept->count > 0 ? &kept->finds[(int)(draw_fraction(state) * reach)] : NULL;
}
