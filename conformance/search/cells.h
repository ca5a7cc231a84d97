// Where the cells of device_code/rules/statistics.h lie.
#pragma once

#include "conformance/search/probe.h"

// The inputs of a cell that are within the plan's ranges, without NaNs. False if there are none.
bool cell_box(const SearchPlan *plan, u32 cell, IndexedRange box[MAX_ARITY]);

// A result keeps one peak for each "stretch", as its JSON calls a group of cells. With one
// argument, binades that are far from 1 share a stretch. With more, each cell is one.
u32 stretch_of(Signature signature, u32 cell);
