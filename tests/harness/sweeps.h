// Sweeps inside the test's process, over kernels that the test supplies.
#pragma once

#include "conformance/request/request.h"
#include "conformance/sweep/sweep.h"

// Opened once. Skips the test if it is not present.
Platform *test_platform(PlatformId id);

// `profile` is the text of one.
Job test_job(const Function *function, Rounding rounding, const char *profile);

// LO:HI, or NULL for every encoding; exhaustive unless `random_count` is set.
InputPlan test_plan(const Function *function, const char *range, u64 random_count);

// `count` consecutive encodings around `centre`, for a function of one argument.
InputPlan plan_around(const Function *function, double centre, u64 count);

// awkward_input() for each index below `count`. Free it with input_plan_free().
InputPlan plan_awkward(const Function *function, u64 count);

// Loads the job, sweeps, and unloads it. The last eight outcomes stay valid, and none is to be
// freed.
bool try_sweep(Platform *platform, Job *job, const InputPlan *plan, int threads,
               SweepOutcome *outcome, Error *error);
SweepOutcome sweep_job(Platform *platform, Job *job, const InputPlan *plan, int threads);

void check_same_result(const Function *function, const Result *a, const Result *b);

void check_same_outcome(const Job *job, const SweepOutcome *a, const SweepOutcome *b);

// Screened and unscreened sweeps must agree. Returns the screened one.
SweepOutcome check_screen_agrees(Platform *platform, Job *job, const InputPlan *plan);

// The same, around zeros, subnormals, overflow, huge arguments and NaNs, then at random.
void check_screen_agrees_widely(Platform *platform, Job *job, u64 count);
