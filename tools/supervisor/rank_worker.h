// The main loop of every rank but the first. After "start" it runs one worker for the first rank:
// it passes on work items and "halt", and sends back the WorkerHandle's events, and "alive" and
// "interrupted". It answers "quit" with "gone", and returns.
#pragma once

#include "tools/supervisor/ranks.h"

void serve_first_rank(const Ranks *ranks, char **argv);
