// Starts and ends a worker's process.
#pragma once

#include <sys/types.h>

#include "support/error.h"

// `argv` is the program's own, and worker.h explains the next two. *channel is our end of the
// socket.
bool spawn_worker(char **argv, int crash_state_id, int local_index, pid_t *worker, int *channel,
                  Error *error);

// Kills the worker, and gives its status as waitpid() does. With `may_wait`, the worker first has
// ten seconds to end by itself.
int reap_worker(pid_t worker, bool may_wait);

// Why a worker ended that gave no reason.
void explain_end(int status, Error *error);
