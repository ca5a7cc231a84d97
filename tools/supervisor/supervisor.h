// Runs a request in worker processes, and gathers its rows in the order of their jobs.
//
// The supervisor runs no code under test. It is one thread in a loop: take a worker's event from
// the pool (worker_pool.h), commit a finished chunk to the scheduler (scheduler.h), give each free
// worker a new chunk, report the jobs that are done, and save the checkpoint (checkpoint.h). The
// rows do not depend on how many workers there are, or on where chunks were cut.
#pragma once

#include "tools/supervisor/gathered.h"

// Called for each row as soon as its job, and all before that, are done.
typedef void RowHandler(void *context, const Gathered *gathered, const Row *row);

// `on_row` may be NULL. False if the run had to stop, or was interrupted; `gathered` then holds
// what there was.
bool supervise(const Options *options, RowHandler *on_row, void *context, Gathered *gathered,
               Error *error);
