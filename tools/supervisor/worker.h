// Code under test may crash or hang, and a GPU's fault spoils its whole process. So it runs in a
// worker: this same program, started as `ulpscope --worker MEMORY INDEX COMMAND...`. MEMORY is the
// id of the shared memory that holds its CrashState. INDEX is its place among the workers of its
// machine, which chooses its GPU; or ONLY_WORKER, if the run has one device.
//
// WORKER_CHANNEL is a socket with one message (message.h) to a line. A worker reads work items
// until there are no more. It writes:
//
// - ENVIRONMENT, first of all.
// - READY, which asks for a work item, and so also says that the last one is finished.
// - BEGIN, with the rows of the providers that it now runs; PROGRESS and SLOW; and then their ROWS.
//   Providers that run one at a time each have their own BEGIN and ROWS.
// - FAILURE, after which it exits.
#pragma once

#include "tools/options/options.h"

#define WORKER_FLAG "--worker"
enum { WORKER_CHANNEL = 3, ONLY_WORKER = -1 };

// A worker's exit status if code under test has closed the channel.
enum { WORKER_CHANNEL_CLOSED = 113 };

int worker_main(char **argv);

// Sets "variables", and if need be "folder", in each of the environment's providers. They must have
// been loaded in this process.
void add_replay_context(Results *results, const Request *request);
