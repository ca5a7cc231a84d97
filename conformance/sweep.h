// Runs a loaded job over a plan of inputs, on many threads.
#pragma once

#include "conformance/inputs.h"
#include "conformance/result.h"
#include "providers/platforms/platform.h"

typedef struct {
    Platform *platform;
    Job *job;
    const InputPlan *plan;
    int threads;
    // Optional. Called by one thread at a time, with the number of inputs done.
    void (*progress)(void *context, u64 done);
    void *context;
} Sweep;

typedef struct {
    Result results[MAX_COMPARED];
    u64 mpfr_calls; // for all providers together, the audit included
    double seconds;
} SweepOutcome;

bool sweep_run(const Sweep *sweep, SweepOutcome *outcome, Error *error);

// Seconds that MPFR alone would take, from a moment's sample of the inputs.
double sweep_estimate(const Sweep *sweep);
