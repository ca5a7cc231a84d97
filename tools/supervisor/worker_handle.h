// Does pieces in a worker, and goes on with a new one after a crash or a time-out.
//
// Its events are the worker's `environment`, first `ready`, `progress` and `slow`, and:
//   rows     all those of a piece, as from the worker, with a bit in "lost" for each lost provider
//   failure  that ends the run, with "kind", and with the rows that were at stake as "unfinished"
#pragma once

#include <sys/types.h>

#include "conformance/sweep/crash_state.h"
#include "tools/options/options.h"

typedef struct {
    const Options *options;
    int turn, crash_state_id;
    CrashState *crash_state;
    json_t *events; // for its owner to take
    json_t *order;  // NULL between pieces
    json_t *result; // of that order, so far
    bool has_spoken, was_ready;
    int kills;
    // Of the present worker:
    pid_t worker;
    int channel; // negative if there is no worker
    Text pending;
    json_t *at_stake;
    bool is_ready, has_order, reported;
    double silence;
    Error failure;
} WorkerHandle;

// Starts its worker. It is to be closed either way.
bool handle_open(WorkerHandle *handle, const Options *options, int turn, Error *error);

// Takes over the order. Only after `ready`, or the last order's `rows`.
void handle_give(WorkerHandle *handle, json_t *order);

// Reads what there is, if `readable`; or else counts so many seconds of silence.
void handle_attend(WorkerHandle *handle, bool readable, double seconds);

// Lets the worker begin to end, so that several can do so at once.
void handle_dismiss(WorkerHandle *handle);
void handle_close(WorkerHandle *handle);
