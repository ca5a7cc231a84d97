#include "conformance/search/windows.h"

#include <stdlib.h>
#include <string.h>

#include "support/assert.h"

// The first round is a small sample of the box. It sets the threshold so that about one input in 32
// reaches it. The second is a full sample, whose best find is where a window opens.
enum { SETS_THRESHOLD, OPENS };
enum { FIRST_INPUTS = 64, ROUND_INPUTS = 1024, FULL_ROUNDS = 32 }; // of one window
_Static_assert((WINDOW_FINDS & (WINDOW_FINDS - 1)) == 0, "keep() halves it");
_Static_assert(EXCEEDANCE_CAPACITY / ROUND_INPUTS >= MAX_WINDOWS, "all of a round may be listed");

// A window is best opened at about a hundredth of its last width. That is not known, and is far
// less for some functions, so one in four is narrower. It holds at least eight times a round's
// inputs.
void aim_windows(const SearchPlan *plan, Probe *probe, u64 *state) {
    int least = 13 / plan->signature.arity;
    int usual = format_of(plan->signature.arguments[0]).precision / 3;
    u64 draw = random_next(state) >> 32;
    int bits = draw % 4 == 0 ? usual - (int)(draw / 4 % 10) : usual + (int)(draw / 4 % 5);
    u32 count = probe->count / ROUND_INPUTS;
    probe->kind = PROBE_BLEND;
    probe->window_bits = bits > least ? bits : least;
    probe->window_count = count < 1 ? 1 : count < MAX_WINDOWS ? count : MAX_WINDOWS;
    probe->count = probe->window_count * (FIRST_INPUTS + FULL_ROUNDS * ROUND_INPUTS);
}

static void plan_round(Windows *all) {
    u32 count =
        all->round.window_count * (all->number == SETS_THRESHOLD ? FIRST_INPUTS : ROUND_INPUTS);
    all->round.count = count < all->left ? count : all->left;
    all->round.key = splitmix64(all->round.key);
    all->left -= all->round.count;
}

void windows_start(Windows *all, const SearchPlan *plan, const Probe *probe) {
    all->plan = plan;
    all->round = *probe;
    all->number = SETS_THRESHOLD;
    all->tried = 0;
    all->left = probe->count;
    all->threshold = COARSE_STEP;
    memset(all->windows, 0, probe->window_count * sizeof *all->windows);
    plan_round(all);
}

// Positions break ties, byte by byte, so that the finds that are kept do not depend on their order.
static bool outranks(const Find *find, const Find *other) {
    u64 first = __builtin_bswap64(find->point.positions[0]);
    u64 other_first = __builtin_bswap64(other->point.positions[0]);
    bool is_level = find->level == other->level;
    if (is_level & (first == other_first))
        return memcmp(&find->point, &other->point, sizeof find->point) < 0;
    return (find->level > other->level) | (is_level & (first < other_first));
}

// Gives the find's rank, or WINDOW_FINDS if it is too weak or is known. The search does not branch,
// since each turn would be mispredicted half the time.
static u32 keep(Window *window, const Find *find) {
    assert(window->count <= WINDOW_FINDS);
    u32 rank = 0;
    for (u32 step = WINDOW_FINDS; step > 0; step /= 2)
        if (rank + step <= window->count)
            rank += step * outranks(&window->finds[rank + step - 1], find);
    if (rank < window->count && !outranks(find, &window->finds[rank]))
        return WINDOW_FINDS;
    if (rank < WINDOW_FINDS) {
        window->count += window->count < WINDOW_FINDS;
        memmove(&window->finds[rank + 1], &window->finds[rank],
                (window->count - 1 - rank) * sizeof *find);
        window->finds[rank] = *find;
    }
    return rank;
}

static int ascending(const void *first, const void *second) {
    return (*(const u32 *)first > *(const u32 *)second) -
           (*(const u32 *)first < *(const u32 *)second);
}

// To just above the median of the windows' finds of that rank. A poor window then gets few new
// finds, but the list for all stays short.
static void raise_threshold(Windows *all, u32 rank) {
    u32 levels[MAX_WINDOWS];
    u32 count = all->round.window_count;
    assert(count > 0 && count <= MAX_WINDOWS);
    for (u32 i = 0; i < count; i++)
        levels[i] = rank < all->windows[i].count ? all->windows[i].finds[rank].level : NO_LEVEL;
    qsort(levels, count, sizeof *levels, ascending);
    u32 threshold = levels[(count - 1) / 2] + COARSE_STEP;
    all->threshold = threshold > all->threshold ? threshold : all->threshold;
}

// A blend of results that are too large with ones that are too small has no large error. So a
// window keeps to the direction of the find that opened it. A correct result has none.
static bool suits(const Window *window, Direction direction) {
    return direction == window->direction || direction == NEITHER_WAY ||
           window->direction == NEITHER_WAY;
}

void windows_learn(Windows *all, const Generator *generator, const Exceedance *list, u32 count) {
    Signature signature = all->plan->signature;
    u32 share = window_share(&all->round);
    for (const Exceedance *found = list; found < list + count; found++) {
        Window *window = &all->windows[found->offset / share];
        if ((all->number > OPENS && !suits(window, found->direction)) ||
            (window->count == WINDOW_FINDS && found->level < window->finds[WINDOW_FINDS - 1].level))
            continue;
        Input input = listed_input(generator, signature, found->offset);
        Find find = {.level = found->level};
        for (int i = 0; i < signature.arity && i < MAX_ARITY; i++)
            find.point.positions[i] = position_of(format_of(signature.arguments[i]), input.bits[i]);
        if (keep(window, &find) == 0 && all->number == OPENS)
            window->direction = found->direction;
    }
    if (all->number != OPENS)
        raise_threshold(all, (all->number > OPENS ? WINDOW_FINDS : FIRST_INPUTS / 32) - 1);
    for (u32 i = 0; i < all->round.window_count && all->number <= OPENS; i++)
        all->windows[i].count = all->number == OPENS && all->windows[i].count > 0;
    all->tried += all->round.count;
    all->number++;
    plan_round(all);
}
