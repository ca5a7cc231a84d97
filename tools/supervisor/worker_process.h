// Starts and ends a worker's process.
#pragma once

#include <sys/types.h>

#include "support/error.h"

// `argv` is the program's own. *channel is our end of the socket.
bool spawn_worker(char **argv, int crash_state_id, int turn, pid_t *worker, int *channel,
                  Error *error);

// Gives its status. With `patiently`, it first gets a little time to end by itself.
int reap_worker(pid_t worker, bool patiently);

// Why a worker ended that gave no reason.
void explain_end(int status, Error *error);
