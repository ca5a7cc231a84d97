#include "conformance/search/cell_pool.h"

enum { SCALE_BITS = 4, COARSEST_BITS = 6 };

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

static bool are_neighbours(const CellPool *cell_pool, int scale, const Find *find,
                           const Find *other) {
    return are_near(cell_pool->plan->signature.arity, cell_pool->box,
                    COARSEST_BITS + scale * SCALE_BITS, &find->point, &other->point);
}

// The find takes the place of its neighbours at that scale, unless one of them is as good.
static void keep_at(CellPool *cell_pool, int scale, const Find *find) {
    ScaleFinds *kept = &cell_pool->scales[scale];
    int count = 0;
    for (; count < kept->count && kept->finds[count].level >= find->level; count++)
        if (are_neighbours(cell_pool, scale, find, &kept->finds[count]))
            return;
    Find moving = *find;
    for (int next = count; next < kept->count; next++) {
        Find lower = kept->finds[next];
        if (!are_neighbours(cell_pool, scale, find, &lower)) {
            kept->finds[count++] = moving;
            moving = lower;
        }
    }
    if (count < FINDS_KEPT)
        kept->finds[count++] = moving;
    kept->count = count;
}

// An error of exactly 1/2 ulp is not kept: near it are more ties, and each needs MPFR.
void cell_pool_keep(CellPool *cell_pool, const Find *find) {
    for (int scale = 0; scale < SCALE_COUNT && find->level != error_level(0.5); scale++)
        keep_at(cell_pool, scale, find);
}

// From the scale that suits the box, or as often from a coarser one; and more often a better find.
const Find *cell_pool_choose(const CellPool *cell_pool, int shrinking, u64 *state) {
    int scale = shrinking / SCALE_BITS < SCALE_COUNT ? shrinking / SCALE_BITS : SCALE_COUNT - 1;
    if (draw_fraction(state) < 0.5)
        scale = (int)(draw_fraction(state) * scale);
    const ScaleFinds *kept = &cell_pool->scales[scale];
    double limit = draw_fraction(state) * kept->count;
    return kept->count > 0 ? &kept->finds[(int)(draw_fraction(state) * limit)] : NULL;
}
