// The tables in tests/data: comment lines, a line of column names, then rows.
#pragma once

#include <jansson.h>

// An array of objects, each from column name to text.
json_t *read_tsv(const char *name);
