// With an MPFR that has no thread-local storage, one thread works at a time.
#include <dlfcn.h>
#include <math.h>
#include <mpfr.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

#include "conformance/include/ulpscope.h"
#include "tests/harness/harness.h"

static atomic_bool pretends_unsafe;

// Takes the place of MPFR's own, in this program.
int mpfr_buildopt_tls_p(void) {
    return !pretends_unsafe && ((int (*)(void))dlsym(RTLD_NEXT, "mpfr_buildopt_tls_p"))();
}

static _Thread_local bool is_callers_thread;
static atomic_int calls_in_progress, overlaps, calls_from_other_threads;

static float watched_sqrtf(float x) {
    static _Thread_local unsigned calls;
    overlaps += calls_in_progress++ > 0;
    calls_from_other_threads += !is_callers_thread;
    if (calls++ % 1024 == 0)
        sched_yield(); // lets another thread in, if there is one
    calls_in_progress--;
    return sqrtf(x);
}

typedef struct {
    ulpscope_message notes;
    ulpscope_status status;
} Caller;

static void *call_library(void *context) {
    Caller *caller = context;
    ulpscope_run *run = NULL;
    is_callers_thread = true;
    ulpscope_run_new("sqrtf", "--random 2^15 --oracle mpfr --threads 4", &run, &caller->notes);
    caller->status = ulpscope_run_function(run, (ulpscope_function)watched_sqrtf);
    ulpscope_run_free(run);
    return NULL;
}

LOOP_TEST(threads_are_used_only_if_mpfr_is_thread_safe, 2) {
    Caller callers[2];
    pthread_t second;
    overlaps = calls_from_other_threads = 0;
    pretends_unsafe = _i == 1;
    ck_assert_int_eq(pthread_create(&second, NULL, call_library, &callers[1]), 0);
    call_library(&callers[0]);
    pthread_join(second, NULL);
    pretends_unsafe = false;
    ck_assert(callers[0].status == ULPSCOPE_PASS && callers[1].status == ULPSCOPE_PASS);
    ck_assert_int_eq(strstr(callers[0].notes.text, "not thread-safe") != NULL, _i);
    if (_i == 1)
        ck_assert(overlaps == 0 && calls_from_other_threads == 0);
    else
        ck_assert_int_gt(calls_from_other_threads, 0);
}
