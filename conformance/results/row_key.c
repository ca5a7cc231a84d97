#include "conformance/results/row_key.h"

void row_key(const Row *row, Text *key) {
    text_print(key, "%s %s %s %s %s", row->function, or_empty(row->variant), row->rounding,
               or_empty(row->platform), row->provider);
}

bool is_same_row(const Row *row, const Row *other) {
    return same_text(row->function, other->function) && same_text(row->provider, other->provider) &&
           same_text(row->rounding, other->rounding) &&
           same_text(or_empty(row->variant), or_empty(other->variant)) &&
           same_text(or_empty(row->platform), or_empty(other->platform));
}

Row *find_row(const Rows *rows, const Row *row) {
    for (size_t i = 0; rows != NULL && i < rows->count; i++)
        if (is_same_row(&rows->items[i], row))
            return &rows->items[i];
    return NULL;
}

bool row_is_error(const Row *row) { return row->measures.verdict == VERDICT_ERROR; }
