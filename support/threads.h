// Threads and time.
#pragma once

#include <stdbool.h>

enum { MAX_THREADS = 1024 };

// False if MPFR was built without thread-local storage. Its flags, exponent range and cached
// constants are then shared, so two threads in it would spoil each other's results.
bool threads_are_usable(void);
#define ONE_THREAD_REASON                                                                       \
    "this MPFR is not thread-safe, so only one thread is used. Install one that is built with " \
    "--enable-thread-safe"

// Runs work(context, i) for each i below `count`, at once, and returns when all have. If the system
// refuses a thread, or threads are not usable, the caller's does that share too.
void run_on_threads(int count, void (*work)(void *context, int thread), void *context);

// The cores that this process may use.
int available_cores(void);

// Seconds on a clock that never goes back.
double seconds_now(void);
