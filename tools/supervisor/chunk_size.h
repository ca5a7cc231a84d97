// How large a chunk is, and how long it may take.
#pragma once

#include "tools/supervisor/scheduler.h"

// Fills in a chunk that begins at the step's lowest unclaimed index. `steps_with_work` need not be
// counted beyond the number of workers.
void size_chunk(const Scheduler *scheduler, const StepProgress *progress, int steps_with_work,
                Chunk *chunk);
