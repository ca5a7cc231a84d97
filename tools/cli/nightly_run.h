// The run that a nightly config asks for.
#pragma once

#include "tools/cli/nightly_config.h"
#include "tools/cli/review.h"

typedef struct {
    Options options;
    TextList words; // which the options point into
    Path scratch, replay;
} NightlyRun;

// Refuses a config that is no valid run.
bool nightly_run_open(NightlyRun *run, const char *program, const NightlyConfig *config,
                      Error *error);
void nightly_run_close(NightlyRun *run);

// Replays the inputs of the rows `found`. What could not run is noted in the review, and clears
// *complete. False if there are no results at all.
bool nightly_run_measure(NightlyRun *run, const Results *found, Review *review, bool *complete,
                         Results *results, Error *error);
