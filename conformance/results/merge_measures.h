// The part of merging that a row, its tallies and the ends of its spread have in common.
#pragma once

#include "conformance/results/row.h"
#include "support/error.h"

// The message of this and of the next goes on from the name of the row. Always false.
bool fail_to_fit(Error *error, const char *field);

// Adds `more` to `measures`. What `measures` points to is replaced, and never changed.
bool merge_measures(Arena *arena, Measures *measures, const Measures *more, Error *error);
