// Carries out a request, as a fixed sequence of jobs, a chunk at a time.
#pragma once

#include "conformance/run/schedule.h"
#include "conformance/sweep/chunk.h"

typedef struct {
    // Before code under test runs, with the rows at stake.
    void (*begin)(void *context, const Rows *rows);
    // Often, with the share of the chunk that is done; also while compiling. From one thread at a
    // time.
    void (*progress)(void *context, double share);
    // Before a job that MPFR must judge alone, with an estimate for all of it.
    void (*slow)(void *context, const char *why, double seconds);
    // Once for a chunk, or once for each provider if they run alone. The results are lent.
    void (*finish)(void *context, const Results *results, Reach reach);
    void *context;
    // Optional, and then both: around the sweep of a chunk's fixed inputs.
    void (*before_sweep)(void *context, const Job *job, Count inputs);
    void (*after_sweep)(void *context);
} Listener;

typedef struct {
    Schedule schedule;
    CrashState *crash_state;
    const Listener *listener;
    bool is_unsupervised; // a crash would end the caller's process, so it gets no new inputs
    double overhead;      // seconds that the last chunk took beside its sweep
} Runner;

void runner_open(Runner *runner, const Request *request, ProviderSet *provider_set,
                 CrashState *crash_state, const Listener *listener);

// Fills the cache on all cores. Failures are left for the jobs themselves to report.
void runner_compile_ahead(const Runner *runner);

// Goes on from crash_state->at. Stops at a failure, for which there are no rows: a GPU's fault
// spoils the process. crash_state_recover() then says how to go on.
bool runner_run_chunk(Runner *runner, Chunk chunk, Error *error);
