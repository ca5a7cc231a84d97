// How large a piece is, and how long it may take.
#pragma once

#include "tools/supervisor/scheduler.h"

// Takes it from the entry's lowest free stretch. `steps_with_work` stops at the number of hands.
void size_chunk(const Scheduler *scheduler, const StepProgress *entry, int steps_with_work,
                Chunk *chunk);
