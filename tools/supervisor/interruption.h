// Ctrl-C, SIGTERM and SIGHUP, as a request to stop and report the results so far.
#pragma once

#include <signal.h>
#include <stdbool.h>

sigset_t interrupting_signals(void);

// A signal that the program was started to ignore stays ignored.
void handle_interruptions(void (*handler)(int number));

// Handles them by making was_interrupted() true.
void catch_interruptions(void);
bool was_interrupted(void);
