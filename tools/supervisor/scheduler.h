// The steps of a run, and which piece a free hand should get.
#pragma once

#include "conformance/request/request.h"
#include "tools/supervisor/step_progress.h"

typedef struct {
    const Request *request;
    int step_count, handle_count;
    bool is_kept; // in a checkpoint
    double start;
    int unchecked; // steps from a checkpoint
    int front;     // the first step that has not been reported
    StepProgress *entries;
} Scheduler;

bool scheduler_open(Scheduler *scheduler, const Request *request, int step_count, int handle_count,
                    bool is_kept, Error *error);
void scheduler_close(Scheduler *scheduler);

const Case *scheduler_case(const Scheduler *scheduler, int step);

// Names a step in a way that does not depend on the other functions of the run.
json_t *scheduler_step_name(const Scheduler *scheduler, int step);

// Goes on from an Entry's record.
bool scheduler_resume(Scheduler *scheduler, int step, json_t *record, Error *error);

// *piece has a negative step if there is none just now. It borrows `found`.
bool scheduler_take(Scheduler *scheduler, Chunk *chunk, Error *error);

// A piece that was not done.
void scheduler_put_back(Scheduler *scheduler, const Chunk *chunk);

// As step_progress_commit().
bool scheduler_commit(Scheduler *scheduler, const Chunk *chunk, const json_t *result, Error *error);
