// What identifies a file of results, and a row in it.
#pragma once

#include <jansson.h>

#include "support/text.h"

#define RESULTS_FORMAT "ulpscope-results"
#define EVALUATION_FORMAT "ulpscope-eval"
enum { RESULTS_VERSION = 1 };

// All that identifies a row, as one text.
void row_key(const json_t *row, Text *key);
bool is_same_row(const json_t *row, const json_t *other);
json_t *rows_by_key(const json_t *rows);

bool row_is_error(const json_t *row);
