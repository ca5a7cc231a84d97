// All the workers of a run, numbered from 0: one for each GPU of this machine, one on each MPI
// rank, or several that share one device. Local and remote workers take the same work items and
// give the same events.
//
// After pool_open(), call pool_next_event() in a loop: it also keeps the workers' time-outs. Answer
// a worker's `ready` or `rows` with pool_assign(), then or later.
#pragma once

#include "tools/results/labels.h"
#include "tools/supervisor/worker_handle.h"

// Start from {0}.
typedef struct {
    const Options *options;
    WorkerHandle handles[MOST_WORKERS]; // of the local workers, which have the lowest numbers
    int local_count;
    int size;         // with the remote workers, whose numbers are their ranks
    double *silences; // seconds since each rank was heard, negative once it is lost; or NULL
    double last_poll; // by seconds_now()
} WorkerPool;

// Starts one worker here, and one on each other rank. The pool is to be closed even if that fails.
bool pool_open(WorkerPool *pool, const Options *options, Error *error);

// Starts only the one here.
bool pool_open_alone(WorkerPool *pool, const Options *options, Error *error);

// Up to the count that the first worker has announced.
bool pool_add_workers(WorkerPool *pool, int count, Error *error);

static inline bool pool_shares_a_device(const WorkerPool *pool) {
    return pool->local_count > 1 && !pool->options->all_devices;
}

// Ends a local worker that has no work item. It gives no more events.
void pool_dismiss(WorkerPool *pool, int worker);

// The item is a work item, which is copied.
void pool_assign(WorkerPool *pool, int worker, const Message *item);

// An event of worker_handle.h or ranks.h, or MESSAGE_VANISHED for a rank that has been silent for
// --timeout. MESSAGE_NONE if there is none within a tenth of a second. The caller frees it.
Message pool_next_event(WorkerPool *pool, int *worker);

// Asks every worker to cut its chunk short, and send the rows that it has.
void pool_halt(WorkerPool *pool);
void pool_close(WorkerPool *pool);

// "rank 3", "device 1", "worker 2", or "" if there is only one worker.
Label pool_name(const WorkerPool *pool, int worker);
