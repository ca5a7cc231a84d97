// The faults of fixtures/planted.h must each be caught, with the right input named, on any
// platform.
#pragma once

#include "providers/platforms/base/platform.h"

enum { PLANTED_CHECK_COUNT = 7 };

// `whole` sweeps all 2^32 inputs in the first check, rather than an interval around the fault.
void check_planted_fault(Platform *platform, int which, bool whole);
