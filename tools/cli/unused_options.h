// Options that were accepted, and then changed nothing in a run.
#pragma once

#include "conformance/results/results.h"
#include "tools/options/options.h"

// Prints a note for each, on standard error. `by_nightly`: --fresh and --replay are not the user's.
void note_unused_options(const Options *options, const Results *results, bool by_nightly);
