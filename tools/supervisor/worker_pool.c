#include "tools/supervisor/worker_pool.h"

#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "tools/supervisor/ranks.h"
#include "tools/supervisor/worker.h"

bool pool_open_alone(WorkerPool *pool, const Options *options, Error *error) {
    pool->options = options;
    pool->local_count = pool->size = 1;
    pool->last_poll = seconds_now();
    int index = options->ranks != NULL ? options->ranks->local_rank
                : options->all_devices ? 0
                                       : ONLY_WORKER;
    return handle_open(&pool->handles[0], options, index, index <= 0, error);
}

static void tell_ranks(const WorkerPool *pool, MessageKind kind) {
    for (int rank = 1; pool->silences != NULL && rank < pool->size; rank++)
        pool->options->ranks->send(rank, &(Message){.kind = kind});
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
    tell_ranks(pool, MESSAGE_START);
    return true;
}

bool pool_add_workers(WorkerPool *pool, int count, Error *error) {
    if (count > MOST_WORKERS)
        return fail(error, ERROR_UNAVAILABLE, "--device all takes at most %d devices, not %d",
                    MOST_WORKERS, count);
    while (pool->local_count < count) {
        int index = pool->local_count++;
        pool->size++;
        if (!handle_open(&pool->handles[index], pool->options,
                         pool->options->all_devices ? index : ONLY_WORKER, false, error))
            return false;
    }
    return true;
}

void pool_dismiss(WorkerPool *pool, int worker) {
    handle_begin_close(&pool->handles[worker]);
    handle_close(&pool->handles[worker]);
    pool->handles[worker] = (WorkerHandle){.channel = -1};
}

// The workers of a machine share its cores, unless a launcher has bound each to its own.
static int threads_for_each(const WorkerPool *pool) {
    const Options *options = pool->options;
    int threads = options->request.threads;
    int cores = options->ranks != NULL ? (int)sysconf(_SC_NPROCESSORS_ONLN) : threads;
    int workers = options->ranks != NULL ? options->ranks->local_count : pool->local_count;
    int share = (cores + workers - 1) / workers;
    bool is_for_each = options->request.has_threads && !pool_shares_a_device(pool);
    return is_for_each || share > threads || share < 1 ? threads : share;
}

void pool_assign(WorkerPool *pool, int worker, const Message *item) {
    if (worker < pool->local_count)
        handle_assign(&pool->handles[worker], item, threads_for_each(pool));
    else if (pool->silences != NULL)
        pool->options->ranks->send(worker, item);
}

static Message take_local_event(WorkerPool *pool, int *worker) {
    for (*worker = 0; *worker < pool->local_count; ++*worker) {
        Message event = handle_take_event(&pool->handles[*worker]);
        if (event.kind != MESSAGE_NONE)
            return event;
    }
    return (Message){0};
}

static Message take_remote_event(WorkerPool *pool, int *rank) {
    if (pool->silences == NULL)
        return (Message){0};
    for (Message event; (event = pool->options->ranks->receive(rank)).kind != MESSAGE_NONE;
         message_free(&event))
        if (pool->silences[*rank] >= 0) {
            pool->silences[*rank] = 0;
            return event;
        }
    for (*rank = 1; *rank < pool->size; ++*rank)
        if (pool->silences[*rank] > pool->options->timeout) {
            pool->silences[*rank] = -1;
            *pool->options->ranks->has_lost_one = true;
            return (Message){.kind = MESSAGE_VANISHED};
        }
    return (Message){0};
}

// One poll counts as at most 0.2 s of silence, so that no worker times out because the whole job
// was suspended.
static void poll_workers(WorkerPool *pool, int wait_ms) {
    const double longest_poll = 0.2;
    struct pollfd channels[MOST_WORKERS];
    for (int i = 0; i < pool->local_count; i++)
        channels[i] = (struct pollfd){.fd = pool->handles[i].channel, .events = POLLIN};
    poll(channels, (nfds_t)pool->local_count, wait_ms);
    double elapsed = seconds_now() - pool->last_poll;
    pool->last_poll += elapsed;
    elapsed = elapsed < longest_poll ? elapsed : longest_poll;
    for (int i = 0; i < pool->local_count; i++)
        handle_poll(&pool->handles[i], channels[i].revents != 0, elapsed);
    for (int rank = 1; pool->silences != NULL && rank < pool->size; rank++)
        pool->silences[rank] += pool->silences[rank] >= 0 ? elapsed : 0;
}

// MPI has nothing to wait on, so with ranks each poll is shorter.
Message pool_next_event(WorkerPool *pool, int *worker) {
    Message event = take_local_event(pool, worker);
    if (event.kind != MESSAGE_NONE)
        return event;
    event = take_remote_event(pool, worker);
    poll_workers(pool, event.kind != MESSAGE_NONE ? 0 : pool->options->ranks != NULL ? 2 : 100);
    return event.kind != MESSAGE_NONE ? event : take_local_event(pool, worker);
}

void pool_halt(WorkerPool *pool) {
    for (int i = 0; i < pool->local_count; i++)
        if (pool->handles[i].crash_state != NULL)
            pool->handles[i].crash_state->halts = true;
    tell_ranks(pool, MESSAGE_HALT);
}

void pool_close(WorkerPool *pool) {
    for (int i = 0; i < pool->local_count; i++)
        handle_begin_close(&pool->handles[i]);
    for (int i = 0; i < pool->local_count; i++)
        handle_close(&pool->handles[i]);
    free(pool->silences);
}

Label pool_name(const WorkerPool *pool, int worker) {
    Label name = {""};
    if (pool->size > 1)
        PRINT_TO(name.text, "%s %d",
                 pool->silences != NULL       ? "rank"
                 : pool_shares_a_device(pool) ? "worker"
                                              : "device",
                 worker);
    return name;
}
