#include "conformance/results/join.h"

#include "conformance/results/join_fields.h"
#include "conformance/results/row_key.h"
#include "support/json.h"

bool row_is_measured(const json_t *row) {
    return !list_has("skipped error", json_text(row, "verdict"));
}

// That of the earliest piece, as an undivided run would have met it first.
static const json_t *earlier_error(const json_t *row, const json_t *other) {
    Count firsts[2];
    const json_t *rows[] = {row, other};
    for (int i = 0; i < 2; i++)
        if (!json_read_count(json_object_get(json_object_get(rows[i], "part"), "first"),
                             &firsts[i]))
            firsts[i] = MOST_INPUTS + 1;
    return row_is_error(row) && (!row_is_error(other) || firsts[0] <= firsts[1]) ? row : other;
}

static json_t *join_row(const json_t *row, const json_t *other, Error *error) {
    if (other != NULL && (row_is_error(row) || row_is_error(other)))
        return json_incref((json_t *)earlier_error(row, other));
    if (other != NULL && !row_is_measured(row) && !row_is_measured(other))
        return json_incref((json_t *)row);
    json_t *joined = NULL;
    if (other == NULL || row_is_measured(row) != row_is_measured(other))
        error_set(error, ERROR_USAGE, "is in one, and not in the other");
    else
        joined = join_fields(row, other, error);
    if (joined == NULL)
        error_set(error, ERROR_USAGE, "%s of %s %s", json_text(row, "function"),
                  json_text(row, "provider"), error->message);
    return joined;
}

static size_t count_errors(const json_t *rows) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(rows); i++)
        count += row_is_error(json_array_get(rows, i));
    return count;
}

// In a step the rows that could not run come last, so the list with more of them gives the order.
json_t *join_rows(const json_t *rows, const json_t *more, Error *error) {
    bool swaps = json_array_size(more) != json_array_size(rows)
                     ? json_array_size(more) > json_array_size(rows)
                     : count_errors(more) > count_errors(rows);
    const json_t *leading = swaps ? more : rows;
    json_t *others = rows_by_key(swaps ? rows : more);
    json_t *joined = json_array();
    for (size_t i = 0; joined != NULL && i < json_array_size(leading); i++) {
        const json_t *row = json_array_get(leading, i);
        Text key = {0};
        row_key(row, &key);
        if (json_array_append_new(
                joined, join_row(row, json_object_get(others, text_string(&key)), error)) != 0) {
            json_decref(joined);
            joined = NULL;
        }
        text_free(&key);
    }
    json_decref(others);
    return joined;
}

static void comparison_key(const json_t *comparison, Text *key) {
    row_key(comparison, key);
    json_write_text(key, json_object_get(comparison, "providers"), false);
}

// A pair is lost with either of its providers, in any piece.
json_t *join_comparisons(const json_t *comparisons, const json_t *more, Error *error) {
    json_t *others = json_object();
    json_t *joined = json_array();
    for (size_t i = 0; i < json_array_size(more); i++) {
        Text key = {0};
        comparison_key(json_array_get(more, i), &key);
        json_object_set(others, text_string(&key), json_array_get(more, i));
        text_free(&key);
    }
    for (size_t i = 0; joined != NULL && i < json_array_size(comparisons); i++) {
        const json_t *comparison = json_array_get(comparisons, i);
        Text key = {0};
        comparison_key(comparison, &key);
        const json_t *other = json_object_get(others, text_string(&key));
        if (other != NULL &&
            json_array_append_new(joined, join_fields(comparison, other, error)) != 0) {
            error_set(error, ERROR_USAGE, "the comparison for %s %s",
                      json_text(comparison, "function"), error->message);
            json_decref(joined);
            joined = NULL;
        }
        text_free(&key);
    }
    json_decref(others);
    return joined;
}
