// Runs the steps of a formula's screen on a CPU. Each step is one loop over a portion of the block,
// and a call goes through the loop that screens that function when it is tested by itself.
#pragma once

#include "device_code/composed/calls.h"
#include "device_code/cpu/cpu_columns.h"

typedef void EncloseLoop(const Column *x, u32 count, Format format, Rounding rounding,
                         Enclosures *out);

// The brackets of a few steps for this many inputs stay in the first-level cache.
enum { PORTION_VECTORS = 128 / LANES };

typedef struct {
    EncloseLoop *const *loops; // by OperationId
    Format format;
    Rounding rounding;
    u32 vectors;                            // in this portion
    const Bracket *operands[STEP_OPERANDS]; // of the step at hand
} Portion;

OUT_OF_LINE void call_smooth(const Portion *portion, OperationId operation, Bracket *restrict out) {
    const Asymptotes ends = asymptotes_of(operation);
    const u32 count = portion->vectors * LANES;
    Point points[PORTION_VECTORS];
    Column x;
    Enclosures values;
    Enclosures others;
    Mask exact = every_lane(true);
    for (u32 i = 0; i < portion->vectors; i++) {
        points[i] = point_of(&ends, portion->operands[0][i]);
        store(x.at, i * LANES, points[i].x);
        exact &= points[i].is_exact;
    }
    OperationId companion = all_lanes(exact) ? operation : companion_of(operation);
    portion->loops[operation](&x, count, portion->format, portion->rounding, &values);
    if (companion != operation)
        portion->loops[companion](&x, count, portion->format, portion->rounding, &others);
    for (u32 i = 0; i < portion->vectors; i++)
        out[i] =
            carried(operation, &ends, &points[i], load_enclosure(&values, i * LANES),
                    companion != operation ? load_enclosure(&others, i * LANES) : exactly(0.0));
}

OUT_OF_LINE void call_exact(const Portion *portion, OperationId operation, Bracket *restrict out) {
    Mask known[PORTION_VECTORS];
    Column x[STEP_OPERANDS];
    Enclosures values;
    for (u32 i = 0; i < portion->vectors; i++) {
        known[i] = every_lane(true);
        ROLLED
        for (int k = 0; k < STEP_OPERANDS; k++) {
            StandIn argument = exact_argument(portion->operands[k][i]);
            store(x[k].at, i * LANES, argument.x);
            known[i] &= argument.known;
        }
    }
    portion->loops[operation](x, portion->vectors * LANES, portion->format, portion->rounding,
                              &values);
    for (u32 i = 0; i < portion->vectors; i++)
        out[i] = exact_result(known[i], load_enclosure(&values, i * LANES));
}

OUT_OF_LINE void take_step(const Portion *portion, const Step *step, Bracket *restrict out) {
    const Bracket *const *operands = portion->operands;
    const Rounding rounding = portion->rounding;
    const int detail = step->detail;
#define STEP_CASE(name, expression)                                             \
    case STEP_##name:                                                           \
        for (u32 i = 0; i < portion->vectors; i++) {                            \
            Bracket a = operands[0][i], b = operands[1][i], c = operands[2][i]; \
            (void)b, (void)c;                                                   \
            out[i] = expression;                                                \
        }                                                                       \
        break;
    switch (step->kind) {
        STEP_TABLE(STEP_CASE)
    case STEP_SMOOTH_CALL: call_smooth(portion, (OperationId)detail, out); break;
    default: call_exact(portion, (OperationId)detail, out);
    }
#undef STEP_CASE
}

// Each step has `room` vectors of `brackets`. A constant's are filled once.
OUT_OF_LINE void enclose_composed(const Composition *composition, EncloseLoop *const *loops,
                                  const Column *x, u32 count, Format format, Rounding rounding,
                                  Enclosures *restrict out) {
    Bracket brackets[MAX_STEPS];
    u32 room = MAX_STEPS / (u32)composition->count;
    room = room < PORTION_VECTORS ? room : PORTION_VECTORS;
    Portion portion = {loops, format, rounding, 0, {0}};
    for (u32 first = 0; first < count; first += room * LANES) {
        u32 left = (count - first + LANES - 1) / LANES;
        portion.vectors = left < room ? left : room;
        Bracket *own = brackets;
        for (int place = 0; place < composition->count; place++) {
            const Step *step = &composition->steps[place];
            own = brackets + (u64)place * room;
            for (int k = 0; k < STEP_OPERANDS; k++)
                portion.operands[k] = brackets + (u64)step->operands[k] * room;
            for (u32 i = 0; step->kind == STEP_ARGUMENT && i < portion.vectors; i++)
                own[i] = exact_bracket(load(x[step->detail].at, first + i * LANES));
            for (u32 i = 0; step->kind == STEP_CONSTANT && first == 0 && i < portion.vectors; i++)
                own[i] = bracket(step->base, step->low, step->high, step->scale);
            if (step->kind != STEP_ARGUMENT && step->kind != STEP_CONSTANT)
                take_step(&portion, step, own);
        }
        for (u32 i = 0; i < portion.vectors; i++)
            store_enclosure(out, first + i * LANES, enclosure_of(own[i]));
    }
}
