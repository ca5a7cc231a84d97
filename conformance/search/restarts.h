// A search is made of restarts that know nothing of each other, so that they can run anywhere.
#pragma once

#include "conformance/sweep/sweep_state.h"

// Runs those that begin within the sweep's chunk, and adds them to its state. `index` is that of
// the part's first input.
void run_restarts(SweepState *sweep_state, const InputPart *part, u64 index);
