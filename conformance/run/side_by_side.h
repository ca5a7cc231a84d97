// Runs a lone worker's jobs on several threads, ahead of the chunks that ask for them. A job on a
// GPU spends most of its time on the host, or waiting for one small launch after another: it
// compiles, plans its inputs, and searches. So many of them fit beside each other.
//
// Each job runs whole, just as it would alone, and its results are kept until they are asked for.
// Long sweeps take turns, so that each row's time is its own. A failure may come from any of the
// jobs, since a fault on a GPU spoils the process. So the next process runs those that had begun
// one at a time, and goes on side by side after them.
#pragma once

#include "conformance/run/runner.h"

typedef struct SideBySide SideBySide;

// Whether the run gains by it, and all of its code under test is a library's, and runs on a GPU.
bool suits_side_by_side(const Schedule *schedule);

// In place of runner_run_chunk(), for whole jobs in their order. *jobs starts as NULL.
bool side_by_side_run(SideBySide **jobs, Runner *runner, Chunk chunk, Error *error);

// Halts the jobs that are running, waits for them, and frees `jobs`, which may be NULL.
void side_by_side_close(SideBySide *jobs);
