// The checks of the self-test. One that passes says in `covered` what it tried.
#pragma once

#include "conformance/sweep/sweep.h"

// The screen against MPFR, on results that are wrong in every way.
enum { AGREEMENT_COUNT = 14 };
const char *agreement_name(int number);
void compile_agreement(Platform *platform, int number);
bool check_agreement(Platform *platform, Platform *cpu, int number, Text *covered, Error *error);

// A count that is changed on its way back from the screen must stop a run.
bool check_audit(Platform *platform, Platform *cpu, Text *covered, Error *error);

// A few wrong results among millions, from a kernel on the platform, must each be found and named.
bool check_planted_faults(Platform *platform, int device, Text *covered, Error *error);

// The platform's usual library gets the same result from the screen as from MPFR alone.
bool check_own_library(Platform *platform, int device, Text *covered, Error *error);

bool check_arrays(const Platform *platform, int device, Text *covered, Error *error);

// What those share. `profile` is the text of one.
bool start_job(Job *job, const char *function, Rounding rounding, const char *profile,
               Error *error);

// Loads the job, sweeps, and unloads it. The outcome is to be freed, after a failure too.
bool sweep_once(Platform *platform, Job *job, const InputPlan *plan, bool screened,
                SweepOutcome *outcome, Error *error);

bool check_same(const Job *job, const SweepOutcome *screened, const SweepOutcome *exact,
                Error *error);
