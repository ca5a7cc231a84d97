// Reads a stored results file, of this release or an earlier one.
#pragma once

#include "conformance/results/results.h"
#include "support/error.h"

typedef enum {
    READ_WHOLE,
    READ_OUTLINE, // many times faster: examples, statistics and the like are left empty
} ReadDepth;

// Fails with an ERROR_USAGE for a bad file, and an ERROR_UNAVAILABLE for one of a newer format.
// *results is then {0}.
bool read_results(const char *path, ReadDepth depth, Results *results, Error *error);
