// Searches for the inputs with the largest errors. Every input goes through the screen and the
// judge of a sweep, so faults and violations are found and counted on the way.
//
// The unit of work is a probe: a few thousand inputs or more from one place, of which only the
// worst is remembered. search_state.h chooses where each goes, mostly for a climb (climb.h) in one
// of the cells with the largest errors (cell_pool.h). docs/search.md has the whole method.
#pragma once

#include "conformance/sweep/sweep_state.h"

// `index` is that of the part's first input. A failure is left in `sweep_state`.
void search_part(SweepState *sweep_state, const InputPart *part, u64 index);
