#include "tools/supervisor/worker.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <unistd.h>

#include "conformance/run/side_by_side.h"
#include "conformance/run/timing.h"
#include "providers/platforms/loader/loader.h"
#include "support/threads.h"
#include "tools/options/command_line.h"
#include "tools/supervisor/interruption.h"
#include "tools/supervisor/message.h"
#include "tools/supervisor/python_worker.h"

typedef struct {
    FILE *channel;        // WORKER_CHANNEL, for writing
    FILE *items;          // the same socket, for reading
    double last_progress; // when that event was last sent
    char **argv;
} Worker;

static void send(Worker *worker, const Message *message) {
    exit_if_forked();
    Text line = {0};
    message_write(&line, message);
    // The first line end closes whatever code under test wrote to this descriptor.
    fprintf(worker->channel, "\n%s\n", text_string(&line));
    if (line.failed)
        _exit(STATUS_NOT_RUN);
    if (fflush(worker->channel) != 0 || ferror(worker->channel)) // a long line is written at once
        _exit(WORKER_CHANNEL_CLOSED);
    text_free(&line);
}

static void on_begin(void *worker, const Rows *rows) {
    send(worker, &(Message){.kind = MESSAGE_BEGIN, .results.rows = *rows});
}

static void on_progress(void *context, double share) {
    Worker *worker = context;
    if (seconds_now() - worker->last_progress < 0.1)
        return;
    worker->last_progress = seconds_now();
    send(worker, &(Message){.kind = MESSAGE_PROGRESS, .number = share});
}

static void on_slow(void *worker, const char *why, double seconds) {
    send(worker, &(Message){.kind = MESSAGE_SLOW, .text = why, .number = seconds});
}

static void on_finish(void *worker, const Results *results, Reach reach) {
    send(worker, &(Message){.kind = MESSAGE_ROWS, .results = *results, .reach = reach});
}

static int count_workers(const Options *options, const Schedule *schedule) {
    const ProviderSet *set = schedule->provider_set;
    int devices = 1; // of the platform that has the most
    for (const ProviderSlot *slot = set->slots; slot < set->slots + set->count; slot++)
        if (slot->usable && set->platforms[slot->provider.platform].device_count > devices)
            devices = set->platforms[slot->provider.platform].device_count;
    if (options->command != COMMAND_RUN || options->all_devices)
        return options->all_devices ? devices : 1;
    return options->workers > 0
               ? (int)count_min(options->workers, count_max(schedule->job_count, 1))
               : workers_for_frameworks(schedule);
}

static bool announce(Worker *worker, const Schedule *schedule, int worker_count, Error *error) {
    const ProviderSet *provider_set = schedule->provider_set;
    Message message = {.kind = MESSAGE_ENVIRONMENT,
                       .job_count = schedule->job_count,
                       .worker_count = worker_count};
    for (int i = 0; i < provider_set->count; i++) {
        const ProviderSlot *slot = &provider_set->slots[i];
        LIST_ADD(&message.results.arena, message.providers,
                 {slot->provider.name, platform_name(slot->provider.platform), slot->literal,
                  slot->provider.kind->fidelity == NULL});
    }
    bool described = provider_set_describe(provider_set, &message.results, error);
    if (described) {
        add_replay_context(&message.results, schedule->request);
        send(worker, &message);
    }
    message_free(&message);
    return described;
}

// No work item when there are no more.
static Message next_item(Worker *worker) {
    char *line = NULL;
    size_t capacity = 0;
    send(worker, &(Message){.kind = MESSAGE_READY});
    ssize_t size = getline(&line, &capacity, worker->items);
    Message item = size > 0 ? message_read(line, (size_t)size) : (Message){0};
    free(line);
    return item;
}

static bool serve(Worker *worker, Options *options, int local_index, ProviderSet *provider_set,
                  CrashState *crash_state, Error *error) {
    Request *request = &options->request;
    Listener listener = {on_begin, on_progress, on_slow, on_finish, .context = worker};
    Runner runner;
    runner_open(&runner, request, provider_set, crash_state, &listener);
    int worker_count = options->all_devices || local_index == ONLY_WORKER
                           ? count_workers(options, &runner.schedule)
                           : 1;
    if (!announce(worker, &runner.schedule, worker_count, error))
        return false;
    crash_state->skips_compile_ahead |=
        worker_count > 1 && !options->all_devices; // each compiles for its own jobs
    bool runs_side_by_side = worker_count == 1 && suits_side_by_side(&runner.schedule);
    SideBySide *jobs = NULL;
    if (!runs_side_by_side)
        runner_compile_ahead(&runner);
    bool done = true;
    for (bool has_item = true; has_item && done;) {
        Message item = next_item(worker);
        has_item = is_work_item(&item);
        item.chunk.found = &item.results.rows;
        if (has_item && !runs_side_by_side)
            request->threads = item.threads;
        done =
            !has_item || (item.kind == MESSAGE_TIMING_ITEM ? time_job(&runner, error)
                          : runs_side_by_side ? side_by_side_run(&jobs, &runner, item.chunk, error)
                                              : runner_run_chunk(&runner, item.chunk, error));
        message_free(&item);
    }
    side_by_side_close(jobs);
    return done;
}

static bool work(Worker *worker, Options *options, int local_index, CrashState *crash_state,
                 Error *error) {
    static ProviderSet provider_set;
    Request *request = &options->request;
    bool done = complete_request(options, error);
    if (done)
        become_python_if_needed(request, worker->argv, WORKER_CHANNEL);
    request->is_divided |= local_index != ONLY_WORKER;
    if (local_index != ONLY_WORKER && !options->has_device)
        request->device = DEVICE_IN_TURN + local_index;
    done = done && provider_set_open(&provider_set, request, crash_state, error) &&
           serve(worker, options, local_index, &provider_set, crash_state, error);
    Message failure = {.kind = MESSAGE_FAILURE, .text = error->message, .error_kind = error->kind};
    if (!done)
        send(worker, &failure);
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
        .argv = argv};
    if (worker.channel == NULL) {
        fprintf(stderr, "ulpscope: " WORKER_FLAG " is for the program's own use\n");
        return STATUS_WRONG_CALL;
    }
    fcntl(WORKER_CHANNEL, F_SETFD, FD_CLOEXEC);
    worker.items = fdopen(fcntl(WORKER_CHANNEL, F_DUPFD_CLOEXEC, 0), "r");

    static Options options;
    Error error = {0};
    bool done = worker.items != NULL && parse_options(&options, argv + 3, &error) &&
                work(&worker, &options, (int)strtol(argv[3], NULL, 10), crash_state, &error);
    options_free(&options);
    if (worker.items != NULL)
        fclose(worker.items);
    fclose(worker.channel);
    return done ? STATUS_PASSED : STATUS_NOT_RUN;
}
