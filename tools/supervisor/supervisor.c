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
    Crew crew;
    Agenda agenda;
    Post *posts;      // for each hand; NULL until one has spoken
    double halt_time; // 0 unless it was interrupted
} Supervisor;

static bool begin_run(Supervisor *supervisor, const json_t *announcement) {
    const Options *options = supervisor->options;
    Gathered *gathered = supervisor->gathered;
    Crew *crew = &supervisor->crew;
    Error *error = supervisor->error;
    if (options->all_devices && options->ranks == NULL &&
        !crew_take_devices(crew, (int)json_count_at(announcement, "devices"), error))
        return false;
    gathered->environment = json_incref(json_object_get(announcement, "environment"));
    gathered->entrants = json_incref(json_object_get(announcement, "entrants"));
    gathered->identity = run_identity(options, announcement);
    if (crew->size > 1)
        json_object_set_new(gathered->environment, options->ranks != NULL ? "ranks" : "devices",
                            json_integer(crew->size));
    supervisor->posts = calloc((size_t)crew->size, sizeof *supervisor->posts);
    return (supervisor->posts != NULL || fail_for_memory(error)) &&
           agenda_open(&supervisor->agenda, &options->request,
                       (int)json_count_at(announcement, "steps"), crew->size,
                       options->checkpoint != NULL, error) &&
           checkpoint_resume(&supervisor->checkpoint, options, gathered->identity,
                             &supervisor->agenda, error);
}

static bool check_like_the_others(Supervisor *supervisor, int hand, const json_t *announcement) {
    json_t *identity = run_identity(supervisor->options, announcement);
    bool alike = check_same_identity(supervisor->gathered->identity, identity, supervisor->error);
    json_decref(identity);
    return alike || fail(supervisor->error, ERROR_UNAVAILABLE, "%s is not like the others: it %s",
                         crew_name(&supervisor->crew, hand).text, supervisor->error->message);
}

// A provisional piece is only for showing what an interrupted run had. And the signal may have
// ended a compiler, which is no fault of the provider's.
static bool take_piece(Supervisor *supervisor, int hand, const json_t *result) {
    Post *post = &supervisor->posts[hand];
    Error *error = supervisor->error;
    post->state = POST_FREE;
    if (json_array_size(json_object_get(result, "rows")) == 0) // even a skipped provider has one
        return fail(error, ERROR_FAILED, "a worker's results for %s were lost",
                    agenda_case(&supervisor->agenda, post->piece.step)->function->name);
    if (supervisor->halt_time == 0
            ? json_is_true(json_object_get(result, "provisional"))
            : entry_would_lose(&supervisor->agenda.entries[post->piece.step], result)) {
        agenda_put_back(&supervisor->agenda, &post->piece);
        return true;
    }
    bool checks = supervisor->agenda.unchecked > 0;
    supervisor->checkpoint.is_stale |= !checks;
    if (agenda_settle(&supervisor->agenda, &post->piece, result, error))
        return true;
    if (!checks)
        return fail(error, ERROR_FAILED, "a piece does not fit the others: %s", error->message);
    error_set(error, ERROR_USAGE, "does not fit: %s", error->message);
    return checkpoint_refuse(&supervisor->checkpoint, error);
}

static bool take_failure(Supervisor *supervisor, int hand, const json_t *event) {
    Label name = crew_name(&supervisor->crew, hand);
    json_t *rows = json_object_get(event, "unfinished");
    if (supervisor->posts != NULL && supervisor->posts[hand].state == POST_BUSY &&
        json_array_size(rows) > 0)
        entry_spoil(&supervisor->agenda.entries[supervisor->posts[hand].piece.step], rows);
    return fail(supervisor->error, (ErrorKind)json_count_at(event, "kind"), "%s%s%s", name.text,
                *name.text != '\0' ? ": " : "", json_text(event, "failure"));
}

static void lose_rank(Supervisor *supervisor, int hand) {
    Post *post = &supervisor->posts[hand];
    if (post->state == POST_BUSY)
        agenda_put_back(&supervisor->agenda, &post->piece);
    post->state = POST_ABSENT;
    progress_note(&supervisor->progress,
                  "rank %d has been silent for %g s; the others take over its work", hand,
                  supervisor->options->timeout);
}

static void halt(Supervisor *supervisor) {
    if (supervisor->halt_time > 0)
        return;
    supervisor->halt_time = seconds_now();
    crew_halt(&supervisor->crew);
    checkpoint_save(&supervisor->checkpoint, &supervisor->agenda, true);
}

static bool take_event(Supervisor *supervisor, int hand, const json_t *event) {
    if (json_object_get(event, "failure") != NULL && supervisor->halt_time == 0)
        return take_failure(supervisor, hand, event);
    if (json_object_get(event, "environment") != NULL && supervisor->halt_time == 0)
        return supervisor->posts == NULL ? begin_run(supervisor, event)
                                         : check_like_the_others(supervisor, hand, event);
    if (json_object_get(event, "interrupted") != NULL)
        halt(supervisor);
    if (supervisor->posts == NULL)
        return true;
    Post *post = &supervisor->posts[hand];
    if (json_object_get(event, "rows") != NULL)
        return take_piece(supervisor, hand, event);
    if (json_object_get(event, "ready") != NULL)
        post->state = POST_FREE;
    else if (json_object_get(event, "failure") != NULL)
        post->state = POST_ABSENT;
    else if (json_object_get(event, "vanished") != NULL)
        lose_rank(supervisor, hand);
    else if (json_object_get(event, "slow") != NULL)
        progress_warn_of_slowness(&supervisor->progress, &supervisor->agenda, post->piece.step,
                                  event);
    else if (json_object_get(event, "progress") != NULL)
        post->share = json_number_value(json_object_get(event, "progress"));
    return true;
}

static bool hand_out(Supervisor *supervisor) {
    for (int hand = 0; hand < supervisor->crew.size && supervisor->halt_time == 0; hand++) {
        Post *post = &supervisor->posts[hand];
        if (post->state != POST_FREE)
            continue;
        if (!agenda_take(&supervisor->agenda, &post->piece, supervisor->error))
            return false;
        if (post->piece.step < 0)
            break;
        json_t *order = order_for_piece(&post->piece);
        json_object_set_new(order, "lost",
                            json_count(supervisor->agenda.entries[post->piece.step].lost));
        post->state = POST_BUSY;
        post->share = 0;
        crew_give(&supervisor->crew, hand, order);
    }
    return true;
}

// A finished shard keeps its rows fit for joining.
static bool report_step(Supervisor *supervisor, const Entry *entry) {
    const Request *request = &supervisor->options->request;
    Gathered *gathered = supervisor->gathered;
    bool complete = entry_is_done(entry);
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
    Agenda *agenda = &supervisor->agenda;
    while (agenda->front < agenda->step_count && agenda->unchecked == 0 &&
           (all || entry_is_done(&agenda->entries[agenda->front])))
        if (!report_step(supervisor, &agenda->entries[agenda->front++]))
            return false;
    return true;
}

static bool has_halted(const Supervisor *supervisor) {
    bool busy = false;
    for (int hand = 0; supervisor->posts != NULL && hand < supervisor->crew.size; hand++)
        busy |= supervisor->posts[hand].state == POST_BUSY;
    return supervisor->halt_time > 0 &&
           (!busy || seconds_now() > supervisor->halt_time + GRACE_SECONDS);
}

static bool run_crew(Supervisor *supervisor) {
    const Agenda *agenda = &supervisor->agenda;
    while (supervisor->posts == NULL || agenda->front < agenda->step_count) {
        if (has_halted(supervisor))
            return fail(supervisor->error, ERROR_FAILED,
                        "interrupted, so the results are partial. %s",
                        supervisor->options->checkpoint != NULL
                            ? "The same command goes on from here"
                            : "With --checkpoint FILE a run can go on later");
        int hand = 0;
        json_t *event = crew_next_event(&supervisor->crew, &hand);
        if (was_interrupted())
            halt(supervisor);
        bool sound = event == NULL || take_event(supervisor, hand, event);
        json_decref(event);
        if (!sound || (supervisor->posts != NULL &&
                       !(hand_out(supervisor) && report_steps(supervisor, false))))
            return false;
        if (supervisor->posts != NULL)
            progress_show(&supervisor->progress, agenda, supervisor->posts);
        checkpoint_save(&supervisor->checkpoint, agenda,
                        supervisor->halt_time > 0 && supervisor->crew.size == 1);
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
        (Supervisor){options, handle, context, gathered, error, progress_start(), .posts = NULL};
    bool finished = checkpoint_open(&supervisor->checkpoint, options->checkpoint, error) &&
                    crew_open(&supervisor->crew, options, error) && run_crew(supervisor);
    checkpoint_save(&supervisor->checkpoint, &supervisor->agenda, true);
    if (!finished && supervisor->posts != NULL && supervisor->agenda.entries != NULL)
        report_steps(supervisor, true);
    if (supervisor->agenda.unchecked > 0 ||
        (!finished && error->kind == ERROR_USAGE && json_array_size(gathered->rows) == 0))
        gathered_free(gathered); // which must not replace earlier results
    progress_clear(&supervisor->progress);
    crew_close(&supervisor->crew);
    checkpoint_close(&supervisor->checkpoint);
    agenda_close(&supervisor->agenda);
    free(supervisor->posts);
    free(supervisor);
    return finished;
}
