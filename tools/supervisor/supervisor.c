#include "tools/supervisor/supervisor.h"

#include <stdlib.h>

#include "conformance/results/join.h"
#include "support/json.h"
#include "tools/supervisor/checkpoint.h"
#include "tools/supervisor/identity.h"
#include "tools/supervisor/interruption.h"
#include "tools/supervisor/progress.h"
#include "tools/supervisor/work_item.h"
#include "tools/supervisor/worker_pool.h"

// How long an interrupted run waits for the inputs in flight.
enum { GRACE_SECONDS = 5 };

typedef struct {
    const Options *options;
    RowHandler *handle;
    void *context;
    Gathered *gathered;
    Error *error;
    Progress progress;
    Checkpoint checkpoint;
    WorkerPool pool;
    Scheduler scheduler;
    WorkerState *states; // for each hand; NULL until one has spoken
    double halt_time;    // 0 unless it was interrupted
} Supervisor;

static bool begin_run(Supervisor *supervisor, const json_t *announcement) {
    const Options *options = supervisor->options;
    Gathered *gathered = supervisor->gathered;
    WorkerPool *pool = &supervisor->pool;
    Error *error = supervisor->error;
    if (options->all_devices && options->ranks == NULL &&
        !pool_take_devices(pool, (int)json_count_at(announcement, "devices"), error))
        return false;
    gathered->environment = json_incref(json_object_get(announcement, "environment"));
    gathered->slots = json_incref(json_object_get(announcement, "entrants"));
    gathered->identity = run_identity(options, announcement);
    if (pool->size > 1)
        json_object_set_new(gathered->environment, options->ranks != NULL ? "ranks" : "devices",
                            json_integer(pool->size));
    supervisor->states = calloc((size_t)pool->size, sizeof *supervisor->states);
    return (supervisor->states != NULL || fail_for_memory(error)) &&
           scheduler_open(&supervisor->scheduler, &options->request,
                          (int)json_count_at(announcement, "steps"), pool->size,
                          options->checkpoint != NULL, error) &&
           checkpoint_resume(&supervisor->checkpoint, options, gathered->identity,
                             &supervisor->scheduler, error);
}

static bool check_like_the_others(Supervisor *supervisor, int handle, const json_t *announcement) {
    json_t *identity = run_identity(supervisor->options, announcement);
    bool alike = check_same_identity(supervisor->gathered->identity, identity, supervisor->error);
    json_decref(identity);
    return alike || fail(supervisor->error, ERROR_UNAVAILABLE, "%s is not like the others: it %s",
                         pool_name(&supervisor->pool, handle).text, supervisor->error->message);
}

// A provisional piece is only for showing what an interrupted run had. And the signal may have
// ended a compiler, which is no fault of the provider's.
static bool take_chunk(Supervisor *supervisor, int handle, const json_t *result) {
    WorkerState *state = &supervisor->states[handle];
    Error *error = supervisor->error;
    state->state = STATE_FREE;
    if (json_array_size(json_object_get(result, "rows")) == 0) // even a skipped provider has one
        return fail(error, ERROR_FAILED, "a worker's results for %s were lost",
                    scheduler_case(&supervisor->scheduler, state->chunk.step)->function->name);
    if (supervisor->halt_time == 0
            ? json_is_true(json_object_get(result, "provisional"))
            : step_progress_would_lose(&supervisor->scheduler.entries[state->chunk.step], result)) {
        scheduler_put_back(&supervisor->scheduler, &state->chunk);
        return true;
    }
    bool checks = supervisor->scheduler.unchecked > 0;
    supervisor->checkpoint.is_stale |= !checks;
    if (scheduler_commit(&supervisor->scheduler, &state->chunk, result, error))
        return true;
    if (!checks)
        return fail(error, ERROR_FAILED, "a piece does not fit the others: %s", error->message);
    error_set(error, ERROR_USAGE, "does not fit: %s", error->message);
    return checkpoint_refuse(&supervisor->checkpoint, error);
}

static bool take_failure(Supervisor *supervisor, int handle, const json_t *event) {
    Label name = pool_name(&supervisor->pool, handle);
    json_t *rows = json_object_get(event, "unfinished");
    if (supervisor->states != NULL && supervisor->states[handle].state == STATE_BUSY &&
        json_array_size(rows) > 0)
        step_progress_spoil(&supervisor->scheduler.entries[supervisor->states[handle].chunk.step],
                            rows);
    return fail(supervisor->error, (ErrorKind)json_count_at(event, "kind"), "%s%s%s", name.text,
                *name.text != '\0' ? ": " : "", json_text(event, "failure"));
}

static void lose_rank(Supervisor *supervisor, int handle) {
    WorkerState *state = &supervisor->states[handle];
    if (state->state == STATE_BUSY)
        scheduler_put_back(&supervisor->scheduler, &state->chunk);
    state->state = STATE_ABSENT;
    progress_note(&supervisor->progress,
                  "rank %d has been silent for %g s; the others take over its work", handle,
                  supervisor->options->timeout);
}

static void halt(Supervisor *supervisor) {
    if (supervisor->halt_time > 0)
        return;
    supervisor->halt_time = seconds_now();
    pool_halt(&supervisor->pool);
    checkpoint_save(&supervisor->checkpoint, &supervisor->scheduler, true);
}

static bool take_event(Supervisor *supervisor, int handle, const json_t *event) {
    if (json_object_get(event, "failure") != NULL && supervisor->halt_time == 0)
        return take_failure(supervisor, handle, event);
    if (json_object_get(event, "environment") != NULL && supervisor->halt_time == 0)
        return supervisor->states == NULL ? begin_run(supervisor, event)
                                          : check_like_the_others(supervisor, handle, event);
    if (json_object_get(event, "interrupted") != NULL)
        halt(supervisor);
    if (supervisor->states == NULL)
        return true;
    WorkerState *state = &supervisor->states[handle];
    if (json_object_get(event, "rows") != NULL)
        return take_chunk(supervisor, handle, event);
    if (json_object_get(event, "ready") != NULL)
        state->state = STATE_FREE;
    else if (json_object_get(event, "failure") != NULL)
        state->state = STATE_ABSENT;
    else if (json_object_get(event, "vanished") != NULL)
        lose_rank(supervisor, handle);
    else if (json_object_get(event, "slow") != NULL)
        progress_warn_of_slowness(&supervisor->progress, &supervisor->scheduler, state->chunk.step,
                                  event);
    else if (json_object_get(event, "progress") != NULL)
        state->share = json_number_value(json_object_get(event, "progress"));
    return true;
}

static bool hand_out(Supervisor *supervisor) {
    for (int handle = 0; handle < supervisor->pool.size && supervisor->halt_time == 0; handle++) {
        WorkerState *state = &supervisor->states[handle];
        if (state->state != STATE_FREE)
            continue;
        if (!scheduler_take(&supervisor->scheduler, &state->chunk, supervisor->error))
            return false;
        if (state->chunk.step < 0)
            break;
        json_t *order = order_for_chunk(&state->chunk);
        json_object_set_new(order, "lost",
                            json_count(supervisor->scheduler.entries[state->chunk.step].lost));
        state->state = STATE_BUSY;
        state->share = 0;
        pool_give(&supervisor->pool, handle, order);
    }
    return true;
}

// A finished shard keeps its rows fit for joining.
static bool report_step(Supervisor *supervisor, const StepProgress *entry) {
    const Request *request = &supervisor->options->request;
    Gathered *gathered = supervisor->gathered;
    bool complete = step_progress_is_done(entry);
    for (size_t i = 0; i < json_array_size(entry->rows); i++) {
        json_t *row = json_array_get(entry->rows, i);
        bool stays = row_is_measured(row) && request->argument_count > 0;
        stays |= complete && request->shard_count > 0;
        row = stays ? json_incref(row) : finish_row(row, complete, supervisor->error);
        if (json_array_append_new(gathered->rows, row) != 0)
            return fail(supervisor->error, ERROR_INTERNAL, "%s", supervisor->error->message);
        progress_clear(&supervisor->progress);
        if (supervisor->handle != NULL)
            supervisor->handle(supervisor->context, gathered, row);
    }
    json_array_extend(gathered->comparisons, entry->comparisons);
    return true;
}

// Nothing is shown of a checkpoint until all of it is known to fit.
static bool report_steps(Supervisor *supervisor, bool all) {
    Scheduler *scheduler = &supervisor->scheduler;
    while (scheduler->front < scheduler->step_count && scheduler->unchecked == 0 &&
           (all || step_progress_is_done(&scheduler->entries[scheduler->front])))
        if (!report_step(supervisor, &scheduler->entries[scheduler->front++]))
            return false;
    return true;
}

static bool has_halted(const Supervisor *supervisor) {
    bool busy = false;
    for (int handle = 0; supervisor->states != NULL && handle < supervisor->pool.size; handle++)
        busy |= supervisor->states[handle].state == STATE_BUSY;
    return supervisor->halt_time > 0 &&
           (!busy || seconds_now() > supervisor->halt_time + GRACE_SECONDS);
}

static bool run_pool(Supervisor *supervisor) {
    const Scheduler *scheduler = &supervisor->scheduler;
    while (supervisor->states == NULL || scheduler->front < scheduler->step_count) {
        if (has_halted(supervisor))
            return fail(supervisor->error, ERROR_FAILED,
                        "interrupted, so the results are partial. %s",
                        supervisor->options->checkpoint != NULL
                            ? "The same command goes on from here"
                            : "With --checkpoint FILE a run can go on later");
        int handle = 0;
        json_t *event = pool_next_event(&supervisor->pool, &handle);
        if (was_interrupted())
            halt(supervisor);
        bool sound = event == NULL || take_event(supervisor, handle, event);
        json_decref(event);
        if (!sound || (supervisor->states != NULL &&
                       !(hand_out(supervisor) && report_steps(supervisor, false))))
            return false;
        if (supervisor->states != NULL)
            progress_show(&supervisor->progress, scheduler, supervisor->states);
        checkpoint_save(&supervisor->checkpoint, scheduler,
                        supervisor->halt_time > 0 && supervisor->pool.size == 1);
    }
    return true;
}

bool supervise(const Options *options, RowHandler *handle, void *context, Gathered *gathered,
               Error *error) {
    *gathered = (Gathered){.rows = json_array(), .comparisons = json_array()};
    Supervisor *supervisor = calloc(1, sizeof *supervisor);
    if (supervisor == NULL)
        return fail_for_memory(error);
    *supervisor =
        (Supervisor){options, handle, context, gathered, error, progress_start(), .states = NULL};
    bool finished = checkpoint_open(&supervisor->checkpoint, options->checkpoint, error) &&
                    pool_open(&supervisor->pool, options, error) && run_pool(supervisor);
    checkpoint_save(&supervisor->checkpoint, &supervisor->scheduler, true);
    if (!finished && supervisor->states != NULL && supervisor->scheduler.entries != NULL)
        report_steps(supervisor, true);
    if (supervisor->scheduler.unchecked > 0 ||
        (!finished && error->kind == ERROR_USAGE && json_array_size(gathered->rows) == 0))
        gathered_free(gathered); // which must not replace earlier results
    progress_clear(&supervisor->progress);
    pool_close(&supervisor->pool);
    checkpoint_close(&supervisor->checkpoint);
    scheduler_close(&supervisor->scheduler);
    free(supervisor->states);
    free(supervisor);
    return finished;
}
