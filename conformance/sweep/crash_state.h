// Finds out which provider, and which input, crashed or hung a process.
//
// A CrashState lies in memory that outlives the process. Before the process enters code under test,
// it writes there what it is about to do; that costs a few stores for each span of inputs. If it
// then dies, its parent calls crash_state_recover(), which blames a provider or narrows the search,
// and starts a new process on the same memory. That one tries the chunk again:
//
// 1. After a crash or a hang on the CPU, it isolates: it calls each provider on each input of the
//    spans that were active, one call at a time. A call that fails again names both.
// 2. Otherwise, or if none does, it runs the providers one at a time. One that fails alone is lost.
//
// A failure while probing for regions (regions/find.h) blames nobody, since those calls are no part
// of the run. The chunk is tried again, and that provider is probed less.
//
// A lost provider gets an error as its row, and the others go on. Code under test can write to this
// memory, so its contents are checked where they are used, and never asserted.
#pragma once

#include "conformance/inputs/search_plan.h"
#include "providers/platforms/base/platform.h"
#include "support/threads.h"

// Where a process is to go on. A job is one function in one rounding mode on one platform, and its
// members are the providers that it tests, numbered from 0.
typedef struct {
    int job;
    int member; // -1: all run together, sharing the screen. Else each runs alone, from this one on.
} Cursor;

// Those from DOING_PREPARE on belong to a job.
typedef enum {
    DOING_OUR_OWN,       // no code under test runs, so no provider can be blamed
    DOING_OPEN,          // loading the provider of `attempt`
    DOING_COMPILE_AHEAD, // filling the cache with the kernels of later jobs
    DOING_SIDE_BY_SIDE,  // several jobs at once: see run/side_by_side.h
    DOING_PREPARE,       // making the kernels of `suspect`
    DOING_RUN,           // a chunk: of `suspect`, or of several members if that is -1
    DOING_CALL,          // isolating: the one call of `suspect` at `input`
    DOING_PROBE,         // finding the regions of `suspect`, after its chunk
    DOING_CPU_BUILD,     // calling the build for the CPU of `suspect`, a C file on a GPU
} Activity;

// How far a provider is probed. Each failure while probing takes it one further down.
typedef enum { PROBING_ANYWHERE, PROBING_OWN_INPUTS, PROBING_OFF } Probing;

// Whether the next process isolates, and what follows if no call then fails.
typedef enum {
    ISOLATION_OFF,
    ISOLATION_OF_FIRST_CHUNK, // of the failed process, so a member of this job is to blame
    ISOLATION_OF_LATER_CHUNK, // an earlier job may have done the damage, so the chunk is run again
} Isolation;

// The inputs that one thread is working on.
typedef struct {
    bool active; // or else the thread is between spans
    int part;    // of the InputPlan
    Span span;   // indices within that part
    Probe probe; // which turns them into inputs, if the part is a search
} ActiveSpan;

// Whether a provider has been given up, and why.
typedef struct {
    bool lost;
    bool has_input; // isolation found one that makes it fail
    Input input;
    int tally; // the InputSet of that input
    char reason[sizeof((Error){0}).message];
} Loss;

enum { MAX_ATTEMPTS = 256 };

// Start from zeros.
typedef struct {
    // Written by the process, as it goes:
    Activity doing;
    int attempt; // counts the providers that it has tried to open, always in the same order
    int suspect; // a member of the job, or -1
    bool on_cpu; // the job runs there, so its calls can be made one at a time
    Input input; // of DOING_CALL
    int tally;   // the InputSet of that input
    ActiveSpan active_spans[MAX_THREADS];
    Window windows[GENERATION][MAX_WINDOWS]; // of each thread whose active span is a blend
    int side_by_side_end;                    // the first job that has not begun beside others
    bool has_run;                            // it has finished a chunk

    // Written by its parent. The process moves `at` on, and ends the isolation.
    atomic_bool halts; // asks it to cut the chunk short, and report what is done
    Cursor at;
    Isolation isolation;
    Error isolated_failure;           // the failure whose input is sought
    bool skips_compile_ahead;         // that has failed, or is done, or is left to another process
    int one_at_a_time_end;            // the jobs before this run alone
    Loss lost_attempts[MAX_ATTEMPTS]; // by `attempt`
    Loss lost_members[MAX_COMPARED];  // of the job `at`
    Probing probing[MAX_COMPARED];    // likewise
} CrashState;

// Before a chunk is first tried.
void crash_state_start(CrashState *state, int job);

// After `failure` has ended a process, or its chunk. False if no provider can be blamed, so that
// there is no way on. `died`: the process did not report the failure itself.
bool crash_state_recover(CrashState *state, const Error *failure, bool died);
