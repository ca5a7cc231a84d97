// A worker that is to test one of Python's frameworks replaces itself by the user's interpreter.
// That loads this program's code from the package's library, and starts worker_main() again in a
// thread, while its own thread answers the calls (python_host.c). So the supervisor
// sees a worker like any other, and recovers from a framework's crash as from a library's.
#pragma once

#include "conformance/run/schedule.h"

// Returns if the request has no such provider, if this process is the interpreter already, or if it
// cannot become one. Those providers then fail to open, with the reason.
void become_python_if_needed(const Request *request, char **worker_argv, int channel);

// A framework spends most of a run of many functions in its compiler, which holds Python's lock. So
// on a GPU such a run gets as many workers as the cores and the memory allow, and any other one.
int workers_for_frameworks(const Schedule *schedule);

// A worker shares memory with its supervisor, and the numbers of functions and jobs. So the package
// must give the same text as this program.
const char *ulpscope_worker_build(void);

// Whether the interpreter has the package, of this same build. Appends the frameworks that it has.
bool probe_python(const char *interpreter, Text *frameworks, Error *error);
