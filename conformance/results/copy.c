#include "conformance/results/copy.h"

#include "conformance/results/results_layout.h"
#include "support/json.h"

Row row_copy(Arena *arena, const Row *row) {
    Row copy = {.recalled = row->recalled, .joined = row->joined};
    layout_copy(&ROW_LAYOUT, row, &copy, arena);
    return copy;
}

Comparison comparison_copy(Arena *arena, const Comparison *comparison) {
    Comparison copy = {0};
    layout_copy(&COMPARISON_LAYOUT, comparison, &copy, arena);
    return copy;
}

Environment environment_copy(Arena *arena, const Environment *environment) {
    Environment copy = {0};
    layout_copy(&ENVIRONMENT_LAYOUT, environment, &copy, arena);
    return copy;
}

NamedFacts named_facts_copy(Arena *arena, const NamedFacts *facts) {
    NamedFacts copy = {0};
    layout_copy(&FACTS_LAYOUT, facts, &copy, arena);
    return copy;
}

void results_append(Results *results, const Results *more) {
    Arena *arena = &results->arena;
    FOR_EACH (row, more->rows)
        LIST_ADD(arena, results->rows, row_copy(arena, row));
    FOR_EACH (comparison, more->comparisons)
        LIST_ADD(arena, results->comparisons, comparison_copy(arena, comparison));
    arena->failed |= more->arena.failed;
}

bool is_same_example(const RowExample *example, const RowExample *other) {
    return example != NULL && other != NULL && layout_equal(&EXAMPLE_LAYOUT, example, other);
}

const char *text_as_written(Arena *arena, const char *text) {
    json_t *written = json_any_text(text);
    const char *copy = arena_text(arena, or_empty(json_string_value(written)));
    arena->failed |= written == NULL;
    json_decref(written);
    return copy;
}
