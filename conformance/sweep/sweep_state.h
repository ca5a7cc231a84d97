// The results so far, which threads add spans to. Each span starts with the records in them, and
// the screen leaves open only what may beat those.
#pragma once

#include <pthread.h>

#include "conformance/sweep/judge.h"
#include "conformance/sweep/sweep_setup.h"

// The worst input is at least this bad.
typedef struct {
    u32 level;
    u64 index;
    bool saw_violation; // in the pilot
} Floor;

struct SweepState {
    const Sweep *sweep;
    SweepOutcome *outcome;
    Error *error;
    pthread_mutex_t lock; // over all of these
    Floor floors[MAX_COMPARED];
    atomic_bool failed;
    bool has_begun;
};

// A search wants one provider's worst input of a span, if that outranks `rank`, record or not.
typedef struct {
    int provider;
    u32 level;
    bool hurried; // the span is cut short where the screen leaves much of it open
    bool found;
    Example worst;
} ProbeGoal;

// `quarry` may be NULL.
bool sweep_state_add(SweepState *sweep_state, Judge *judge, const Generator *generator, Span span,
                     ProbeGoal *goal, Error *error);

// Only raises the records, and counts nothing.
bool sweep_state_pilot(SweepState *sweep_state, Judge *judge, const Generator *generator, Span span,
                       Error *error);

// After a failure, or when the run is halted.
bool sweep_state_is_closed(const SweepState *sweep_state);

// Also past the deadline, once anything has begun.
bool sweep_state_is_over(const SweepState *sweep_state);

// Nothing from `index` on was done.
void sweep_state_cut(SweepState *sweep_state, Count index);
bool sweep_state_was_cut(const SweepState *sweep_state);

// After a cut. The pilot's records hid lesser errors, so they are taken as the worst inputs, though
// the sweep did not come to them.
bool sweep_state_adopt_floors(SweepState *sweep_state, Error *error);

// Keeps the first error; but an internal one explains any other, and takes its place.
void sweep_state_fail(SweepState *sweep_state, const Error *error);

// Frees a thread's judge, which may be NULL, and counts its calls of MPFR.
void sweep_state_dismiss(SweepState *sweep_state, Judge *judge);

// What the pilot saw must have been seen again.
bool sweep_state_check_repeatable(const SweepState *sweep_state, Error *error);

// No result may contradict itself. After a cut, this comes before sweep_state_adopt_floors().
bool sweep_state_check_consistent(const SweepState *sweep_state, Error *error);
