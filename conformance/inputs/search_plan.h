// What a search starts from. It is made of probes: each is a few thousand inputs or more from one
// place.
#pragma once

#include "device_code/functions/function.h"
#include "device_code/rules/measure.h"
#include "generators/extended.h"
#include "support/arena.h"
#include "support/text.h"

// How a search gets the inputs that it blends.
typedef enum {
    METHOD_USUAL,  // none was asked for: see usual_method()
    METHOD_GATHER, // by sampling one wide window: search/gather.h
    METHOD_GROW,   // from the blends of many windows that open narrow: search/windows.h
    METHOD_COUNT
} SearchMethod;

const char *method_name(SearchMethod method);

// Growing finds larger errors. But a seed and a budget keep the inputs that they have always had.
INLINE SearchMethod usual_method(double seconds) {
    return seconds > 0 ? METHOD_GROW : METHOD_GATHER;
}

// What is known before a search begins.
typedef struct SearchPlan {
    Signature signature;
    IndexedRange ranges[MAX_ARITY];
    double seconds;      // 0: it has a budget
    SearchMethod method; // never METHOD_USUAL
    Box focus[BOX_COUNT];
    Input *seeds; // edges and inputs found earlier, in the order of their cells
    u32 seed_count;
    // For a budget that must be spent quickly on every platform. Both are 0 in any other search.
    u32 least_probe;      // a floor on the size of a probe
    u32 most_slow_probes; // where the screen cannot decide; these are tiny, and then it only
                          // explores
} SearchPlan;

// What list_edges() and boxes_in_focus() gave for the same ranges, if they have been called.
typedef struct {
    const Input *edges; // or NULL
    u64 edge_count;
    const Box *focus; // or NULL
} KnownInputs;

// Takes as many seeds as half the budget, those of `found` first. NULL if there is no memory.
SearchPlan *search_plan_new(Arena *arena, const Function *function,
                            const IndexedRange ranges[MAX_ARITY], u64 budget, double seconds,
                            const Text *found, KnownInputs known);

typedef enum {
    PROBE_SEEDS,      // from `first` on
    PROBE_FOCUS,      // as a run's random inputs
    PROBE_NEAR_SEEDS, // around random seeds, at random scales
    PROBE_SAMPLE,     // of `box`
    PROBE_SWEEP,      // of `box`
    PROBE_GATHERED,   // blends of `parents`, within `box`: see search/gather.h
    PROBE_BLEND       // of the finds in some windows, which open in `box`: see search/windows.h
} ProbeKind;

// A generation is the probes that are planned at once, and so the most threads of a search.
enum { LEAST_PROBE = 1 << 7, GENERATION = 64, MAX_WINDOWS = 64, WINDOW_FINDS = 64 };
enum { MAX_PARENTS = 32 };

// An input, by the positions of its arguments.
typedef struct {
    u64 positions[MAX_ARITY];
} Point;

// An input with a large error.
typedef struct {
    Point point;
    u32 level; // of its error, or of its share of the bound
} Find;

// The best finds among some neighbouring inputs.
typedef struct {
    u32 count;
    Direction direction;      // of their errors
    Find finds[WINDOW_FINDS]; // the best first
} Window;

// It holds no pointer, so another process can make its inputs again after a crash.
typedef struct {
    ProbeKind kind;
    u64 key;          // of its random numbers
    u32 first, count; // of its inputs
    IndexedRange box[MAX_ARITY];
    u32 window_count; // of a blend; each has an equal part of the inputs
    int window_bits;  // log2 of a new window's width in each argument
    u32 parent_count;
    Point parents[MAX_PARENTS];
} Probe;

// How many independent restarts share a search of so many evaluations.
u64 default_restart_count(u64 budget);
