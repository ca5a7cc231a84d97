#include "tools/supervisor/worker_handle.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "conformance/results/copy.h"
#include "support/assert.h"
#include "tools/supervisor/interruption.h"
#include "tools/supervisor/worker.h"

#define LOST_ELSEWHERE "it failed on other inputs"

// What code under test prints goes to standard error, which leaves standard output to the results.
// Ctrl-C reaches every process of the job, so it is blocked until the worker can catch it.
static int spawn(char **argv, int channel, pid_t *worker) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, channel, WORKER_CHANNEL);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    sigset_t blocked = interrupting_signals();
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int cause = posix_spawn(worker, "/proc/self/exe", &actions, &attributes, argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

// Gives 0, or an errno. worker.h explains the command.
static int spawn_worker(WorkerHandle *handle) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    Arena arena = {0};
    Texts words = {0};
    char **argv = handle->options->argv;
    const char *const start[] = {argv[0], WORKER_FLAG,
                                 arena_print(&arena, "%d", handle->crash_state_id),
                                 arena_print(&arena, "%d", handle->local_index)};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        LIST_ADD(&arena, words, start[i]);
    do
        LIST_ADD(&arena, words, *++argv);
    while (*argv != NULL);
    signal(SIGCHLD, SIG_DFL);
    int cause = arena.failed ? ENOMEM : spawn((char **)words.items, ends[1], &handle->worker);
    arena_free(&arena);
    close(ends[1]);
    if (cause != 0)
        close(ends[0]);
    handle->channel = cause == 0 ? ends[0] : -1;
    return cause;
}

// Kills the worker, and gives its status as waitpid() does. With `may_wait`, the worker first has
// ten seconds to end by itself.
static int reap_worker(pid_t worker, bool may_wait) {
    int status = 0;
    for (int waited_ms = 0; may_wait && waited_ms < 10000; waited_ms++) {
        if (waitpid(worker, &status, WNOHANG) != 0)
            return status;
        usleep(1000);
    }
    kill(worker, SIGKILL);
    waitpid(worker, &status, 0);
    return status;
}

// Why a worker ended that gave no reason.
static void explain_end(int status, Error *error) {
    if (WIFSIGNALED(status))
        error_set(error, ERROR_FAILED, "it crashed: %s", strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) == WORKER_CHANNEL_CLOSED)
        error_set(error, ERROR_FAILED, "it closed files that were not its own");
    else
        error_set(error, ERROR_FAILED, "it ended the process, with status %d", WEXITSTATUS(status));
}

static bool start_worker(WorkerHandle *handle, Error *error) {
    assert(handle->process == PROCESS_NONE);
    handle->crash_state->has_run = false;
    handle->silence = 0;
    text_free(&handle->pending);
    results_free(&handle->running);
    int cause = spawn_worker(handle);
    handle->process = cause == 0 ? PROCESS_STARTING : PROCESS_NONE;
    return cause == 0 || fail(error, ERROR_FAILED, "cannot start a worker: %s", strerror(cause));
}

// The CrashState is not in a mapped file, which a limit on the size of files would refuse. Its
// memory is marked for removal at once, and so goes with its last user.
bool handle_open(WorkerHandle *handle, const Options *options, int local_index, bool compiles_ahead,
                 Error *error) {
    *handle = (WorkerHandle){options, local_index, shmget(IPC_PRIVATE, sizeof(CrashState), 0600),
                             .channel = -1};
    CrashState *crash_state = shmat(handle->crash_state_id, NULL, 0);
    bool shared =
        (intptr_t)crash_state != -1 ||
        fail(error, ERROR_FAILED, "cannot share memory with a worker: %s", strerror(errno));
    shmctl(handle->crash_state_id, IPC_RMID, NULL);
    if (!shared)
        return false;
    handle->crash_state = crash_state;
    crash_state->skips_compile_ahead = !compiles_ahead;
    return start_worker(handle, error);
}

// A worker that has died is noticed when its channel is next read.
static void send_item(WorkerHandle *handle) {
    Text line = {0};
    message_write(&line, &handle->item);
    text_print(&line, "\n");
    ssize_t sent = 0;
    for (size_t at = 0; at < line.size && sent >= 0; at += (size_t)sent)
        sent = send(handle->channel, line.bytes + at, line.size - at, MSG_NOSIGNAL);
    text_free(&line);
    handle->process = PROCESS_WORKING;
    handle->silence = 0;
}

static bool has_item(const WorkerHandle *handle) { return is_work_item(&handle->item); }

// Takes over the event, and leaves it empty.
static void add_event(WorkerHandle *handle, Message *event) {
    text_append(&handle->events, event, sizeof *event);
    *event = (Message){0};
}

Message handle_take_event(WorkerHandle *handle) {
    Text *events = &handle->events;
    Message event = {0};
    if (events->size >= sizeof event) {
        memcpy(&event, events->bytes, sizeof event);
        events->size -= sizeof event;
        memmove(events->bytes, events->bytes + sizeof event, events->size);
    } else if (events->failed) {
        text_free(events);
        event =
            (Message){.kind = MESSAGE_FAILURE, .text = "out of memory", .error_kind = ERROR_FAILED};
    }
    return event;
}

void handle_assign(WorkerHandle *handle, const Message *item, int threads) {
    if (handle->process == PROCESS_NONE) // the owner has yet to see its FAILURE
        return;
    assert(handle->state == HANDLE_IN_USE && !has_item(handle));
    handle->item = (Message){.kind = item->kind, .chunk = item->chunk, .threads = threads};
    results_append(&handle->item.results, &item->results);
    crash_state_start(handle->crash_state, item->chunk.job);
    for (int i = 0; i < MAX_COMPARED; i++)
        if ((item->lost >> i & 1) != 0)
            handle->crash_state->lost_members[i] = (Loss){.lost = true, .reason = LOST_ELSEWHERE};
    if (handle->process == PROCESS_IDLE)
        send_item(handle);
}

// When providers run one at a time, all must get the same inputs, even from a new process. So the
// item shrinks to what the first one did, and loses its deadline. If an interruption cuts a later
// one shorter still, the rows cover different inputs, and are only provisional.
static void take_rows(WorkerHandle *handle, Message *more) {
    Message *result = &handle->result;
    Chunk *chunk = &handle->item.chunk;
    RowPart part = {.first = KNOWN(MaybeCount, chunk->first)};
    FOR_EACH (row, more->results.rows) {
        if (row_has_run(row))
            chunk->seconds = 0;
        else if (!same_text(row->reason, LOST_ELSEWHERE))
            row->part = ARENA_COPY(&more->results.arena, &part);
    }
    bool shrank_again = result->results.rows.count > 0 && more->reach.end < chunk->end &&
                        handle->crash_state->halts;
    results_append(&result->results, &more->results);
    result->reach.provisional |= shrank_again || more->reach.provisional;
    result->reach.end = more->reach.end;
    chunk->end = more->reach.end;
    results_free(&handle->running);
}

static void finish_item(WorkerHandle *handle) {
    for (int i = 0; i < MAX_COMPARED; i++)
        handle->result.lost |= (u64)handle->crash_state->lost_members[i].lost << i;
    handle->result.kind = MESSAGE_ROWS;
    add_event(handle, &handle->result);
    message_free(&handle->item);
}

static void take_ready(WorkerHandle *handle, Message *event) {
    if (handle->state != HANDLE_IN_USE)
        add_event(handle, event);
    else if (handle->process == PROCESS_WORKING)
        finish_item(handle);
    handle->state = HANDLE_IN_USE;
    handle->process = PROCESS_IDLE;
    if (has_item(handle)) // it came, or was left unfinished, before this process was ready
        send_item(handle);
}

static void take_event(WorkerHandle *handle, Message *event) {
    if (handle->process == PROCESS_FAILED)
        return;
    if (event->kind == MESSAGE_ENVIRONMENT && handle->state == HANDLE_NEW) {
        add_event(handle, event);
        handle->state = HANDLE_ANNOUNCED;
    } else if (event->kind == MESSAGE_READY) {
        take_ready(handle, event);
    } else if (event->kind == MESSAGE_BEGIN) {
        results_free(&handle->running);
        results_append(&handle->running, &event->results);
    } else if (event->kind == MESSAGE_ROWS && has_item(handle)) {
        take_rows(handle, event);
    } else if (event->kind == MESSAGE_FAILURE) {
        handle->process = PROCESS_FAILED;
        error_set(&handle->failure, event->error_kind, "%s", event->text);
    } else if (event->kind == MESSAGE_PROGRESS || event->kind == MESSAGE_SLOW) {
        add_event(handle, event);
    }
}

// False at the channel's end.
static bool read_events(WorkerHandle *handle) {
    char bytes[1 << 16];
    Text *pending = &handle->pending;
    ssize_t got = read(handle->channel, bytes, sizeof bytes);
    if (got > 0)
        text_append(pending, bytes, (size_t)got);
    if (got <= 0 || pending->failed)
        return false;
    size_t start = 0;
    for (const char *end;
         (end = memchr(pending->bytes + start, '\n', pending->size - start)) != NULL;
         start = (size_t)(end + 1 - pending->bytes)) {
        Message event =
            message_read(pending->bytes + start, (size_t)(end - pending->bytes) - start);
        take_event(handle, &event);
        message_free(&event);
    }
    memmove(pending->bytes, pending->bytes + start, pending->size - start);
    pending->size -= start;
    return true;
}

// `died`: the worker did not report the failure itself.
static void give_up(WorkerHandle *handle, bool died) {
    const Error *failure = &handle->failure;
    Message event = {.kind = MESSAGE_FAILURE, .error_kind = failure->kind};
    event.text = arena_print(&event.results.arena, "%s%s", died ? "a worker was lost: " : "",
                             failure->message);
    FOR_EACH (row, handle->running.rows) // which are errors until they are filled
        row->reason = failure->message;
    Results unfinished = {.rows = handle->result.results.rows}; // without their comparisons
    results_append(&event.results, &unfinished);
    results_append(&event.results, &handle->running);
    results_free(&handle->running);
    add_event(handle, &event);
}

// A process that was killed while no code under test ran or while it probed, as for lack of memory,
// is no provider's fault. Its work item starts again.
static bool restart_after_kill(WorkerHandle *handle, int status) {
    enum { MOST_RESTARTS = 3 };
    Activity doing = handle->crash_state->doing;
    if (!WIFSIGNALED(status) || WTERMSIG(status) != SIGKILL ||
        (doing != DOING_OUR_OWN && doing != DOING_PROBE) || handle->kill_count++ >= MOST_RESTARTS)
        return false;
    handle->crash_state->at.member = -1;
    handle->crash_state->isolation = ISOLATION_OFF;
    results_free(&handle->result.results);
    return true;
}

static void replace_worker(WorkerHandle *handle, bool timed_out) {
    int status = reap_worker(handle->worker, !timed_out);
    close(handle->channel);
    bool died = handle->process != PROCESS_FAILED;
    handle->channel = -1;
    handle->process = PROCESS_NONE;
    if (timed_out)
        error_set(&handle->failure, ERROR_FAILED,
                  "it made no progress for %g s, and was stopped (see --timeout)",
                  handle->options->timeout);
    else if (died)
        explain_end(status, &handle->failure);
    bool ran_side_by_side = handle->crash_state->doing == DOING_SIDE_BY_SIDE;
    bool ran_together = handle->crash_state->at.member < 0;
    bool goes_on = (!timed_out && died && restart_after_kill(handle, status)) ||
                   crash_state_recover(handle->crash_state, &handle->failure, died);
    // Another job's thread can end the process just after the item's rows, which will come again.
    if (goes_on && ran_together)
        results_free(&handle->result.results);
    if (goes_on && ran_side_by_side && !handle->crash_state->halts) // it may not come again
        fprintf(stderr, "ulpscope: functions that ran side by side are run again singly: %s\n",
                handle->failure.message);
    if (!goes_on)
        give_up(handle, died);
    else if (!start_worker(handle, &handle->failure))
        give_up(handle, true);
}

// While the input of a hang is being isolated, each call is made alone and needs no long wait. Nor
// do probes, which come a few hundred at a time.
static double allowed_silence(const WorkerHandle *handle) {
    Activity doing = handle->crash_state->doing;
    double timeout = handle->options->timeout;
    double enough = doing == DOING_CALL ? 2 : doing == DOING_PROBE ? 20 : timeout;
    return enough < timeout ? enough : timeout;
}

void handle_poll(WorkerHandle *handle, bool readable, double seconds) {
    if (handle->process == PROCESS_NONE)
        return;
    assert(handle->process != PROCESS_IDLE || !has_item(handle));
    assert(handle->process != PROCESS_WORKING || has_item(handle));
    handle->silence = readable || handle->process == PROCESS_IDLE ? 0 : handle->silence + seconds;
    if (readable ? !read_events(handle) || handle->process == PROCESS_FAILED
                 : handle->silence >= allowed_silence(handle))
        replace_worker(handle, !readable);
}

void handle_begin_close(WorkerHandle *handle) {
    if (handle->process == PROCESS_NONE)
        return;
    handle->crash_state->halts = true;
    shutdown(handle->channel, SHUT_WR);
}

void handle_close(WorkerHandle *handle) {
    if (handle->process != PROCESS_NONE) {
        reap_worker(handle->worker, !has_item(handle) && handle->state != HANDLE_NEW);
        close(handle->channel);
    }
    if (handle->crash_state != NULL)
        shmdt(handle->crash_state);
    text_free(&handle->pending);
    for (Message event; (event = handle_take_event(handle)).kind != MESSAGE_NONE;)
        message_free(&event);
    text_free(&handle->events);
    message_free(&handle->item);
    message_free(&handle->result);
    results_free(&handle->running);
}
