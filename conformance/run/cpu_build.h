// A C file that runs on a GPU is mostly meant for a CPU, so a verdict there must not mislead. Where
// C leaves a result undefined the two may differ, as for (int)1e30 or a shift by 32. So the file's
// build for the CPU is called on a sample of the job's inputs, and on those that the row names.
//
// The sample follows from the plan, and not from the chunk, so each part of a run has the same.
#pragma once

#include "conformance/run/schedule.h"
#include "conformance/sweep/sweep_state.h"

// What was run: a plan with its outcome, or else one input.
typedef struct {
    const InputPlan *plan;
    const SweepOutcome *outcome;
    const Input *only;
} Tested;

// For a loaded job, sets `gpu_build` in the rows of such files. Fails, with that provider as the
// suspect, if the builds differ so that its verdict may not hold for the CPU.
bool compare_with_cpu_builds(const Schedule *schedule, PreparedJob *prepared, Tested tested,
                             CrashState *crash_state, Results *results, Error *error);
