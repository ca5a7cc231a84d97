#include "tools/supervisor/ranks.h"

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

// False when it is to quit.
static bool obey(const Ranks *ranks, WorkerPool *pool) {
    int sender = 0;
    json_t *message = ranks->receive(&sender);
    bool quits = has_key(message, "quit");
    if (has_key(message, "halt"))
        pool_halt(pool);
    else if (has_key(message, "step"))
        pool_give(pool, 0, json_incref(message));
    json_decref(message);
    return !quits;
}

// The first rank hears from each about once a second, however many there are.
static void relay(const Ranks *ranks, WorkerPool *pool, double timeout) {
    double interval = timeout < 4 ? timeout / 4 : 1;
    double last_sent = seconds_now();
    bool told = false;
    while (obey(ranks, pool)) {
        int handle = 0;
        json_t *event = pool_next_event(pool, &handle);
        if (was_interrupted() && !told) {
            send_new(ranks, json_pack("{s:b}", "interrupted", true));
            told = true;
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
            for (WorkerPool nobody = {0}; obey(ranks, &nobody);)
                usleep(2000);
        }
    }
    pool_close(&pool);
    options_free(&options);
    send_new(ranks, json_pack("{s:b}", "gone", true));
}
