#include "providers/platforms/call_queue.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct ulpscope_calls {
    pthread_mutex_t lock;   // over `first`, `last` and `has_ended`
    pthread_cond_t changed; // for the server
    QueuedCall *first, *last;
    QueuedCall *taken; // the server's own
    bool has_lent;     // likewise: `given_back` is yet to be waited for
    sem_t given_back;
    bool has_ended;
    atomic_bool *halts;
    _Atomic double progress;
    pthread_t thread;
    int (*work)(void *context, CallQueue *queue);
    void *context;
    int status;
};

CallQueue *call_queue_new(atomic_bool *halts) {
    CallQueue *queue = malloc(sizeof *queue);
    if (queue == NULL)
        return NULL;
    *queue = (CallQueue){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .halts = halts};
    sem_init(&queue->given_back, 0, 0);
    return queue;
}

static void *do_work(void *argument) {
    CallQueue *queue = argument;
    queue->status = queue->work(queue->context, queue);
    pthread_mutex_lock(&queue->lock);
    queue->has_ended = true;
    pthread_cond_signal(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

bool call_queue_start(CallQueue *queue, int (*work)(void *context, CallQueue *queue), void *context,
                      Error *error) {
    sigset_t blocked, before;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGINT);
    queue->work = work;
    queue->context = context;
    pthread_sigmask(SIG_BLOCK, &blocked, &before); // which the new thread inherits
    int refusal = pthread_create(&queue->thread, NULL, do_work, queue);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (refusal != 0)
        free(queue);
    return refusal == 0 || fail(error, ERROR_FAILED, "no new thread: %s", strerror(refusal));
}

bool call_queue_next(CallQueue *queue, double seconds, const QueuedCall **call) {
    enum { NANOSECONDS = 1000000000, LONGEST_WAIT = 1000000 };
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &end);
    seconds = seconds > LONGEST_WAIT ? LONGEST_WAIT : seconds > 0 ? seconds : 0;
    i64 nanoseconds = end.tv_nsec + (i64)(seconds * NANOSECONDS);
    end = (struct timespec){end.tv_sec + nanoseconds / NANOSECONDS, nanoseconds % NANOSECONDS};
    pthread_mutex_lock(&queue->lock);
    for (int late = 0; queue->taken == NULL && !queue->has_ended && late == 0;)
        if ((queue->taken = queue->first) != NULL)
            queue->first = queue->first->next;
        else
            late = pthread_cond_clockwait(&queue->changed, &queue->lock, CLOCK_MONOTONIC, &end);
    bool goes_on = !queue->has_ended;
    pthread_mutex_unlock(&queue->lock);
    *call = queue->taken;
    return goes_on;
}

const QueuedCall *call_queue_taken(const CallQueue *queue) { return queue->taken; }

static void wait_for(sem_t *semaphore) {
    while (sem_wait(semaphore) != 0) // a signal came
        continue;
}

void call_queue_reclaim(CallQueue *queue) {
    if (queue->has_lent)
        wait_for(&queue->given_back);
    queue->has_lent = false;
}

static void end_call(CallQueue *queue, const void *results) {
    QueuedCall *call = queue->taken;
    call->is_refused = results == NULL;
    queue->taken = NULL;
    sem_post(&call->answered);
}

void call_queue_lend(CallQueue *queue, const void *results) {
    call_queue_reclaim(queue);
    queue->taken->lent = results;
    queue->has_lent = results != NULL;
    end_call(queue, results);
}

void call_queue_answer(CallQueue *queue, const void *results) {
    const QueuedCall *call = queue->taken;
    if (call->arguments->memory.runtime != NULL) {
        call_queue_lend(queue, results);
        call_queue_reclaim(queue);
        return;
    }
    if (results != NULL)
        memcpy(call->results, results, call->wanted);
    end_call(queue, results);
}

void call_queue_refuse(CallQueue *queue, const char *reason) {
    if (queue->taken == NULL)
        return;
    error_set(queue->taken->error, ERROR_FAILED, "%s", reason);
    call_queue_answer(queue, NULL);
}

int call_queue_finish(CallQueue *queue) {
    for (const QueuedCall *call = NULL; call_queue_next(queue, 0.02, &call);) {
        if (queue->halts != NULL) // again and again, since a new job clears it
            *queue->halts = true;
        if (call != NULL)
            call_queue_answer(queue, NULL);
    }
    pthread_join(queue->thread, NULL);
    int status = queue->status;
    free(queue);
    return status;
}

bool call_queue_submit(CallQueue *queue, QueuedCall *call, Error *error) {
    sem_init(&call->answered, 0, 0);
    call->next = NULL;
    Error refusal = {ERROR_FAILED, "a call was not answered"};
    call->error = &refusal;
    pthread_mutex_lock(&queue->lock);
    *(queue->first != NULL ? &queue->last->next : &queue->first) = call;
    queue->last = call;
    pthread_cond_signal(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    wait_for(&call->answered);
    sem_destroy(&call->answered);
    return !call->is_refused || fail(error, ERROR_FAILED, "%s", refusal.message);
}

void call_queue_give_back(CallQueue *queue) { sem_post(&queue->given_back); }

_Atomic double *call_queue_progress(CallQueue *queue) { return &queue->progress; }

static bool refuse(void *context, const BatchCall *call, Error *error) {
    (void)context, (void)call;
    return fail(error, ERROR_ABSENT, "its code can be called only to judge its results");
}

Kernel queued_kernel(CallQueue *queue, int code) {
    return (Kernel){.kind = KERNEL_BATCH, .batch = {.fill = refuse, .queue = queue, .code = code}};
}
