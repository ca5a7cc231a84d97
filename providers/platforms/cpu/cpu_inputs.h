// Makes a span's inputs on the CPU.
#pragma once

#include "device_code/cpu/cpu_block.h"
#include "providers/platforms/base/platform.h"

// Fills the arguments of the block at block->start. A span's first block must come first.
void cpu_generate_block(const CpuScreen *screen, const Job *job, const Generator *generator,
                        const Span *span, CpuBlock *block);

// Writes `count` inputs, after the first `skipped`, with argument i at arrays + i pitch.
void cpu_write_progression(const CpuScreen *screen, const Signature *signature,
                           const Progression *inputs, u64 skipped, u32 count, char *arrays,
                           size_t pitch);
