// What a process that runs code under test is doing, in memory that outlives it; and how the next
// one is to go on. After a crash the first holds the culprit, or narrows it down: the inputs that
// were in flight are then called again one at a time, and providers run alone.
#pragma once

#include "conformance/inputs/search_plan.h"
#include "providers/platforms/base/platform.h"
#include "support/threads.h"

// A step is one function in one rounding mode on one platform. With `member` negative its providers
// run together, sharing the screen. Otherwise they run one at a time, from that one on.
typedef struct {
    int step, member;
} Cursor;

typedef enum {
    DOING_OUR_OWN,
    DOING_OPEN, // `attempt`
    DOING_COMPILE_AHEAD,
    DOING_PREPARE, // `suspect`
    DOING_RUN,     // `suspect`, if it is the only one
    DOING_CALL,    // `suspect`, at `input`
} Activity;

// A span that a thread is working on.
typedef struct {
    bool active;
    int part;
    Span span;
    Probe probe; // if the part is a search
} ActiveSpan;

typedef struct {
    bool lost, has_input;
    Input input;
    int tally; // the InputSet of that input
    char reason[sizeof((Error){0}).message];
} Loss;

enum { MAX_ATTEMPTS = 256 };

// Start from zeros.
typedef struct {
    Activity doing;
    int attempt, suspect;
    bool on_cpu;
    Input input;
    int tally;
    ActiveSpan active_spans[MAX_THREADS];
    bool has_run; // this process, an earlier piece

    atomic_bool halts; // set from outside: what is done is to be handed in
    Cursor at;
    bool isolating, skips_compile_ahead;
    bool was_first_chunk; // of the process whose flights are retraced
    Error setback;
    Loss lost_attempts[MAX_ATTEMPTS]; // to open a provider, in the order in which they are made
    Loss lost_members[MAX_COMPARED];  // of the step `at`
} CrashState;

// Before a piece is first tried.
void crash_state_start(CrashState *crash_state, int step);

// After `failure` ended a process, or its run. False if no provider can be blamed, so that there is
// no way on. `died`: it did not report the failure itself.
bool crash_state_recover(CrashState *crash_state, const Error *failure, bool died);
