#include "tools/supervisor/supervisor.h"

#include <stdlib.h>

#include "conformance/results/copy.h"
#include "conformance/results/merge.h"
#include "support/assert.h"
#include "tools/options/command_line.h"
#include "tools/supervisor/checkpoint.h"
#include "tools/supervisor/identity.h"
#include "tools/supervisor/interruption.h"
#include "tools/supervisor/message.h"
#include "tools/supervisor/progress.h"
#include "tools/supervisor/timing_pass.h"
#include "tools/supervisor/worker_pool.h"

// How long an interrupted run waits for the rows of the chunks that workers have.
enum { GRACE_SECONDS = 5 };

typedef enum {
    RUN_STARTING,  // no worker has announced the providers and jobs, so there is no scheduler
    RUN_CANCELLED, // it was interrupted while starting
    RUN_WORKING,
    RUN_HALTING, // it was interrupted while working, and gives out no more chunks
} RunState;

typedef struct {
    const Options *options;
    RowHandler *on_row; // or NULL
    void *context;      // for `on_row`
    Gathered *gathered;
    Text identity; // see identity.h
    Error *error;
    Progress progress;
    RunState state;
    Checkpoint checkpoint;
    WorkerPool pool;
    Scheduler scheduler;
    WorkerState *workers; // one for each of the pool's, from RUN_WORKING on
    double halt_time;     // when RUN_HALTING began
} Supervisor;

static bool has_begun(const Supervisor *supervisor) { return supervisor->state >= RUN_WORKING; }

static bool is_interrupted(const Supervisor *supervisor) {
    return supervisor->state == RUN_CANCELLED || supervisor->state == RUN_HALTING;
}

// Of the chunk that a worker was last given.
static JobProgress *job_of(const Supervisor *supervisor, int number) {
    return &supervisor->scheduler.jobs[supervisor->workers[number].chunk.job];
}

// Takes over the announcement's memory.
static void gather_announcement(Supervisor *supervisor, Message *announcement) {
    const Options *options = supervisor->options;
    Gathered *gathered = supervisor->gathered;
    Environment *environment = &gathered->results.environment;
    Arena *arena = &gathered->results.arena;
    arena_adopt(arena, &announcement->results.arena);
    *environment = announcement->results.environment;
    gathered->providers = announcement->providers;
    if (supervisor->pool.size > 1 && !pool_shares_a_device(&supervisor->pool))
        *(options->ranks != NULL ? &environment->ranks : &environment->devices) =
            KNOWN(MaybeCount, (Count)supervisor->pool.size);
    if (options->request.shard_count == 0)
        return;
    // A shard has all that `merge` needs to end as one run would have.
    Shard shard = {(Count)options->request.shard + 1, options->request.shard_count,
                   arena_text(arena, text_string(&supervisor->identity)),
                   .providers = gathered->providers};
    for (int i = 0; i < options->literal_count; i++)
        LIST_ADD(arena, shard.named, options->literal_functions[i]);
    gathered->results.shard = ARENA_COPY(arena, &shard);
}

static bool begin_run(Supervisor *supervisor, Message *announcement) {
    const Options *options = supervisor->options;
    WorkerPool *pool = &supervisor->pool;
    Error *error = supervisor->error;
    if (options->ranks == NULL && !pool_add_workers(pool, announcement->worker_count, error))
        return false;
    write_identity(&supervisor->identity, options, announcement);
    gather_announcement(supervisor, announcement);
    supervisor->workers = calloc((size_t)pool->size, sizeof *supervisor->workers);
    if (supervisor->workers == NULL || supervisor->identity.failed)
        return fail_for_memory(error);
    supervisor->state = RUN_WORKING;
    // Each part of a job would be compiled anew, so the workers of one device take whole jobs.
    int sharing_a_job = pool_shares_a_device(pool) ? 1 : pool->size;
    return scheduler_open(&supervisor->scheduler, &options->request, announcement->job_count,
                          sharing_a_job, options->checkpoint != NULL, error) &&
           checkpoint_resume(&supervisor->checkpoint, options, text_string(&supervisor->identity),
                             &supervisor->scheduler, error);
}

static bool check_like_the_others(Supervisor *supervisor, int number, const Message *announcement) {
    Text identity = {0};
    write_identity(&identity, supervisor->options, announcement);
    bool alike = check_same_identity(text_string(&supervisor->identity), text_string(&identity),
                                     supervisor->error);
    text_free(&identity);
    return alike || fail(supervisor->error, ERROR_UNAVAILABLE, "%s is not like the others: it %s",
                         pool_name(&supervisor->pool, number).text, supervisor->error->message);
}

// Two kinds of result are dropped. A provisional one serves only to show what an interrupted run
// had. And a provider's failure during an interruption may come from the signal, which can end a
// compiler.
static bool take_chunk(Supervisor *supervisor, int number, const Message *result) {
    WorkerState *worker = &supervisor->workers[number];
    Error *error = supervisor->error;
    assert(worker->state == WORKER_BUSY);
    worker->state = WORKER_FREE;
    if (result->results.rows.count == 0) // even a skipped provider has one
        return fail(error, ERROR_FAILED, "a worker's results for %s were lost",
                    scheduler_case(&supervisor->scheduler, worker->chunk.job)->function->name);
    if (supervisor->state == RUN_WORKING
            ? result->reach.provisional
            : job_progress_would_lose(job_of(supervisor, number), result)) {
        job_progress_put_back(job_of(supervisor, number), &worker->chunk);
        return true;
    }
    bool is_check = supervisor->scheduler.unchecked_count > 0;
    if (!is_check && supervisor->checkpoint.state == CHECKPOINT_CURRENT)
        supervisor->checkpoint.state = CHECKPOINT_STALE;
    if (scheduler_commit(&supervisor->scheduler, &worker->chunk, result, error))
        return true;
    if (!is_check)
        return fail(error, ERROR_FAILED, "a piece does not fit the others: %s", error->message);
    error_set(error, ERROR_USAGE, "does not fit: %s", error->message);
    return checkpoint_refuse(&supervisor->checkpoint, error);
}

static bool take_failure(Supervisor *supervisor, int number, const Message *event) {
    Label name = pool_name(&supervisor->pool, number);
    if (has_begun(supervisor) && supervisor->workers[number].state == WORKER_BUSY &&
        event->results.rows.count > 0)
        job_progress_abort(job_of(supervisor, number), &event->results);
    return fail(supervisor->error, event->error_kind, "%s%s%s", name.text,
                *name.text != '\0' ? ": " : "", event->text);
}

static void lose_rank(Supervisor *supervisor, int number) {
    WorkerState *worker = &supervisor->workers[number];
    if (worker->state == WORKER_BUSY)
        job_progress_put_back(job_of(supervisor, number), &worker->chunk);
    worker->state = WORKER_ABSENT;
    progress_note(&supervisor->progress,
                  "rank %d has been silent for %g s; the others take over its work", number,
                  supervisor->options->timeout);
}

// A GPU may admit only one process. The first worker is enough, so the run goes on without this
// one.
static bool do_without(Supervisor *supervisor, int number) {
    if (number == 0 || !pool_shares_a_device(&supervisor->pool) ||
        supervisor->workers[number].state != WORKER_ABSENT)
        return false;
    pool_dismiss(&supervisor->pool, number);
    progress_note(&supervisor->progress, "%s. The run goes on without it",
                  supervisor->error->message);
    return true;
}

static void halt(Supervisor *supervisor) {
    if (is_interrupted(supervisor))
        return;
    supervisor->state = has_begun(supervisor) ? RUN_HALTING : RUN_CANCELLED;
    supervisor->halt_time = seconds_now();
    pool_halt(&supervisor->pool);
    checkpoint_save(&supervisor->checkpoint, &supervisor->scheduler, true);
}

static bool take_event(Supervisor *supervisor, int number, Message *event) {
    if (event->kind == MESSAGE_FAILURE && !is_interrupted(supervisor))
        return take_failure(supervisor, number, event) || do_without(supervisor, number);
    if (event->kind == MESSAGE_ENVIRONMENT && !is_interrupted(supervisor))
        return has_begun(supervisor) ? check_like_the_others(supervisor, number, event) ||
                                           do_without(supervisor, number)
                                     : begin_run(supervisor, event);
    if (event->kind == MESSAGE_INTERRUPTED)
        halt(supervisor);
    if (!has_begun(supervisor))
        return true;
    WorkerState *worker = &supervisor->workers[number];
    if (event->kind == MESSAGE_ROWS)
        return take_chunk(supervisor, number, event);
    if (event->kind == MESSAGE_READY)
        worker->state = WORKER_FREE;
    else if (event->kind == MESSAGE_FAILURE)
        worker->state = WORKER_ABSENT;
    else if (event->kind == MESSAGE_VANISHED)
        lose_rank(supervisor, number);
    else if (event->kind == MESSAGE_SLOW)
        progress_warn_of_slowness(&supervisor->progress, &supervisor->scheduler, worker->chunk.job,
                                  event->number, event->text);
    else if (event->kind == MESSAGE_PROGRESS)
        worker->share = event->number;
    return true;
}

static bool assign_chunks(Supervisor *supervisor) {
    for (int number = 0; number < supervisor->pool.size && supervisor->state == RUN_WORKING;
         number++) {
        WorkerState *worker = &supervisor->workers[number];
        if (worker->state != WORKER_FREE)
            continue;
        if (!scheduler_take(&supervisor->scheduler, &worker->chunk, supervisor->error))
            return false;
        if (worker->chunk.job < 0)
            break;
        Message item = {
            .kind = MESSAGE_ITEM, .chunk = worker->chunk, .lost = job_of(supervisor, number)->lost};
        if (worker->chunk.found != NULL)
            item.results.rows = *worker->chunk.found;
        worker->state = WORKER_BUSY;
        worker->share = 0;
        pool_assign(&supervisor->pool, number, &item);
    }
    return true;
}

// A finished shard keeps its rows fit for merging. The measured rows of `eval` need no finishing.
static bool report_job(Supervisor *supervisor, const JobProgress *progress) {
    const Request *request = &supervisor->options->request;
    Gathered *gathered = supervisor->gathered;
    bool complete = progress->state == JOB_DONE;
    Results *results = &gathered->results;
    FOR_EACH (merged, progress->merged.rows) {
        Row row = row_copy(&results->arena, merged);
        bool stays = row.evaluation != NULL || (complete && request->shard_count > 0);
        if (results->arena.failed)
            return fail_for_memory(supervisor->error);
        if (!stays && !finish_row(&results->arena, &row, complete, supervisor->error))
            return fail(supervisor->error, ERROR_INTERNAL, "%s", supervisor->error->message);
        LIST_ADD(&results->arena, results->rows, row);
        progress_clear(&supervisor->progress);
        if (supervisor->on_row != NULL && !supervisor->options->speed)
            supervisor->on_row(supervisor->context, gathered, &row);
    }
    results_append(results, &(Results){.comparisons = progress->merged.comparisons});
    return !results->arena.failed || fail_for_memory(supervisor->error);
}

// Nothing is shown of a checkpoint until all of it is known to fit.
static bool report_jobs(Supervisor *supervisor, bool all) {
    Scheduler *scheduler = &supervisor->scheduler;
    while (scheduler->next_to_report < scheduler->job_count && scheduler->unchecked_count == 0 &&
           (all || scheduler->jobs[scheduler->next_to_report].state == JOB_DONE))
        if (!report_job(supervisor, &scheduler->jobs[scheduler->next_to_report++]))
            return false;
    return true;
}

static bool has_halted(const Supervisor *supervisor) {
    bool busy = false;
    for (int number = 0; supervisor->state == RUN_HALTING && number < supervisor->pool.size;
         number++)
        busy |= supervisor->workers[number].state == WORKER_BUSY;
    return is_interrupted(supervisor) &&
           (!busy || seconds_now() > supervisor->halt_time + GRACE_SECONDS);
}

static bool run_pool(Supervisor *supervisor) {
    const Scheduler *scheduler = &supervisor->scheduler;
    while (!has_begun(supervisor) || scheduler->next_to_report < scheduler->job_count) {
        if (has_halted(supervisor))
            return fail(supervisor->error, ERROR_FAILED,
                        "interrupted, so the results are partial. %s",
                        supervisor->options->checkpoint != NULL
                            ? "The same command goes on from here"
                            : "With --checkpoint FILE a run can go on later");
        int number = 0;
        Message event = pool_next_event(&supervisor->pool, &number);
        if (was_interrupted())
            halt(supervisor);
        bool ok = event.kind == MESSAGE_NONE || take_event(supervisor, number, &event);
        message_free(&event);
        if (!ok || (has_begun(supervisor) &&
                    !(assign_chunks(supervisor) && report_jobs(supervisor, false))))
            return false;
        if (has_begun(supervisor))
            progress_show(&supervisor->progress, scheduler, supervisor->workers,
                          supervisor->pool.size);
        checkpoint_save(&supervisor->checkpoint, scheduler,
                        supervisor->state == RUN_HALTING && supervisor->pool.size == 1);
    }
    return true;
}

static void show_timed_row(void *context, const Row *row) {
    const Supervisor *supervisor = context;
    if (supervisor->on_row != NULL)
        supervisor->on_row(supervisor->context, supervisor->gathered, row);
}

bool supervise(const Options *options, RowHandler *on_row, void *context, Gathered *gathered,
               Error *error) {
    *gathered = (Gathered){0};
    Supervisor *supervisor = &(Supervisor){options,  on_row,         context,
                                           gathered, .error = error, .progress = progress_start()};
    bool finished = checkpoint_open(&supervisor->checkpoint, options->checkpoint, error) &&
                    pool_open(&supervisor->pool, options, error) && run_pool(supervisor);
    checkpoint_save(&supervisor->checkpoint, &supervisor->scheduler, true);
    if (!finished && supervisor->scheduler.jobs != NULL)
        report_jobs(supervisor, true);
    if (supervisor->scheduler.unchecked_count > 0 ||
        (!finished && error->kind == ERROR_USAGE && gathered->results.rows.count == 0))
        gathered_free(gathered); // which must not replace earlier results
    progress_clear(&supervisor->progress);
    pool_close(&supervisor->pool);
    checkpoint_close(&supervisor->checkpoint);
    if (options->speed)
        time_rows(&(TimingPass){options, &supervisor->scheduler, text_string(&supervisor->identity),
                                &supervisor->progress, &gathered->results, show_timed_row,
                                supervisor},
                  finished ? NULL : "the run was cut short");
    scheduler_close(&supervisor->scheduler);
    text_free(&supervisor->identity);
    free(supervisor->workers);
    return finished;
}

void gathered_free(Gathered *gathered) {
    results_free(&gathered->results);
    *gathered = (Gathered){0};
}

bool gathered_finish(Gathered *gathered, const Options *options, const Error *stop) {
    Results *results = &gathered->results;
    if (results->environment.date == NULL)
        return false;
    if (options->command != COMMAND_MERGE) {
        Texts words = rule_words(&results->arena, options);
        results->environment.rule_options = ARENA_COPY(&results->arena, &words);
    }
    results->is_evaluation = options->command == COMMAND_EVAL;
    results->cut_short = stop != NULL ? text_as_written(&results->arena, stop->message) : NULL;
    return true;
}
