#include "conformance/results/row_key.h"

#include "support/json.h"

static const char *const KEY_FIELDS[] = {"function", "variant", "rounding", "platform", "provider"};

void row_key(const json_t *row, Text *key) {
    for (size_t i = 0; i < COUNT_OF(KEY_FIELDS); i++)
        text_print(key, "%s%s", i > 0 ? " " : "", json_text(row, KEY_FIELDS[i]));
}

bool is_same_row(const json_t *row, const json_t *other) {
    for (size_t i = 0; i < COUNT_OF(KEY_FIELDS); i++)
        if (!same_text(json_text(row, KEY_FIELDS[i]), json_text(other, KEY_FIELDS[i])))
            return false;
    return true;
}

json_t *rows_by_key(const json_t *rows) {
    json_t *index = json_object();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        Text key = {0};
        row_key(json_array_get(rows, i), &key);
        json_object_set(index, text_string(&key), json_array_get(rows, i));
        text_free(&key);
    }
    return index;
}

bool row_is_error(const json_t *row) { return same_text(json_text(row, "verdict"), "error"); }
