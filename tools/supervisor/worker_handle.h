// The supervisor's end of one worker. When the worker's process crashes or hangs, the handle starts
// another, which goes on with the same work item as the CrashState says. So its owner sees one
// worker that finishes every item, or else fails for good.
//
// After handle_open(), call handle_poll() often and take what appears in `events`. None of the
// calls waits, but for up to ten seconds while a process ends. The events are the first
// `environment` and `ready`, every `progress` and `slow` (see worker.h), and:
//
// - "rows": all those of a work item, with a bit in "lost" for each provider that has failed.
// - "failure", which ends the run, with its "kind" and the item's rows as "unfinished".
#pragma once

#include <sys/types.h>

#include "conformance/sweep/crash_state.h"
#include "tools/options/options.h"
#include "tools/supervisor/work_item.h"

// What the owner has been told. A new process repeats these events, and they are not passed on.
typedef enum {
    HANDLE_NEW,
    HANDLE_ANNOUNCED, // `environment`
    HANDLE_IN_USE,    // `ready`
} HandleState;

typedef enum {
    PROCESS_NONE,     // none could be started, or there is no way to go on
    PROCESS_STARTING, // it loads providers and compiles; a work item waits for its `ready`
    PROCESS_IDLE,     // it waits for a work item, so its silence is no hang
    PROCESS_WORKING,  // it has been sent the work item
    PROCESS_FAILED,   // it has sent `failure`, and is to be replaced
} ProcessState;

typedef struct {
    const Options *options;
    int local_index;         // see worker.h
    int crash_state_id;      // of the shared memory
    CrashState *crash_state; // that memory, which outlives each process
    HandleState state;
    json_t *events;    // an array, from whose front the owner takes
    json_t *item;      // the work item, or NULL between items
    WorkResult result; // of that item, so far
    int kill_count;    // of processes that were killed from outside
    // Of the present process:
    ProcessState process;
    pid_t worker;
    int channel;     // our end of the socket; negative with PROCESS_NONE
    Text pending;    // what has been read of an unfinished line
    Results running; // the rows from its last `begin`, until their results come
    double silence;  // seconds since it last wrote
    Error failure;   // why it ended
} WorkerHandle;

// Starts the first process. The handle is to be closed even if that fails.
bool handle_open(WorkerHandle *handle, const Options *options, int local_index, Error *error);

// Takes over the item. Only after the event `ready`, or the last item's `rows`.
void handle_assign(WorkerHandle *handle, json_t *item);

// Reads the channel if it is `readable`, or else counts so many seconds of silence. Replaces a
// process that has ended, or has been silent for too long.
void handle_poll(WorkerHandle *handle, bool readable, double seconds);

// Asks the process to end and does not wait, so that several can end at once.
void handle_begin_close(WorkerHandle *handle);
void handle_close(WorkerHandle *handle);
