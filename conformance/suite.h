// Carries out a request, as a fixed sequence of steps. A step is one function in one rounding mode
// on one platform, for the providers there. So a caller that lost a process can resume.
#pragma once

#include "conformance/roster.h"

// With `member` negative the step's providers run together, sharing the screen. Otherwise they run
// one at a time, from that one on.
typedef struct {
    int step, member;
} Cursor;

typedef struct {
    // Before code under test runs, with the rows at stake and the number of inputs.
    void (*begin)(void *context, Cursor cursor, json_t *rows, u64 inputs);
    // Often, with the number of those inputs done; also while compiling. From one thread at a time.
    void (*progress)(void *context, u64 done);
    // Before a step that will be slow, with an estimate.
    void (*slow)(void *context, const char *why, double seconds);
    // The rows are lent.
    void (*row)(void *context, json_t *row);
    void *context;
} Listener;

int suite_step_count(const Request *request, const Roster *roster);

// Stops at a failure of the step last begun, which gets no rows: a GPU's fault spoils the process.
bool suite_run(const Request *request, Roster *roster, Cursor from, const Listener *listener,
               Error *error);
