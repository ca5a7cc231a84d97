#include "tools/results/row_index.h"

#include "conformance/results/row_key.h"

TextList index_rows(const Rows *rows) {
    TextList index = {0};
    FOR_EACH (row, *rows)
        add_row_key(&index, row);
    return index;
}

void add_row_key(TextList *index, const Row *row) {
    Text key = {0};
    row_key(row, &key);
    index->failed |= key.failed;
    if (!index->failed) // or later keys would be out of place
        text_list_add(index, key.bytes);
    text_free(&key);
}

size_t place_of_row(const TextList *index, const Row *row) {
    Text key = {0};
    row_key(row, &key);
    size_t place = text_list_find(index, text_string(&key));
    text_free(&key);
    return place;
}

size_t include_row(TextList *index, const Row *row) {
    Text key = {0};
    row_key(row, &key);
    index->failed |= key.failed;
    size_t place = key.failed ? NOT_LISTED : text_list_include(index, key.bytes);
    text_free(&key);
    return place;
}

Row row_identity(const Row *row) {
    return (Row){.function = row->function,
                 .variant = row->variant,
                 .rounding = row->rounding,
                 .provider = row->provider,
                 .platform = row->platform,
                 .fidelity = row->fidelity};
}
