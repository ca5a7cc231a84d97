// Code under test may crash or hang, and a GPU's fault spoils its whole process. So it runs in a
// worker: this same program, started as `ulpscope --worker MEMORY INDEX COMMAND...`. MEMORY is the
// id of the shared memory that holds its CrashState. INDEX is its place among the workers of its
// machine, which chooses its GPU, or ONLY_WORKER.
//
// WORKER_CHANNEL is a socket with one JSON object to a line. A worker reads work items
// (work_item.h) until there are no more. It writes events, each known by one of these keys:
//
// - "environment" comes first. With it are the number of "steps", the provider slots as "entrants",
//   and the number of "devices".
// - "ready" asks for a work item, and so also says that the last one is finished.
// - "begin" has the rows, still empty, of the providers that it now runs.
// - "progress" is the share of the chunk that is done.
// - "slow" says why the whole of this step would take about "seconds".
// - "rows" has those providers' results, with "comparisons", and the Reach as "end" and
//   "provisional". Providers that run one at a time each have their own "begin" and "rows".
// - "failure" is a message, with its ErrorKind as "kind". The worker then exits.
#pragma once

#include "tools/options/options.h"

#define WORKER_FLAG "--worker"
enum { WORKER_CHANNEL = 3, ONLY_WORKER = -1 };

// A worker's exit status if code under test has closed the channel.
enum { WORKER_CHANNEL_CLOSED = 113 };

int worker_main(char **argv);
