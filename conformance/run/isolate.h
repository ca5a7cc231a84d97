// Finds the input on which a CPU provider ended or hung a process.
#pragma once

#include "conformance/sweep/sweep.h"

// Calls the job's kernels on the inputs of the active spans, in order and one at a time, and
// notes each call in the crash state first. `members` has the suspect to name for each kernel. If
// it returns, none did it again.
void isolate_fatal_input(const Sweep *sweep, const int *members);
