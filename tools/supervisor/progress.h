// Says on standard error how far a long run is, and how long is left.
#pragma once

#include "tools/supervisor/scheduler.h"

// What the supervisor knows of one worker.
typedef struct {
    enum {
        WORKER_ABSENT, // it is not ready yet, or is lost
        WORKER_FREE,
        WORKER_BUSY,
    } state;
    Chunk chunk;  // that it has while it is busy
    double share; // of that chunk that is done, from 0 to 1
} WorkerState;

// The times are by seconds_now().
typedef struct {
    bool on_terminal;      // so each line replaces the last
    bool visible;          // such a line is there, and must be cleared before other text
    int job;               // that is shown, or -1 before the first
    int first_job;         // that was shown
    double share_at_start; // of `job`, when it was first shown
    double run_start;
    double first_job_start; // when `first_job` was first shown
    double job_start;       // when `job` was
    double last_shown;      // when the last line was printed
} Progress;

Progress progress_start(void);

// Prints a line about the first job that is not reported, if a line is due.
void progress_show(Progress *progress, const Scheduler *scheduler, const WorkerState *workers,
                   int worker_count);
void progress_show_timing(Progress *progress, const Scheduler *scheduler, int job);
void progress_clear(Progress *progress);

void progress_note(Progress *progress, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// `seconds` is a worker's estimate for the whole job.
void progress_warn_of_slowness(Progress *progress, const Scheduler *scheduler, int job,
                               double seconds, const char *why);
