// Code under test may crash or hang, and a GPU's fault spoils its whole process. So it runs in a
// worker: this same program, started as `ulpscope --worker WATCH TURN COMMAND...`. WATCH names the
// shared memory that holds its Watch. TURN, unless it is negative, chooses among the GPUs.
//
// WORKER_CHANNEL is a socket with one JSON object to a line. A worker reads orders (order.h), each
// with its "threads", until there are no more. What it writes has one of these keys:
//   environment  first, with the number of "steps", the "entrants", and how many "devices" there
//   are ready        for an order begin        the rows now at stake progress     the share of the
//   piece that is done slow         why all of this step would take about "seconds" rows with their
//   "comparisons", and the Reach as "end" and "provisional" failure      a message, with its
//   ErrorKind as "kind"; the worker then exits
#pragma once

#include "tools/options/options.h"

#define WORKER_FLAG "--worker"
enum { WORKER_CHANNEL = 3, NO_TURN = -1 };

// Its exit status if code under test has closed that.
enum { WORKER_UNHEARD = 113 };

int worker_main(char **argv);
