// The second stage on a CPU: runKernelBody around a function pointer.
#pragma once

#include "providers/platforms/platform.h"

// Fills `results` with poison, then applies the kernel to packed arrays. Each call starts in the
// default floating-point mode with the task's rounding, whatever the call before it left behind.
void cpu_call(const Job *job, Kernel *kernel, const void *const arguments[MAX_ARITY], u32 count,
              u64 poison, void *results);

// array[i] = first + i step, in the format's width.
void fill_progression(Format format, void *array, u32 count, u64 first, u64 step);
