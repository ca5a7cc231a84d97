// The file of failures that a maintainer knows of. docs/diff.md has its format.
#pragma once

#include "conformance/results/results.h"
#include "generators/portable.h"
#include "support/error.h"

typedef struct {
    int line;
    const char *function, *provider; // patterns
    const char *rounding;            // or "all"
    const char *comment;
    u32 classes; // a bit for each ResultClass that the line names
    MaybeReal max_ulp;
    MaybeCount violations;
} KnownFailure;

// Start from {0}, and free the arena.
typedef struct {
    Arena arena;
    LIST_OF(KnownFailure);
} KnownFailures;

bool read_known_failures(const char *path, KnownFailures *known, Error *error);

// Sets `known_failure` in each failing row that an entry covers, with `known_limits` if the entry
// has limits; and in the passing rows of an entry that has no failing one left. Gives a note for
// each entry that matches nothing, and for each row that is past its limits or its classes.
Texts mark_known_failures(const KnownFailures *known, Results *results);
