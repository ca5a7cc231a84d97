#include "support/threads.h"

#include <mpfr.h>
#include <pthread.h>
#include <sched.h>
#include <time.h>

typedef struct {
    void (*work)(void *, int);
    void *context;
    pthread_t handle;
    int index;
    bool started;
} Thread;

static void *thread_main(void *argument) {
    Thread *thread = argument;
    thread->work(thread->context, thread->index);
    return NULL;
}

bool threads_are_usable(void) { return mpfr_buildopt_tls_p() != 0; }

void run_on_threads(int count, void (*work)(void *context, int thread), void *context) {
    Thread threads[MAX_THREADS];
    count = count < MAX_THREADS ? count : MAX_THREADS;
    for (int i = 1; i < count; i++) {
        threads[i] = (Thread){.work = work, .context = context, .index = i};
        threads[i].started = threads_are_usable() && pthread_create(&threads[i].handle, NULL,
                                                                    thread_main, &threads[i]) == 0;
    }
    work(context, 0);
    for (int i = 1; i < count; i++) {
        if (threads[i].started)
            pthread_join(threads[i].handle, NULL);
        else
            work(context, i);
    }
}

int available_cores(void) {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0)
        return 1;
    return CPU_COUNT(&cores) < MAX_THREADS ? CPU_COUNT(&cores) : MAX_THREADS;
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
