#include "tools/supervisor/worker_handle.h"

#include <errno.h>
#include <string.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "conformance/results/join.h"
#include "conformance/results/rows.h"
#include "support/json.h"
#include "tools/supervisor/work_item.h"
#include "tools/supervisor/worker_process.h"

#define LOST_ELSEWHERE "it failed on other inputs"

static bool start_worker(WorkerHandle *handle, Error *error) {
    handle->crash_state->has_run = handle->is_ready = handle->has_order = handle->reported = false;
    handle->silence = 0;
    text_free(&handle->pending);
    json_array_clear(handle->at_stake);
    return spawn_worker(handle->options->argv, handle->crash_state_id, handle->turn,
                        &handle->worker, &handle->channel, error);
}

// The watch is not a mapped file, which a limit on the size of files would refuse. It is marked for
// removal at once, and so goes with its last user.
bool handle_open(WorkerHandle *handle, const Options *options, int turn, Error *error) {
    *handle = (WorkerHandle){options,
                             turn,
                             shmget(IPC_PRIVATE, sizeof(CrashState), 0600),
                             .events = json_array(),
                             .channel = -1,
                             .at_stake = json_array()};
    CrashState *crash_state = shmat(handle->crash_state_id, NULL, 0);
    bool shared =
        (intptr_t)crash_state != -1 ||
        fail(error, ERROR_FAILED, "cannot share memory with a worker: %s", strerror(errno));
    shmctl(handle->crash_state_id, IPC_RMID, NULL);
    if (!shared)
        return false;
    handle->crash_state = crash_state;
    crash_state->skips_compile_ahead = turn > 0; // the first on a machine fills the cache for all
    return start_worker(handle, error);
}

// A worker that has died is noticed when its channel is next read.
static void send_order(WorkerHandle *handle) {
    Text line = {0};
    json_write_text(&line, handle->order, false);
    text_print(&line, "\n");
    ssize_t sent = 0;
    for (size_t at = 0; at < line.size && sent >= 0; at += (size_t)sent)
        sent = send(handle->channel, line.bytes + at, line.size - at, MSG_NOSIGNAL);
    text_free(&line);
    handle->has_order = true;
    handle->silence = 0;
}

void handle_give(WorkerHandle *handle, json_t *order) {
    if (handle->channel < 0) { // its failure is on the way
        json_decref(order);
        return;
    }
    handle->order = order;
    handle->result = json_pack("{s:[], s:[]}", "rows", "comparisons");
    crash_state_start(handle->crash_state, chunk_in_order(order).step);
    for (int i = 0; i < MAX_COMPARED; i++)
        if ((json_count_at(order, "lost") >> i & 1) != 0)
            handle->crash_state->lost_members[i] = (Loss){.lost = true, .reason = LOST_ELSEWHERE};
    if (handle->is_ready)
        send_order(handle);
}

// A new worker must give the providers that are left the same inputs.
static void take_rows(WorkerHandle *handle, const json_t *event) {
    json_t *rows = json_object_get(event, "rows");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        if (row_is_measured(row))
            json_object_set_new(handle->order, "seconds", json_real(0));
        else if (!same_text(json_text(row, "reason"), LOST_ELSEWHERE))
            json_object_set_new(
                row, "part", json_pack("{s:O}", "first", json_object_get(handle->order, "first")));
    }
    json_array_extend(json_object_get(handle->result, "rows"), rows);
    json_array_extend(json_object_get(handle->result, "comparisons"),
                      json_object_get(event, "comparisons"));
    bool shrank_again =
        json_object_get(handle->result, "end") != NULL &&
        json_wide_count_at(event, "end") < json_wide_count_at(handle->order, "end") &&
        handle->crash_state->halts;
    if (shrank_again || json_is_true(json_object_get(event, "provisional")))
        json_object_set_new(handle->result, "provisional", json_true());
    json_object_set(handle->result, "end", json_object_get(event, "end"));
    json_object_set(handle->order, "end", json_object_get(event, "end"));
    json_array_clear(handle->at_stake);
}

static void add_to_outcome(WorkerHandle *handle) {
    u64 lost = 0;
    for (int i = 0; i < MAX_COMPARED; i++)
        lost |= (u64)handle->crash_state->lost_members[i].lost << i;
    json_object_set_new(handle->result, "lost", json_count(lost));
    json_array_append_new(handle->events, handle->result);
    json_decref(handle->order);
    handle->order = handle->result = NULL;
    handle->has_order = false;
}

static void take_ready(WorkerHandle *handle, json_t *event) {
    if (!handle->was_ready)
        json_array_append(handle->events, event);
    else if (handle->has_order)
        add_to_outcome(handle);
    else if (handle->order != NULL)
        send_order(handle);
    handle->was_ready = handle->is_ready = true;
}

static void take_event(WorkerHandle *handle, json_t *event) {
    if (json_object_get(event, "environment") != NULL) {
        if (!handle->has_spoken)
            json_array_append(handle->events, event);
        handle->has_spoken = true;
    } else if (json_object_get(event, "ready") != NULL) {
        take_ready(handle, event);
    } else if (json_object_get(event, "begin") != NULL) {
        json_array_clear(handle->at_stake);
        json_array_extend(handle->at_stake, json_object_get(event, "begin"));
    } else if (json_object_get(event, "rows") != NULL && handle->order != NULL) {
        take_rows(handle, event);
    } else if (json_object_get(event, "failure") != NULL) {
        handle->reported = true;
        error_set(&handle->failure, (ErrorKind)json_count_at(event, "kind"), "%s",
                  json_text(event, "failure"));
    } else if (json_object_get(event, "progress") != NULL ||
               json_object_get(event, "slow") != NULL) {
        json_array_append(handle->events, event);
    }
}

// False at the channel's end.
static bool read_events(WorkerHandle *handle) {
    char chunk[1 << 16];
    Text *pending = &handle->pending;
    ssize_t got = read(handle->channel, chunk, sizeof chunk);
    if (got > 0)
        text_append(pending, chunk, (size_t)got);
    if (got <= 0 || pending->failed)
        return false;
    size_t start = 0;
    for (const char *end;
         (end = memchr(pending->bytes + start, '\n', pending->size - start)) != NULL;
         start = (size_t)(end + 1 - pending->bytes)) {
        json_t *event =
            json_loadb(pending->bytes + start, (size_t)(end - pending->bytes) - start, 0, NULL);
        take_event(handle, event);
        json_decref(event);
    }
    memmove(pending->bytes, pending->bytes + start, pending->size - start);
    pending->size -= start;
    return true;
}

static void give_up(WorkerHandle *handle) {
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(handle->at_stake); i++)
        row_set_not_run(json_array_get(handle->at_stake, i), "error", handle->failure.message);
    json_array_extend(rows, json_object_get(handle->result, "rows"));
    json_array_extend(rows, handle->at_stake);
    if (!handle->reported)
        error_set(&handle->failure, handle->failure.kind, "a worker was lost: %s",
                  handle->failure.message);
    json_array_append_new(handle->events, json_pack("{s:o, s:i, s:o}", "failure",
                                                    json_any_text(handle->failure.message), "kind",
                                                    handle->failure.kind, "unfinished", rows));
}

// Killed from outside, as for lack of memory, while no code under test ran: its piece starts again.
static bool forgive_kill(WorkerHandle *handle, int status) {
    enum { MOST_FORGIVEN = 3 };
    if (!WIFSIGNALED(status) || WTERMSIG(status) != SIGKILL ||
        handle->crash_state->doing != DOING_OUR_OWN || handle->kills++ >= MOST_FORGIVEN)
        return false;
    handle->crash_state->at.member = -1;
    handle->crash_state->isolating = false;
    json_array_clear(json_object_get(handle->result, "rows"));
    json_array_clear(json_object_get(handle->result, "comparisons"));
    return true;
}

static void replace_worker(WorkerHandle *handle, bool timed_out) {
    int status = reap_worker(handle->worker, !timed_out);
    close(handle->channel);
    handle->channel = -1;
    if (timed_out)
        error_set(&handle->failure, ERROR_FAILED,
                  "it made no progress for %g s, and was stopped (see --timeout)",
                  handle->options->timeout);
    else if (!handle->reported)
        explain_end(status, &handle->failure);
    bool goes_on = (!timed_out && !handle->reported && forgive_kill(handle, status)) ||
                   crash_state_recover(handle->crash_state, &handle->failure, !handle->reported);
    if (!goes_on || !start_worker(handle, &handle->failure))
        give_up(handle);
}

// A single call that is retraced, and has hung before, needs no long wait.
static double patience(const WorkerHandle *handle) {
    const double for_one_call = 2;
    double timeout = handle->options->timeout;
    return handle->crash_state->doing == DOING_CALL && for_one_call < timeout ? for_one_call
                                                                              : timeout;
}

void handle_attend(WorkerHandle *handle, bool readable, double seconds) {
    if (handle->channel < 0)
        return;
    bool is_idle = handle->is_ready && handle->order == NULL;
    handle->silence = readable || is_idle ? 0 : handle->silence + seconds;
    if (readable ? !read_events(handle) || handle->reported : handle->silence >= patience(handle))
        replace_worker(handle, !readable);
}

void handle_dismiss(WorkerHandle *handle) {
    if (handle->channel < 0)
        return;
    handle->crash_state->halts = true;
    shutdown(handle->channel, SHUT_WR);
}

void handle_close(WorkerHandle *handle) {
    if (handle->channel >= 0) {
        reap_worker(handle->worker, handle->order == NULL && handle->has_spoken);
        close(handle->channel);
    }
    if (handle->crash_state != NULL)
        shmdt(handle->crash_state);
    text_free(&handle->pending);
    json_decref(handle->events);
    json_decref(handle->order);
    json_decref(handle->result);
    json_decref(handle->at_stake);
}
