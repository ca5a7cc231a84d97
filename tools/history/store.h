// Adds to a history folder. Nothing in it is ever changed, and a file is whole or not there.
#pragma once

#include "conformance/results/results.h"
#include "support/files.h"

typedef bool KeepWaiting(const char *folder, bool is_first);

// Makes the folder if need be, and takes its lock until the process ends. While another has it,
// `keep_waiting` is asked again and again. Then removes what a killed run left behind.
bool store_open(const char *folder, KeepWaiting *keep_waiting, Error *error);

// Named by the time, to the millisecond: not even a deleted run's name is taken again.
bool store_add(const char *folder, const Results *results, Path path, Error *error);
