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

static bool start_worker(Hand *hand, Error *error) {
    hand->watch->has_run = hand->is_ready = hand->has_order = hand->reported = false;
    hand->silence = 0;
    text_free(&hand->pending);
    json_array_clear(hand->at_stake);
    return spawn_worker(hand->options->argv, hand->watch_id, hand->turn, &hand->worker,
                        &hand->channel, error);
}

// The watch is not a mapped file, which a limit on the size of files would refuse. It is marked for
// removal at once, and so goes with its last user.
bool hand_open(Hand *hand, const Options *options, int turn, Error *error) {
    *hand = (Hand){options,
                   turn,
                   shmget(IPC_PRIVATE, sizeof(Watch), 0600),
                   .events = json_array(),
                   .channel = -1,
                   .at_stake = json_array()};
    Watch *watch = shmat(hand->watch_id, NULL, 0);
    bool shared =
        (intptr_t)watch != -1 ||
        fail(error, ERROR_FAILED, "cannot share memory with a worker: %s", strerror(errno));
    shmctl(hand->watch_id, IPC_RMID, NULL);
    if (!shared)
        return false;
    hand->watch = watch;
    watch->skips_compile_ahead = turn > 0; // the first on a machine fills the cache for all
    return start_worker(hand, error);
}

// A worker that has died is noticed when its channel is next read.
static void send_order(Hand *hand) {
    Text line = {0};
    json_write_text(&line, hand->order, false);
    text_print(&line, "\n");
    ssize_t sent = 0;
    for (size_t at = 0; at < line.size && sent >= 0; at += (size_t)sent)
        sent = send(hand->channel, line.bytes + at, line.size - at, MSG_NOSIGNAL);
    text_free(&line);
    hand->has_order = true;
    hand->silence = 0;
}

void hand_give(Hand *hand, json_t *order) {
    if (hand->channel < 0) { // its failure is on the way
        json_decref(order);
        return;
    }
    hand->order = order;
    hand->result = json_pack("{s:[], s:[]}", "rows", "comparisons");
    watch_start(hand->watch, piece_in_order(order).step);
    for (int i = 0; i < MAX_COMPARED; i++)
        if ((json_count_at(order, "lost") >> i & 1) != 0)
            hand->watch->lost_members[i] = (Loss){.lost = true, .reason = LOST_ELSEWHERE};
    if (hand->is_ready)
        send_order(hand);
}

// A new worker must give the providers that are left the same inputs.
static void take_rows(Hand *hand, const json_t *event) {
    json_t *rows = json_object_get(event, "rows");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        if (row_is_measured(row))
            json_object_set_new(hand->order, "seconds", json_real(0));
        else if (!same_text(json_text(row, "reason"), LOST_ELSEWHERE))
            json_object_set_new(row, "part",
                                json_pack("{s:O}", "first", json_object_get(hand->order, "first")));
    }
    json_array_extend(json_object_get(hand->result, "rows"), rows);
    json_array_extend(json_object_get(hand->result, "comparisons"),
                      json_object_get(event, "comparisons"));
    bool shrank_again = json_object_get(hand->result, "end") != NULL &&
                        json_wide_count_at(event, "end") < json_wide_count_at(hand->order, "end") &&
                        hand->watch->halts;
    if (shrank_again || json_is_true(json_object_get(event, "provisional")))
        json_object_set_new(hand->result, "provisional", json_true());
    json_object_set(hand->result, "end", json_object_get(event, "end"));
    json_object_set(hand->order, "end", json_object_get(event, "end"));
    json_array_clear(hand->at_stake);
}

static void hand_in(Hand *hand) {
    u64 lost = 0;
    for (int i = 0; i < MAX_COMPARED; i++)
        lost |= (u64)hand->watch->lost_members[i].lost << i;
    json_object_set_new(hand->result, "lost", json_count(lost));
    json_array_append_new(hand->events, hand->result);
    json_decref(hand->order);
    hand->order = hand->result = NULL;
    hand->has_order = false;
}

static void take_ready(Hand *hand, json_t *event) {
    if (!hand->was_ready)
        json_array_append(hand->events, event);
    else if (hand->has_order)
        hand_in(hand);
    else if (hand->order != NULL)
        send_order(hand);
    hand->was_ready = hand->is_ready = true;
}

static void take_event(Hand *hand, json_t *event) {
    if (json_object_get(event, "environment") != NULL) {
        if (!hand->has_spoken)
            json_array_append(hand->events, event);
        hand->has_spoken = true;
    } else if (json_object_get(event, "ready") != NULL) {
        take_ready(hand, event);
    } else if (json_object_get(event, "begin") != NULL) {
        json_array_clear(hand->at_stake);
        json_array_extend(hand->at_stake, json_object_get(event, "begin"));
    } else if (json_object_get(event, "rows") != NULL && hand->order != NULL) {
        take_rows(hand, event);
    } else if (json_object_get(event, "failure") != NULL) {
        hand->reported = true;
        error_set(&hand->failure, (ErrorKind)json_count_at(event, "kind"), "%s",
                  json_text(event, "failure"));
    } else if (json_object_get(event, "progress") != NULL ||
               json_object_get(event, "slow") != NULL) {
        json_array_append(hand->events, event);
    }
}

// False at the channel's end.
static bool read_events(Hand *hand) {
    char chunk[1 << 16];
    Text *pending = &hand->pending;
    ssize_t got = read(hand->channel, chunk, sizeof chunk);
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
        take_event(hand, event);
        json_decref(event);
    }
    memmove(pending->bytes, pending->bytes + start, pending->size - start);
    pending->size -= start;
    return true;
}

static void give_up(Hand *hand) {
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(hand->at_stake); i++)
        row_set_not_run(json_array_get(hand->at_stake, i), "error", hand->failure.message);
    json_array_extend(rows, json_object_get(hand->result, "rows"));
    json_array_extend(rows, hand->at_stake);
    if (!hand->reported)
        error_set(&hand->failure, hand->failure.kind, "a worker was lost: %s",
                  hand->failure.message);
    json_array_append_new(hand->events, json_pack("{s:o, s:i, s:o}", "failure",
                                                  json_any_text(hand->failure.message), "kind",
                                                  hand->failure.kind, "unfinished", rows));
}

// Killed from outside, as for lack of memory, while no code under test ran: its piece starts again.
static bool forgive_kill(Hand *hand, int status) {
    enum { MOST_FORGIVEN = 3 };
    if (!WIFSIGNALED(status) || WTERMSIG(status) != SIGKILL ||
        hand->watch->doing != DOING_OUR_OWN || hand->kills++ >= MOST_FORGIVEN)
        return false;
    hand->watch->at.member = -1;
    hand->watch->retracing = false;
    json_array_clear(json_object_get(hand->result, "rows"));
    json_array_clear(json_object_get(hand->result, "comparisons"));
    return true;
}

static void replace_worker(Hand *hand, bool timed_out) {
    int status = reap_worker(hand->worker, !timed_out);
    close(hand->channel);
    hand->channel = -1;
    if (timed_out)
        error_set(&hand->failure, ERROR_FAILED,
                  "it made no progress for %g s, and was stopped (see --timeout)",
                  hand->options->timeout);
    else if (!hand->reported)
        explain_end(status, &hand->failure);
    bool goes_on = (!timed_out && !hand->reported && forgive_kill(hand, status)) ||
                   watch_recover(hand->watch, &hand->failure, !hand->reported);
    if (!goes_on || !start_worker(hand, &hand->failure))
        give_up(hand);
}

// A single call that is retraced, and has hung before, needs no long wait.
static double patience(const Hand *hand) {
    const double for_one_call = 2;
    double timeout = hand->options->timeout;
    return hand->watch->doing == DOING_CALL && for_one_call < timeout ? for_one_call : timeout;
}

void hand_attend(Hand *hand, bool readable, double seconds) {
    if (hand->channel < 0)
        return;
    bool is_idle = hand->is_ready && hand->order == NULL;
    hand->silence = readable || is_idle ? 0 : hand->silence + seconds;
    if (readable ? !read_events(hand) || hand->reported : hand->silence >= patience(hand))
        replace_worker(hand, !readable);
}

void hand_dismiss(Hand *hand) {
    if (hand->channel < 0)
        return;
    hand->watch->halts = true;
    shutdown(hand->channel, SHUT_WR);
}

void hand_close(Hand *hand) {
    if (hand->channel >= 0) {
        reap_worker(hand->worker, hand->order == NULL && hand->has_spoken);
        close(hand->channel);
    }
    if (hand->watch != NULL)
        shmdt(hand->watch);
    text_free(&hand->pending);
    json_decref(hand->events);
    json_decref(hand->order);
    json_decref(hand->result);
    json_decref(hand->at_stake);
}
