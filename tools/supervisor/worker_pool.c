#include "tools/supervisor/worker_pool.h"

#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/json.h"
#include "tools/supervisor/ranks.h"
#include "tools/supervisor/worker.h"

bool pool_open_alone(WorkerPool *pool, const Options *options, Error *error) {
    pool->options = options;
    pool->local_count = pool->size = 1;
    pool->last_turn = seconds_now();
    int turn = options->ranks != NULL ? options->ranks->turn : options->all_devices ? 0 : NO_TURN;
    return handle_open(&pool->handles[0], options, turn, error);
}

static void tell_ranks(const WorkerPool *pool, const char *what) {
    json_t *message = json_pack("{s:b}", what, true);
    for (int rank = 1; pool->silences != NULL && rank < pool->size; rank++)
        pool->options->ranks->send(rank, message);
    json_decref(message);
}

bool pool_open(WorkerPool *pool, const Options *options, Error *error) {
    if (!pool_open_alone(pool, options, error))
        return false;
    if (options->ranks == NULL)
        return true;
    pool->silences = calloc((size_t)options->ranks->count, sizeof *pool->silences);
    if (pool->silences == NULL)
        return fail_for_memory(error);
    pool->size = options->ranks->count;
    tell_ranks(pool, "start");
    return true;
}

bool pool_take_devices(WorkerPool *pool, int count, Error *error) {
    if (count > MOST_DEVICES)
        return fail(error, ERROR_UNAVAILABLE, "--device all takes at most %d devices, not %d",
                    MOST_DEVICES, count);
    while (pool->local_count < count) {
        int turn = pool->local_count++;
        pool->size++;
        if (!handle_open(&pool->handles[turn], pool->options, turn, error))
            return false;
    }
    return true;
}

// The hands of a machine share its cores, unless a launcher has bound each to its own.
static int threads_for_each(const WorkerPool *pool) {
    const Options *options = pool->options;
    int threads = options->request.threads;
    int cores = options->ranks != NULL ? (int)sysconf(_SC_NPROCESSORS_ONLN) : threads;
    int handles = options->ranks != NULL ? options->ranks->neighbours : pool->local_count;
    int share = (cores + handles - 1) / handles;
    return options->request.has_threads || share > threads || share < 1 ? threads : share;
}

void pool_give(WorkerPool *pool, int handle, json_t *order) {
    if (handle < pool->local_count) {
        json_object_set_new(order, "threads", json_integer(threads_for_each(pool)));
        handle_give(&pool->handles[handle], order);
        return;
    }
    if (pool->silences != NULL)
        pool->options->ranks->send(handle, order);
    json_decref(order);
}

static json_t *take_local_event(WorkerPool *pool, int *handle) {
    for (*handle = 0; *handle < pool->local_count; ++*handle) {
        json_t *events = pool->handles[*handle].events;
        json_t *event = json_incref(json_array_get(events, 0));
        if (json_array_remove(events, 0) == 0)
            return event;
    }
    return NULL;
}

static json_t *take_remote_event(WorkerPool *pool, int *rank) {
    if (pool->silences == NULL)
        return NULL;
    for (json_t *event; (event = pool->options->ranks->receive(rank)) != NULL; json_decref(event))
        if (pool->silences[*rank] >= 0) {
            pool->silences[*rank] = 0;
            return event;
        }
    for (*rank = 1; *rank < pool->size; ++*rank)
        if (pool->silences[*rank] > pool->options->timeout) {
            pool->silences[*rank] = -1;
            pool->options->ranks->give_up_on(*rank);
            return json_pack("{s:b}", "vanished", true);
        }
    return NULL;
}

// Waiting is counted in short turns, so that time for which the whole job was suspended does not
// count.
static void attend(WorkerPool *pool, int wait_ms) {
    const double longest_turn = 0.2;
    struct pollfd channels[MOST_DEVICES];
    for (int i = 0; i < pool->local_count; i++)
        channels[i] = (struct pollfd){.fd = pool->handles[i].channel, .events = POLLIN};
    poll(channels, (nfds_t)pool->local_count, wait_ms);
    double turn = seconds_now() - pool->last_turn;
    pool->last_turn += turn;
    turn = turn < longest_turn ? turn : longest_turn;
    for (int i = 0; i < pool->local_count; i++)
        handle_attend(&pool->handles[i], channels[i].revents != 0, turn);
    for (int rank = 1; pool->silences != NULL && rank < pool->size; rank++)
        pool->silences[rank] += pool->silences[rank] >= 0 ? turn : 0;
}

// MPI has nothing to wait on, so with ranks the turns are shorter.
json_t *pool_next_event(WorkerPool *pool, int *handle) {
    json_t *event = take_local_event(pool, handle);
    if (event != NULL)
        return event;
    event = take_remote_event(pool, handle);
    attend(pool, event != NULL ? 0 : pool->options->ranks != NULL ? 2 : 100);
    return event != NULL ? event : take_local_event(pool, handle);
}

void pool_halt(WorkerPool *pool) {
    for (int i = 0; i < pool->local_count; i++)
        if (pool->handles[i].crash_state != NULL)
            pool->handles[i].crash_state->halts = true;
    tell_ranks(pool, "halt");
}

void pool_close(WorkerPool *pool) {
    for (int i = 0; i < pool->local_count; i++)
        handle_dismiss(&pool->handles[i]);
    for (int i = 0; i < pool->local_count; i++)
        handle_close(&pool->handles[i]);
    free(pool->silences);
}

Label pool_name(const WorkerPool *pool, int handle) {
    Label name = {""};
    if (pool->size > 1)
        PRINT_TO(name.text, "%s %d", pool->silences != NULL ? "rank" : "device", handle);
    return name;
}
