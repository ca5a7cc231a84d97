// The results of one sweep so far, to which many threads add spans in any order.
//
// A record is the largest error so far: of a provider, or of one of its cells. The screen starts
// each span from the records, and leaves undecided only the inputs that may beat one, or that it
// cannot judge. Those go to MPFR. So the cost of a span falls as the records rise, but the final
// results are the same in any order: of two equal errors, the input with the lower index wins.
//
// Start from zeros, with `sweep`, a new `outcome`, `error` and `lock`. Any thread may then call
// sweep_state_pilot() and sweep_state_add() with its own Judge; they hold the lock only to copy
// records and add counts. When all threads are done, call the two checks at the end of this file.
#pragma once

#include <pthread.h>

#include "conformance/sweep/judge.h"
#include "conformance/sweep/sweep_setup.h"

// A lower bound on a provider's worst input. It may come from inputs that are not counted yet:
// those of the pilot, or of a span that has to be redone.
typedef struct {
    u32 level;          // of the error, by error_level()
    u64 index;          // of the input that has it
    bool saw_violation; // at any input that was screened
} Floor;

struct SweepState {
    const Sweep *sweep;
    SweepOutcome *outcome;
    Error *error;               // why it `failed`
    pthread_mutex_t lock;       // over *outcome, *error, `floors` and `has_begun`
    Floor floors[MAX_COMPARED]; // for each kernel
    atomic_bool failed;
    bool has_begun; // some inputs have been taken, so the deadline now applies
};

// A search wants one provider's worst input of a span, even if that beats no record.
typedef struct {
    int provider;
    u32 level;    // that the error must exceed; once one is `found`, that of `worst`
    bool hurried; // the span is cut short where the screen leaves much of it undecided
    bool found;
    Example worst;
} ProbeGoal;

// Screens, judges and counts a span of consecutive inputs. `goal` may be NULL.
bool sweep_state_add(SweepState *sweep_state, Judge *judge, const Generator *generator, Span span,
                     ProbeGoal *goal, Error *error);

// Only raises the records, and counts nothing.
bool sweep_state_pilot(SweepState *sweep_state, Judge *judge, const Generator *generator, Span span,
                       Error *error);

// Whether work must stop at once: after a failure, or when the run is halted.
bool sweep_state_is_closed(const SweepState *sweep_state);

// Whether no new span is to begin: when closed, or past the deadline.
bool sweep_state_is_over(const SweepState *sweep_state);

// Notes that nothing from `index` on was done.
void sweep_state_cut(SweepState *sweep_state, Count index);
bool sweep_state_was_cut(const SweepState *sweep_state);

// After a cut. The pilot's records hid lesser errors, so they are taken as the worst inputs, though
// the sweep did not come to them.
bool sweep_state_adopt_floors(SweepState *sweep_state, Error *error);

// Keeps the first error; but an internal one explains any other, and takes its place.
void sweep_state_fail(SweepState *sweep_state, const Error *error);

// Frees a thread's judge, which may be NULL, and counts its calls of MPFR.
void sweep_state_free_judge(SweepState *sweep_state, Judge *judge);

// Fails if an error or a violation that is in a Floor did not come again when it was counted.
bool sweep_state_check_repeatable(const SweepState *sweep_state, Error *error);

// No result may contradict itself. After a cut, this comes before sweep_state_adopt_floors().
bool sweep_state_check_consistent(const SweepState *sweep_state, Error *error);
