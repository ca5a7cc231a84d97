// The file of failures that a maintainer knows of. docs/diff.md has its format.
#pragma once

#include <jansson.h>

#include "support/error.h"

// A list of entries, or NULL.
json_t *read_known_failures(const char *path, Error *error);

// Gives "known_failure" to each failing row that an entry covers, with "known_limits" if the entry
// has limits; and to the passing rows of an entry that has no failing one left. Appends to `notes`
// a text for each entry that matches nothing, and for each row that is past its limits or its
// classes.
void mark_known_failures(const json_t *entries, json_t *rows, json_t *notes);

bool is_unknown_failure(const json_t *row);
bool passes_though_listed(const json_t *row);
