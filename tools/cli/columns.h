// A small table whose columns are as wide as their cells.
#pragma once

#include "support/arena.h"

// Start from {0}.
typedef struct {
    Arena arena;
    struct {
        LIST_OF(Texts);
    } lines;
} Columns;

// Begins a line with these cells.
void columns_add_line(Columns *table, const char *const *cells, size_t count);

// Adds a cell to the last line.
void columns_add(Columns *table, const char *format, ...) __attribute__((format(printf, 2, 3)));

// `alignment` has an r for each column that is set to the right.
void columns_print(const Columns *table, const char *alignment);
