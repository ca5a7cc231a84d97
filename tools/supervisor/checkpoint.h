// The file from which a run goes on. docs/scaling.md has its format.
#pragma once

#include "tools/options/options.h"
#include "tools/supervisor/scheduler.h"

// Start from {0}. Without a path, nothing is read or written.
typedef struct {
    const char *path;
    json_t *stored;   // what the file held at first, or NULL
    json_t *identity; // NULL until that is known to be of this run
    bool is_stale, has_warned;
    double next_write;
} Checkpoint;

// A missing or empty file is a new checkpoint.
bool checkpoint_open(Checkpoint *checkpoint, const char *path, Error *error);
void checkpoint_close(Checkpoint *checkpoint);

// Refuses that of another run, and otherwise fills the agenda from it.
bool checkpoint_resume(Checkpoint *checkpoint, const Options *options, const json_t *identity,
                       Scheduler *scheduler, Error *error);

// If it is stale; and unless `now`, only so often that writing takes a tenth of the time. A failure
// is a warning, since the run itself can go on.
void checkpoint_save(Checkpoint *checkpoint, const Scheduler *scheduler, bool now);

// Adds the file's name and the remedy to a message that goes on from the name. Gives false.
bool checkpoint_refuse(const Checkpoint *checkpoint, Error *error);
