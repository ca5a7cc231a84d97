// A provider of every function in every format, on the CPU, whose results are wrong in every way.
// It spoils the screen's own estimate, as a pure function of the input.
#pragma once

#include "providers/platforms/base/platform.h"

// Near `correct`, or nowhere near.
u64 wrong_result(FormatId id, u64 correct, u64 *state);

// The job must outlive the kernel.
Kernel sloppy_kernel(const Job *job);

// The same, but wrong at other inputs and in other ways.
Kernel other_sloppy_kernel(const Job *job);

// Truncates, and is one step further from zero for all tiny arguments.
Kernel one_step_off_kernel(const Job *job);
