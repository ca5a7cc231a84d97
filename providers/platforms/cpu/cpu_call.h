// The second stage on a CPU: runKernelBody around a function pointer.
#pragma once

#include "device_code/cpu/cpu_screen.h"
#include "providers/platforms/base/platform.h"

// All zeros, to be freed; NULL if there is no memory.
CpuBlock *cpu_block_new(void);

// Fills the block's results with poison, then applies the kernel to its arguments, and notes flags
// and errno if the rule checks them. Each call starts in the default floating-point mode with the
// task's rounding, whatever the call before it left behind.
void cpu_call(const Job *job, Kernel *kernel, u64 poison, CpuBlock *block);

// array[i] = first + i step, in the format's width.
void fill_progression(Format format, void *array, u32 count, u64 first, u64 step);
