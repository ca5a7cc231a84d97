// Whether two runs measured the same thing.
#pragma once

#include "conformance/results/row.h"

// False if either has none, as in the first release.
bool checksums_differ(const Measures *old, const Measures *new);

// NULL if they are comparable.
const char *why_incomparable(const Row *old, const Row *new);
