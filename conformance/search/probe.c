#include "conformance/search/probe.h"

#include <stdlib.h>
#include <string.h>

#include "conformance/inputs/edges.h"
#include "conformance/inputs/focus.h"
#include "conformance/search/blend.h"
#include "device_code/rules/statistics.h"

static int compare_seeds(const void *first, const void *second, void *signature) {
    u32 cells[] = {cell_of(*(Signature *)signature, *(const Input *)first),
                   cell_of(*(Signature *)signature, *(const Input *)second)};
    return cells[0] != cells[1] ? (cells[0] > cells[1]) - (cells[0] < cells[1])
                                : memcmp(first, second, sizeof(Input));
}

static void add_seeds(SearchPlan *plan, const Text *inputs, u64 most) {
    u64 count = inputs->size / sizeof(Input);
    u64 taken = count < most - plan->seed_count ? count : most - plan->seed_count;
    for (u64 i = 0; i < taken; i++)
        plan->seeds[plan->seed_count++] = ((const Input *)inputs->bytes)[i * count / taken];
}

SearchPlan *search_plan_new(const Function *function, const IndexedRange ranges[MAX_ARITY],
                            u64 budget, double seconds, const Text *found) {
    Text edges = {0};
    list_edges(function, ranges, &edges);
    SearchPlan *plan = calloc(1, sizeof *plan);
    Input *seeds = malloc(edges.size + found->size + 1);
    if (plan == NULL || seeds == NULL || edges.failed) {
        free(plan);
        free(seeds);
        text_free(&edges);
        return NULL;
    }
    plan->signature = function->signature;
    plan->seconds = seconds;
    plan->seeds = seeds;
    memcpy(plan->ranges, ranges, sizeof plan->ranges);
    boxes_in_focus(function, ranges, plan->focus);
    add_seeds(plan, found, budget / 2);
    add_seeds(plan, &edges, budget / 2);
    qsort_r(seeds, plan->seed_count, sizeof *seeds, compare_seeds, &plan->signature);
    text_free(&edges);
    return plan;
}

void search_plan_free(SearchPlan *plan) {
    if (plan != NULL)
        free(plan->seeds);
    free(plan);
}

IndexedRange range_around(const IndexedRange *within, u64 position, u64 reach, u64 *state) {
    if (reach >= within->last_index)
        return *within;
    u64 below = reach / 4 + random_next(state) % (reach / 2 + 1);
    u64 offset = position - within->first > below ? position - within->first - below : 0;
    offset = offset < within->last_index - reach ? offset : within->last_index - reach;
    return range_of_positions(within->first + offset, within->first + offset + reach);
}

// Libraries change their method at edges, and faults lie a little to one side.
static void surround_seeds(const SearchPlan *plan, u64 state, Box boxes[BOX_COUNT]) {
    for (Box *box = boxes; box < boxes + BOX_COUNT; box++) {
        const Input *seed = &plan->seeds[random_next(&state) % plan->seed_count];
        *box = (Box){0};
        for (int i = 0; i < plan->signature.arity; i++) {
            Format format = format_of(plan->signature.arguments[i]);
            u64 bits = 4 + random_next(&state) % (u64)format.precision;
            box->sources[i].range = range_around(
                &plan->ranges[i], position_of(format, seed->bits[i]), (1ULL << bits) - 1, &state);
        }
    }
}

Generator probe_generator(const SearchPlan *plan, const Probe *probe, Box boxes[BOX_COUNT]) {
    static const GeneratorKind KINDS[] = {GENERATE_LISTED, GENERATE_BOXED,      GENERATE_BOXED,
                                          GENERATE_RANDOM, GENERATE_EXHAUSTIVE, GENERATE_LISTED};
    Generator generator = {.kind = KINDS[probe->kind],
                           .key = probe->key,
                           .listed = plan->seeds,
                           .boxes = probe->kind == PROBE_NEAR_SEEDS ? boxes : plan->focus};
    memcpy(generator.ranges, probe->box, sizeof probe->box);
    if (probe->kind == PROBE_NEAR_SEEDS)
        surround_seeds(plan, probe->key | 1, boxes);
    if (probe->kind == PROBE_BLEND) {
        pack_blends(plan->signature, probe, (u8 *)boxes);
        generator.packed = (const u8 *)boxes;
    }
    return generator;
}
