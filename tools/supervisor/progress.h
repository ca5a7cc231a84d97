// Says on standard error how far a long run is, and how long is left.
#pragma once

#include "tools/supervisor/scheduler.h"

// What a hand is doing.
typedef struct {
    enum { STATE_ABSENT, STATE_FREE, STATE_BUSY } state;
    Chunk chunk;
    double share; // of that piece, so far
} WorkerState;

typedef struct {
    bool on_terminal, visible;
    int step, first_step;  // that is shown; and that was shown first
    double share_at_start; // of that step
    double run_start, first_step_start, step_start, last_shown;
} Progress;

Progress progress_start(void);

// `posts` has one for each of the agenda's hands.
void progress_show(Progress *progress, const Scheduler *scheduler, const WorkerState *states);
void progress_clear(Progress *progress);

void progress_note(Progress *progress, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// `event` is a worker's `slow`.
void progress_warn_of_slowness(Progress *progress, const Scheduler *scheduler, int step,
                               const json_t *event);
