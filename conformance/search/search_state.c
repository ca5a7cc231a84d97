#include "conformance/search/search_state.h"

#include <stdlib.h>
#include <string.h>

#include "conformance/search/cells.h"

#define OPENING_SHARE 0.04
#define EXPLORING_SHARE 0.125
#define SEEDED_SHARE 0.125 // of climbs

static int descending(const void *first, const void *second) {
    return (*(const u64 *)first < *(const u64 *)second) -
           (*(const u64 *)first > *(const u64 *)second);
}

// Ties are broken at random, since in a good library most cells have the same error.
void hunter_survey(Hunter *hunter, const Result *result) {
    hunter->ranked_count = 0;
    for (u32 cell = 0; cell < CELL_COUNT; cell++)
        if (result->cells[cell].ceiling > ceiling_of(NO_RANK))
            hunter->ranking[hunter->ranked_count++] =
                (u64)result->cells[cell].ceiling << 32 |
                ((u32)random_next(&hunter->state) / CELL_COUNT * CELL_COUNT + cell);
    qsort(hunter->ranking, hunter->ranked_count, sizeof(u64), descending);
}

// Places fall into groups of 1, 2, 4 and so on. At first each group is nearly as likely as the one
// before it, and in the end half as likely. Only its place counts, so the hugest error of one cell
// leaves the others their share.
static u32 choose_cell(Hunter *hunter, double progress) {
    u32 group = 1;
    while (2 * group <= hunter->ranked_count &&
           draw_fraction(&hunter->state) < 0.8 - 0.35 * progress)
        group *= 2;
    u32 size = group < hunter->ranked_count + 1 - group ? group : hunter->ranked_count + 1 - group;
    return (u32)hunter->ranking[group - 1 + random_next(&hunter->state) % size] % CELL_COUNT;
}

// NULL if the cell holds only NaNs, or there is no memory: the search then looks elsewhere.
static Colony *colony_of(Hunter *hunter, u32 cell) {
    IndexedRange box[MAX_ARITY] = {0};
    if (hunter->colonies[cell] != NULL || !cell_box(hunter->plan, cell, box))
        return hunter->colonies[cell];
    Colony *colony = hunter->colonies[cell] = calloc(1, sizeof *colony);
    if (colony != NULL) {
        colony->plan = hunter->plan;
        memcpy(colony->box, box, sizeof box);
    }
    return colony;
}

static u32 first_seed_from(const SearchPlan *plan, u32 cell) {
    u32 low = 0;
    for (u32 end = plan->seed_count; low < end;) {
        u32 middle = (low + end) / 2;
        if (cell_of(plan->signature, plan->seeds[middle]) >= cell)
            end = middle;
        else
            low = middle + 1;
    }
    return low;
}

// False if the input is not in the colony's box, as a NaN is not.
static bool locate(const Colony *colony, const Input *input, Point *point) {
    const Signature *signature = &colony->plan->signature;
    *point = (Point){{0}};
    for (int i = 0; i < signature->arity; i++) {
        point->positions[i] = position_of(format_of(signature->arguments[i]), input->bits[i]);
        if (point->positions[i] - colony->box[i].first > colony->box[i].last_index)
            return false;
    }
    return true;
}

static void send_climb(Climb *climb, Errand *errand) {
    errand->climb = climb;
    errand->quarry.rank = climb_aim(climb, &errand->probe);
}

// A cell's seeds are tried again before its first climb, since their probe gave only one input for
// many cells.
static bool visit_cell(Hunter *hunter, u32 cell, Climb *vacant, Errand *errand) {
    const SearchPlan *plan = hunter->plan;
    Colony *colony = colony_of(hunter, cell);
    if (colony == NULL)
        return false;
    u32 first = first_seed_from(plan, cell);
    u32 count = first_seed_from(plan, cell + 1) - first;
    if (count > 0 && !colony->has_seeds) {
        colony->has_seeds = true;
        errand->probe = (Probe){.kind = PROBE_SEEDS, .first = first, .count = count};
        return true;
    }
    Point seed;
    bool seeded = count > 0 && draw_fraction(&hunter->state) < SEEDED_SHARE &&
                  locate(colony, &plan->seeds[first + random_next(&hunter->state) % count], &seed);
    climb_start(vacant, colony, seeded ? &seed : NULL, errand->probe.count, &hunter->state);
    send_climb(vacant, errand);
    return true;
}

// Goes on with a climb, or else starts one. False if it cannot.
static bool plan_climbing(Hunter *hunter, double progress, Errand *errand) {
    Climb *vacant = NULL;
    for (Climb *climb = hunter->climbs; climb < hunter->climbs + MAX_CLIMBS; climb++) {
        if (climb_is_ready(climb)) {
            send_climb(climb, errand);
            return true;
        }
        vacant = vacant == NULL && climb->colony == NULL ? climb : vacant;
    }
    return vacant != NULL && visit_cell(hunter, choose_cell(hunter, progress), vacant, errand);
}

Errand hunter_plan(Hunter *hunter, u32 count, double progress) {
    Errand errand = {.probe = {.key = random_next(&hunter->state), .count = count},
                     .quarry = {.provider = hunter->provider, .rank = NO_RANK}};
    bool explores = hunter->ranked_count == 0 || progress < OPENING_SHARE ||
                    draw_fraction(&hunter->state) < EXPLORING_SHARE;
    if (explores || !plan_climbing(hunter, progress, &errand)) {
        bool near_seeds = hunter->plan->seed_count > 0 && draw_fraction(&hunter->state) < 0.25;
        errand.probe.kind = near_seeds ? PROBE_NEAR_SEEDS : PROBE_FOCUS;
        errand.quarry.rank = scores_least(&hunter->explored);
    }
    return errand;
}

void hunter_learn(Hunter *hunter, const Errand *errand) {
    const Quarry *quarry = &errand->quarry;
    const Input *input = &quarry->worst.input;
    Colony *colony =
        quarry->found ? colony_of(hunter, cell_of(hunter->plan->signature, *input)) : NULL;
    Find find = {.rank = quarry->rank};
    if (colony != NULL && !locate(colony, input, &find.point))
        colony = NULL;
    if (colony != NULL)
        colony_keep(colony, &find);
    if (errand->climb != NULL)
        climb_learn(errand->climb, colony, &find, &hunter->state);
    else if (errand->probe.kind != PROBE_SEEDS)
        scores_add(&hunter->explored, probe_score(quarry->found, quarry->rank));
}

void hunter_clear(Hunter *hunter) {
    for (u32 cell = 0; cell < CELL_COUNT; cell++)
        free(hunter->colonies[cell]);
}
