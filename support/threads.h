// Threads and time.
#pragma once

enum { MAX_THREADS = 1024 };

// Runs work(context, i) for each i below `count`, at once, and returns when all have. If the system
// refuses a thread, the caller's does that share too.
void run_on_threads(int count, void (*work)(void *context, int thread), void *context);

// The cores that this process may use.
int available_cores(void);

// Seconds on a clock that never goes back.
double seconds_now(void);
