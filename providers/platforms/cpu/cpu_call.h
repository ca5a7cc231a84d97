// The second stage on a CPU: runKernelBody around a function pointer, or a batch kernel.
#pragma once

#include "device_code/cpu/cpu_block.h"
#include "providers/platforms/base/platform.h"

// All zeros, to be freed; NULL if there is no memory.
CpuBlock *cpu_block_new(void);

// The call for a block's own arrays, of which input 0 has this index in the run.
BatchCall block_call(const Job *job, CpuBlock *block, u64 index, u64 stride);

// Fills the results with poison, then applies the kernel to the arguments, and notes flags and
// errno if the rule checks them. Each call starts in the default floating-point mode with the
// task's rounding, whatever the call before it left behind. Only a batch kernel can fail.
bool cpu_call(const Job *job, Kernel *kernel, u64 poison, const BatchCall *call, Error *error);

// The CPU's time(). A call may be chained only if cpu_can_chain().
bool cpu_time(Platform *platform, Job *job, int kernel, const TimedCall *call, double *seconds,
              Error *error);
bool cpu_can_chain(const Function *function, const Kernel *kernel);
