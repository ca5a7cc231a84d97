// Hunts for the largest errors. Every input goes through the screen and the judge of a sweep, so
// faults and violations are found and counted on the way.
#pragma once

#include "conformance/sweep/sweep_state.h"

// `index` is that of the part's first input. A failure is left in the ledger.
void search_part(SweepState *sweep_state, const InputPart *part, u64 index);
