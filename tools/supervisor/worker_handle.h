// The supervisor's end of one worker. When the worker's process crashes or hangs, the handle starts
// another, which goes on with the same work item as the CrashState says. So its owner sees one
// worker that finishes every item, or else fails for good.
//
// After handle_open(), call handle_poll() often and then handle_take_event(). None of the calls
// waits, but for up to ten seconds while a process ends. The events are the worker's first
// ENVIRONMENT and READY, every PROGRESS and SLOW (see worker.h), and:
//
// - ROWS: all those of a work item, with the providers that are lost.
// - FAILURE, which ends the run, with the rows of the item.
#pragma once

#include <sys/types.h>

#include "conformance/sweep/crash_state.h"
#include "tools/options/options.h"
#include "tools/supervisor/message.h"

// What the owner has been told. A new process repeats these events, and they are not passed on.
typedef enum {
    HANDLE_NEW,
    HANDLE_ANNOUNCED, // ENVIRONMENT
    HANDLE_IN_USE,    // READY
} HandleState;

typedef enum {
    PROCESS_NONE,     // none could be started, or there is no way to go on
    PROCESS_STARTING, // it loads providers and compiles; a work item waits for its READY
    PROCESS_IDLE,     // it waits for a work item, so its silence is no hang
    PROCESS_WORKING,  // it has been sent the work item
    PROCESS_FAILED,   // it has sent FAILURE, and is to be replaced
} ProcessState;

typedef struct {
    const Options *options;
    int local_index;         // see worker.h
    int crash_state_id;      // of the shared memory
    CrashState *crash_state; // that memory, which outlives each process
    HandleState state;
    Text events;    // a queue of Messages, as bytes
    Message item;   // the work item, or MESSAGE_NONE between items
    Message result; // the MESSAGE_ROWS for that item, so far
    int kill_count; // of processes that were killed from outside
    // Of the present process:
    ProcessState process;
    pid_t worker;
    int channel;     // our end of the socket; negative with PROCESS_NONE
    Text pending;    // what has been read of an unfinished line
    Results running; // the rows from its last BEGIN, until their results come
    double silence;  // seconds since it last wrote
    Error failure;   // why it ended
} WorkerHandle;

// Starts the first process. The handle is to be closed even if that fails. One worker is enough to
// fill a machine's cache by compiling ahead.
bool handle_open(WorkerHandle *handle, const Options *options, int local_index, bool compiles_ahead,
                 Error *error);

// Copies the item. Only after the event READY, or the last item's ROWS.
void handle_assign(WorkerHandle *handle, const Message *item, int threads);

// The earliest, which the caller frees; or MESSAGE_NONE.
Message handle_take_event(WorkerHandle *handle);

// Reads the channel if it is `readable`, or else counts so many seconds of silence. Replaces a
// process that has ended, or has been silent for too long.
void handle_poll(WorkerHandle *handle, bool readable, double seconds);

// Asks the process to end and does not wait, so that several can end at once.
void handle_begin_close(WorkerHandle *handle);
void handle_close(WorkerHandle *handle);
