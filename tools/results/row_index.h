// Finds rows by what identifies them. A list of their keys is the index.
#pragma once

#include "conformance/results/row.h"
#include "support/text_list.h"

// Each row's row_key(), at the row's place. The caller frees it.
TextList index_rows(const Rows *rows);

// As text_list_add(), text_list_find() and text_list_include(), for the row's key.
void add_row_key(TextList *index, const Row *row);
size_t place_of_row(const TextList *index, const Row *row);
size_t include_row(TextList *index, const Row *row);

// A row with the same key and fidelity, and nothing else.
Row row_identity(const Row *row);

// NULL for NOT_LISTED.
static inline Row *row_at_place(const Rows *rows, size_t place) {
    return place < rows->count ? &rows->items[place] : NULL;
}
