#include "tools/supervisor/rank_worker.h"

#include <unistd.h>

#include "support/json.h"
#include "tools/options/command_line.h"
#include "tools/supervisor/interruption.h"
#include "tools/supervisor/worker_pool.h"

static void send_new(const Ranks *ranks, json_t *message) {
    ranks->send(0, message);
    json_decref(message);
}

static bool has_key(const json_t *message, const char *key) {
    return json_object_get(message, key) != NULL;
}

// Acts on a message from the first rank, if one has come. False if it is "quit".
static bool take_message(const Ranks *ranks, WorkerPool *pool) {
    int sender = 0;
    json_t *message = ranks->receive(&sender);
    bool quits = has_key(message, "quit");
    if (has_key(message, "halt"))
        pool_halt(pool);
    else if (has_key(message, "step"))
        pool_assign(pool, 0, json_incref(message));
    json_decref(message);
    return !quits;
}

// Progress is passed on only about once a second, so that many ranks do not flood the first.
static void relay(const Ranks *ranks, WorkerPool *pool, double timeout) {
    double interval = timeout < 4 ? timeout / 4 : 1;
    double last_sent = seconds_now();
    bool has_sent_interruption = false;
    while (take_message(ranks, pool)) {
        int worker = 0;
        json_t *event = pool_next_event(pool, &worker);
        if (was_interrupted() && !has_sent_interruption) {
            send_new(ranks, json_pack("{s:b}", "interrupted", true));
            has_sent_interruption = true;
        }
        bool is_due = seconds_now() - last_sent > interval;
        if (is_due || (event != NULL && !has_key(event, "progress"))) {
            send_new(ranks, event != NULL ? json_incref(event) : json_pack("{s:b}", "alive", true));
            last_sent = seconds_now();
        }
        json_decref(event);
    }
}

static bool await_start(const Ranks *ranks) {
    json_t *message = NULL;
    for (int sender = 0; (message = ranks->receive(&sender)) == NULL;)
        usleep(2000);
    bool starts = has_key(message, "start");
    json_decref(message);
    return starts;
}

void serve_first_rank(const Ranks *ranks, char **argv) {
    static Options options;
    WorkerPool pool = {0};
    Error error;
    catch_interruptions();
    if (await_start(ranks)) {
        bool parsed = parse_options(&options, argv, &error);
        options.ranks = ranks;
        if (parsed && pool_open_alone(&pool, &options, &error)) {
            relay(ranks, &pool, options.timeout);
        } else {
            send_new(ranks, json_pack("{s:o, s:i}", "failure", json_any_text(error.message), "kind",
                                      ERROR_FAILED));
            for (WorkerPool empty = {0}; take_message(ranks, &empty);)
                usleep(2000);
        }
    }
    pool_close(&pool);
    options_free(&options);
    send_new(ranks, json_pack("{s:b}", "gone", true));
}
