// The slow path, for single results of a block. It uses no vectors and serves both widths, so every
// variant of the CPU's checker calls this one build of it.
#pragma once

#include "device_code/cpu/cpu_block.h"

// For the result at `at`, which the fast filter left.
void cpu_count_result(const Task *task, const CpuBlock *block, u32 at, u32 provider,
                      Findings *findings);

// For one that it took, and that breaks a property.
void cpu_count_property_faults(const Task *task, const CpuBlock *block, u32 at, u32 provider,
                               Findings *findings);

// For two results that differ.
void cpu_count_difference(const Task *task, const UndecidedInput *input, Findings *findings);

// The input at `at`, with its result, and all that is known of that.
UndecidedInput cpu_block_result(const Task *task, const CpuBlock *block, u32 at, u32 provider);
