// Results as text, for a person.
#pragma once

#include "tools/results/labels.h"
#include "tools/supervisor/supervisor.h"

typedef struct {
    const Options *options;
    bool started, colour, shows_rounding, shows_fidelity;
    int function_width, provider_width, bound_width, input_width;
} Table;

Table table_new(const Options *options);
Table table_for_rows(const Options *options, const Rows *rows);

// A RowHandler, for a Table.
void table_print_row(void *context, const Gathered *gathered, const Row *row);

// When patterns chose the functions, the pairs that do not exist are named together at the end.
bool table_hides_skipped(const Options *options);

// What the table had no room for: failures with their replay lines, reasons, and the totals.
void table_print_details(const Table *table, const Gathered *gathered);
