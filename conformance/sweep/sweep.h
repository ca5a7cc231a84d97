// Runs a loaded job over a plan of inputs, on many threads.
#pragma once

#include "conformance/sweep/sweep_setup.h"

// The outcome is to be freed, after a failure too.
bool sweep_run(const Sweep *sweep, SweepOutcome *outcome, Error *error);
// Seconds that MPFR alone would take, from a moment's sample of the inputs.
double sweep_estimate(const Sweep *sweep);
