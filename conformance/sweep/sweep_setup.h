// What a sweep is given, and what comes of it.
#pragma once

#include "conformance/inputs/inputs.h"
#include "conformance/oracle/result.h"
#include "conformance/sweep/chunk.h"
#include "conformance/sweep/crash_state.h"

typedef struct SweepState SweepState;

typedef struct {
    Platform *platform;
    Job *job;
    const InputPlan *plan;
    int threads;
    // Optional. Called by one thread at a time, with the number of inputs done.
    void (*progress)(void *context, u64 done);
    void *context;
    CrashState *crash_state; // optional; told of each thread's active span
    InputSet tally;          // only the parts of the plan that are in this set are run
    Chunk chunk;             // and of those, only the inputs in this chunk
    double deadline;         // by seconds_now(), or 0; after it only a first span is begun
    // Needed if the plan has a search. Runs one such part, whose first input has `index`.
    void (*search)(SweepState *state, const InputPart *part, u64 index);
} Sweep;

typedef struct {
    Result *results; // for each kernel
    Pair *pairs;     // by pair_index()
    u64 mpfr_calls;  // for all providers together, the audit included
    double seconds;
    Reach reach; // how much of the chunk is done
} SweepOutcome;

// An outcome is to be freed, after a failure too.
bool sweep_outcome_new(SweepOutcome *outcome, const Job *job, Error *error);
void sweep_outcome_merge(SweepOutcome *outcome, const SweepOutcome *more, const Job *job);
void sweep_outcome_free(SweepOutcome *outcome);

// To audit between 256 and 512 of so many inputs, and one in 2^21 of more.
u32 audit_shift_for(u64 count);
