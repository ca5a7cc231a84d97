#include "conformance/search/probe.h"

#include <string.h>

#include "conformance/search/blend.h"

IndexedRange range_around(const IndexedRange *within, u64 position, u64 width, u64 *state) {
    if (width >= within->last_index)
        return *within;
    u64 below = width / 4 + random_next(state) % (width / 2 + 1);
    u64 offset = position - within->first > below ? position - within->first - below : 0;
    offset = offset < within->last_index - width ? offset : within->last_index - width;
    return range_of_positions(within->first + offset, within->first + offset + width);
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
