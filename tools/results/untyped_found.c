#include "tools/results/untyped_found.h"

#include "support/json.h"

// NOLINTNEXTLINE(misc-no-recursion): as deep as the value
static FoundInput typed(Arena *arena, const json_t *json) {
    FoundInput found = {
        arena_text(arena, json_string_value(json_array_get(json, FOUND_ARGUMENTS))),
        arena_text(arena, or_empty(json_string_value(json_array_get(json, FOUND_GOT)))),
        found_ulp(json), json_is_true(json_array_get(json, FOUND_VIOLATION)), NULL};
    if (json_array_get(json, FOUND_FIRST) != NULL) {
        FoundInput first = typed(arena, json_array_get(json, FOUND_FIRST));
        found.first = ARENA_COPY(arena, &first);
    }
    return found;
}

FoundInputs typed_found_inputs_of(Arena *arena, const Row *row) {
    json_t *json = row_to_json(row);
    json_t *all = found_inputs_of(json);
    FoundInputs list = {0};
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach(all, key, value) {
        FoundInput found = typed(arena, value);
        LIST_ADD(arena, list, found);
    }
    json_decref(all);
    json_decref(json);
    return list;
}

bool results_of_document(const json_t *document, Results *results, Error *error) {
    if (!same_text(json_text(document, "format"), EVALUATION_FORMAT))
        return results_from_json(document, PARSE_WHOLE, results, error);
    *results = (Results){.is_evaluation = true};
    return rows_from_json(json_object_get(document, "results"), &results->arena, &results->rows,
                          error);
}
