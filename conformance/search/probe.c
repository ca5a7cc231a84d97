#include "conformance/search/probe.h"

#include <string.h>

enum { LEAST_FINDS = 6 };

// A blend, from three bytes of `draw`. Its error is that of a, plus b's, less c's, unless a
// rounding goes the other way. So a and b are mostly among the best finds: their rank is the cube
// of a fraction. c is any other.
INLINE Point blend(const Window *window, int arity, u64 draw) {
    u64 for_a = draw & 0xff;
    u64 for_b = draw >> 8 & 0xff;
    u64 a = for_a * for_a * for_a * window->count >> 24;
    u64 b = for_b * for_b * for_b * window->count >> 24;
    u64 c = (draw >> 16 & 0xff) * (window->count - 2) >> 8;
    c += c >= (a < b ? a : b);
    c += c >= (a < b ? b : a);
    Point point = {{0}};
    for (int i = 0; i < arity; i++)
        point.positions[i] = window->finds[a].point.positions[i] +
                             window->finds[b].point.positions[i] -
                             window->finds[c].point.positions[i];
    return point;
}

// A window with no find samples the probe's box, and one with too few to blend the inputs around
// its best. That also stands in for a blend that is outside the plan's ranges.
INLINE u8 *pack_window(const SearchPlan *plan, int arity, bool in_binary64, const Probe *probe,
                       const Window *window, u32 count, u64 state, u8 *restrict packed) {
    Signature signature = plan->signature;
    IndexedRange box[MAX_ARITY];
    for (int i = 0; i < arity && i < MAX_ARITY; i++) {
        bool is_held = format_of(signature.arguments[i]).kind == KIND_INTEGER;
        box[i] = window->count == 0
                     ? probe->box[i]
                     : range_around(&plan->ranges[i], window->finds[0].point.positions[i],
                                    is_held ? 0 : (1ULL << probe->window_bits) - 1, &state);
    }
    bool blends = window->count >= LEAST_FINDS;
    u64 draws = state; // a copy whose address no call takes, so that it stays in a register
    for (u32 at = 0; at < count; at++) {
        Point point = blends ? blend(window, arity, random_next(&draws) >> 32) : (Point){{0}};
        for (int i = 0; i < arity && i < MAX_ARITY; i++) {
            Format format = format_of(in_binary64 ? FORMAT_F64 : signature.arguments[i]);
            u64 position = point.positions[i];
            if (!blends || position - plan->ranges[i].first > plan->ranges[i].last_index)
                position = box[i].first + random_index(&box[i], &draws);
            packed = put_bits(packed, stored_bits(format, encoding_at(format, position)),
                              format.bits / 8);
        }
    }
    return packed;
}

bool round_is_sound(const Probe *round, const Window *windows) {
    bool sound = round->count <= EXCEEDANCE_CAPACITY && round->window_count - 1 < MAX_WINDOWS;
    for (u32 i = 0; sound && i < round->window_count; i++)
        sound = windows[i].count <= WINDOW_FINDS;
    return sound;
}

u32 window_share(const Probe *round) {
    return (round->count + round->window_count - 1) / round->window_count;
}

// A constant signature makes the loop several times faster.
Generator round_generator(const SearchPlan *plan, const Probe *round, const Window *windows,
                          u8 *packed) {
    Generator generator = {.kind = GENERATE_LISTED, .packed = packed};
    Signature signature = plan->signature;
    bool in_binary64 = signature.arguments[0] == FORMAT_F64 && signature.arguments[1] == FORMAT_F64;
    u32 share = window_share(round);
    for (u32 done = 0; done < round->count; done += share) {
        const Window *window = &windows[done / share];
        u32 count = round->count - done < share ? round->count - done : share;
        u64 state = random_state(round->key, done);
#define PACK(arity, wide) pack_window(plan, arity, wide, round, window, count, state, packed)
        packed = in_binary64 && signature.arity == 1   ? PACK(1, true)
                 : in_binary64 && signature.arity == 2 ? PACK(2, true)
                                                       : PACK(signature.arity, false);
    }
    return generator;
}

IndexedRange range_around(const IndexedRange *within, u64 position, u64 width, u64 *state) {
    if (width >= within->last_index)
        return *within;
    u64 below = width / 4 + random_next(state) % (width / 2 + 1);
    u64 offset = position - within->first > below ? position - within->first - below : 0;
    offset = offset < within->last_index - width ? offset : within->last_index - width;
    return range_within(within, within->first + offset, within->first + offset + width);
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
                                          GENERATE_RANDOM, GENERATE_EXHAUSTIVE, GENERATE_RANDOM,
                                          GENERATE_RANDOM};
    Generator generator = {.kind = KINDS[probe->kind],
                           .key = probe->key,
                           .listed = plan->seeds,
                           .boxes = probe->kind == PROBE_NEAR_SEEDS ? boxes : plan->focus};
    memcpy(generator.ranges, probe->box, sizeof probe->box);
    if (probe->kind == PROBE_NEAR_SEEDS)
        surround_seeds(plan, probe->key | 1, boxes);
    return generator;
}
