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

// The same for rows that are still JSON, in untyped_rows.c.
#include <jansson.h>
void untyped_row_key(const json_t *row, Text *key);
bool untyped_is_same_row(const json_t *row, const json_t *other);
json_t *rows_by_key(const json_t *rows);
bool untyped_row_is_error(const json_t *row);
#ifndef ONLY_TYPED_ROWS
#define FOR_JSON(name, argument) \
    _Generic((argument), json_t *: untyped_##name, const json_t *: untyped_##name, default: name)
#define row_key(a, b) FOR_JSON(row_key, a)(a, b)
#define is_same_row(a, b) FOR_JSON(is_same_row, a)(a, b)
#define row_is_error(a) FOR_JSON(row_is_error, a)(a)
#endif
