// What is done of one step, and what a checkpoint keeps of it.
#pragma once

#include "conformance/sweep/chunk.h"
#include "generators/portable.h"
#include "support/error.h"
#include "tools/supervisor/index_set.h"

typedef struct {
    bool is_outlined, is_timed;
    Stretch whole;       // this run's share of the step
    IndexSet left, free; // not done; and of that, not handed out
    bool needs_rows;     // even if nothing is left: to have any, or to check those of a checkpoint
    bool awaits_rows;    // that piece is out
    bool needs_retrial;  // first, of the piece in which the record lost a provider
    bool was_estimated;
    Count grain;                // a piece below this size is not worth its cost
    u64 lost;                   // a bit for each provider that has failed
    json_t *rows, *comparisons; // of the pieces so far, joined
    // For a checkpoint: "left", "results" and "comparisons". After a provider's failure also the
    // order that "failed", and the record from "before" it, if there was one.
    json_t *record;
    bool is_spoilt; // the record is to stay as it is
} StepProgress;

// From a record, or from nothing if that is NULL. False if it does not fit `whole`.
bool step_progress_restore(StepProgress *entry, json_t *record);

// The piece that `needs_rows` asks for.
Chunk step_progress_check(const StepProgress *entry, int step);

// `result` is a hand's event. Fails with ERROR_USAGE if it does not fit what the step has so far.
bool step_progress_commit(StepProgress *entry, const Chunk *chunk, const json_t *result,
                          bool is_kept, Error *error);

// Whether the result would cost it a provider, or is of a retrial, which counts only if it ran out.
bool step_progress_would_lose(const StepProgress *entry, const json_t *result);

// After a failure that ends the run: these rows stand for what the step had.
void step_progress_spoil(StepProgress *entry, json_t *rows);

bool step_progress_is_done(const StepProgress *entry);

// Whether it has a record that is not yet known to fit.
bool step_progress_is_unchecked(const StepProgress *entry);
void step_progress_clear(StepProgress *entry);
