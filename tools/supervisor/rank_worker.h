// The main loop of every rank but the first. After START it runs one worker for the first rank:
// it passes on work items and HALT, and sends back the WorkerHandle's events, and ALIVE and
// INTERRUPTED. It answers QUIT with GONE, and returns.
#pragma once

#include "tools/supervisor/ranks.h"

void serve_first_rank(const Ranks *ranks, char **argv);
