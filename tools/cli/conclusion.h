// The end of run, eval, search and merge: details, files and the exit status.
#pragma once

#include "tools/cli/table.h"

// `stop` is why the run was cut short, or NULL.
Status conclude(const Options *options, const Table *table, Gathered *gathered, const Error *stop);
