// All the hands of a run: one for each GPU of this machine, or one on each rank.
#pragma once

#include "tools/results/labels.h"
#include "tools/supervisor/worker_handle.h"

enum { MOST_DEVICES = 64 };

// Start from {0}.
typedef struct {
    const Options *options;
    WorkerHandle handles[MOST_DEVICES];
    int local_count;
    int size;         // the local hands come first
    double *silences; // of each rank; negative once it is lost
    double last_turn;
} WorkerPool;

// With one hand here, and one on each other rank. It is to be closed either way.
bool pool_open(WorkerPool *pool, const Options *options, Error *error);
bool pool_open_alone(WorkerPool *pool, const Options *options, Error *error);

// For --device all, once the first hand has counted them.
bool pool_take_devices(WorkerPool *pool, int count, Error *error);

// Takes over the order.
void pool_give(WorkerPool *pool, int handle, json_t *order);

// A hand's event, or "vanished" for a rank that has fallen silent. NULL after a short wait.
json_t *pool_next_event(WorkerPool *pool, int *handle);

// Asks every hand for what it has done.
void pool_halt(WorkerPool *pool);
void pool_close(WorkerPool *pool);

// "rank 3", "device 1", or "" if there is only one.
Label pool_name(const WorkerPool *pool, int handle);
