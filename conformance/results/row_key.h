// What identifies a row: its function, variant, rounding, platform and provider.
#pragma once

#include "conformance/results/results.h"
#include "support/text.h"

// As one text.
void row_key(const Row *row, Text *key);
bool is_same_row(const Row *row, const Row *other);

// The one of `rows` that has the key of `row`, or NULL. `rows` may be NULL.
Row *find_row(const Rows *rows, const Row *row);

bool row_is_error(const Row *row);
