#include "tools/supervisor/worker.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <unistd.h>

#include "conformance/run/runner.h"
#include "providers/platforms/loader/fork_guard.h"
#include "support/json.h"
#include "support/threads.h"
#include "tools/options/command_line.h"
#include "tools/supervisor/interruption.h"
#include "tools/supervisor/replay_context.h"
#include "tools/supervisor/work_item.h"

typedef struct {
    FILE *channel;        // WORKER_CHANNEL, for writing
    FILE *items;          // the same socket, for reading
    double last_progress; // when that event was last sent
} Worker;

static void send(Worker *worker, json_t *event) {
    exit_if_forked();
    fputc('\n', worker->channel); // ends whatever code under test wrote to this descriptor
    json_dumpf(event, worker->channel, JSON_COMPACT);
    fputc('\n', worker->channel);
    if (fflush(worker->channel) != 0)
        _exit(WORKER_CHANNEL_CLOSED);
    json_decref(event);
}

static void on_begin(void *worker, const Rows *rows) {
    send(worker, json_pack("{s:o}", "begin", rows_to_json(rows)));
}

static void on_progress(void *context, double share) {
    Worker *worker = context;
    if (seconds_now() - worker->last_progress < 0.1)
        return;
    worker->last_progress = seconds_now();
    send(worker, json_pack("{s:f}", "progress", share));
}

static void on_slow(void *worker, const char *why, double seconds) {
    send(worker, json_pack("{s:s, s:f}", "slow", why, "seconds", seconds));
}

static void on_finish(void *worker, const Results *results, Reach reach) {
    send(worker, work_result_event(&(WorkResult){*results, reach, 0}));
}

// Of the platform that has the most.
static int count_devices(const ProviderSet *provider_set) {
    int most = 0;
    for (const ProviderSlot *slot = provider_set->slots;
         slot < provider_set->slots + provider_set->count; slot++) {
        int count =
            slot->usable ? provider_set->platforms[slot->provider.platform].device_count : 0;
        most = count > most ? count : most;
    }
    return most;
}

static void announce(Worker *worker, const Schedule *schedule) {
    const ProviderSet *provider_set = schedule->provider_set;
    json_t *slots = json_array();
    for (const ProviderSlot *slot = provider_set->slots;
         slot < provider_set->slots + provider_set->count; slot++)
        json_array_append_new(
            slots, json_pack("{s:o, s:s, s:b, s:b}", "provider", json_any_text(slot->provider.name),
                             "platform", platform_name(slot->provider.platform), "literal",
                             slot->literal, "native", slot->provider.kind->fidelity == NULL));
    json_t *environment = provider_set_environment(provider_set);
    add_replay_context(environment, schedule->request);
    send(worker, json_pack("{s:o, s:i, s:o, s:i}", "environment", environment, "steps",
                           schedule->step_count, "entrants", slots, "devices",
                           count_devices(provider_set)));
}

// NULL when there are no more.
static json_t *next_item(Worker *worker) {
    char *line = NULL;
    size_t capacity = 0;
    send(worker, json_pack("{s:b}", "ready", true));
    json_t *item = getline(&line, &capacity, worker->items) > 0 ? json_loads(line, 0, NULL) : NULL;
    free(line);
    return item;
}

static bool run_item(Runner *runner, const json_t *item, Error *error) {
    const json_t *rows = json_object_get(item, "found");
    Results found = {0};
    Chunk chunk = work_item_chunk(item);
    chunk.found = &found.rows;
    bool done = (rows == NULL || rows_from_json(rows, &found.arena, &found.rows, error)) &&
                runner_run_chunk(runner, chunk, error);
    results_free(&found);
    return done;
}

static bool serve(Worker *worker, Request *request, ProviderSet *provider_set,
                  CrashState *crash_state, Error *error) {
    Listener listener = {on_begin, on_progress, on_slow, on_finish, worker};
    Runner runner;
    runner_open(&runner, request, provider_set, crash_state, &listener);
    announce(worker, &runner.schedule);
    runner_compile_ahead(&runner);
    bool done = true;
    for (json_t *item; done && (item = next_item(worker)) != NULL; json_decref(item)) {
        request->threads = (int)json_count_at(item, "threads");
        done = run_item(&runner, item, error);
    }
    return done;
}

static bool work(Worker *worker, Options *options, int local_index, CrashState *crash_state,
                 Error *error) {
    static ProviderSet provider_set;
    Request *request = &options->request;
    bool done = complete_request(options, error);
    request->is_divided |= local_index != ONLY_WORKER;
    if (local_index != ONLY_WORKER && !options->has_device)
        request->device = DEVICE_IN_TURN + local_index;
    done = done && provider_set_open(&provider_set, request, crash_state, error) &&
           serve(worker, request, &provider_set, crash_state, error);
    if (!done)
        send(worker, json_pack("{s:o, s:i}", "failure", json_any_text(error->message), "kind",
                               error->kind));
    provider_set_close(&provider_set);
    return done;
}

int worker_main(char **argv) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    guard_against_forks();
    catch_interruptions(); // which are for the supervisor to act on
    CrashState *crash_state = argv[2] != NULL && argv[3] != NULL && argv[4] != NULL
                                  ? shmat((int)strtol(argv[2], NULL, 10), NULL, 0)
                                  : NULL;
    Worker worker = {
        crash_state != NULL && (intptr_t)crash_state != -1 ? fdopen(WORKER_CHANNEL, "w") : NULL,
        NULL, 0};
    if (worker.channel == NULL) {
        fprintf(stderr, "ulpscope: " WORKER_FLAG " is for the program's own use\n");
        return STATUS_WRONG_CALL;
    }
    fcntl(WORKER_CHANNEL, F_SETFD, FD_CLOEXEC);
    worker.items = fdopen(fcntl(WORKER_CHANNEL, F_DUPFD_CLOEXEC, 0), "r");

    static Options options;
    Error error;
    bool done = worker.items != NULL && parse_options(&options, argv + 3, &error) &&
                work(&worker, &options, (int)strtol(argv[3], NULL, 10), crash_state, &error);
    options_free(&options);
    if (worker.items != NULL)
        fclose(worker.items);
    fclose(worker.channel);
    return done ? STATUS_PASSED : STATUS_NOT_RUN;
}
