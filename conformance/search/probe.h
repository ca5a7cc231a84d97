// The inputs of one probe of a search.
#pragma once

#include "conformance/inputs/search_plan.h"

// `boxes` is room that the generator may point to.
Generator probe_generator(const SearchPlan *plan, const Probe *probe, Box boxes[BOX_COUNT]);

// `width` + 1 positions of `within`, or all of it, with `position` somewhere in their middle half.
IndexedRange range_around(const IndexedRange *within, u64 position, u64 width, u64 *state);
