#include "conformance/results/results.h"

#include "conformance/results/results_layout.h"
#include "support/text.h"

const NamedFact *named_fact(const NamedFacts *facts, const char *name) {
    for (size_t i = 0; facts != NULL && i < facts->count; i++)
        if (same_text(facts->items[i].name, name))
            return &facts->items[i];
    return NULL;
}

const char *named_text(const NamedFacts *facts, const char *name) {
    const NamedFact *fact = named_fact(facts, name);
    return fact != NULL ? or_empty(fact->text) : "";
}

Texts named_words(const NamedFacts *facts, const char *name) {
    const NamedFact *fact = named_fact(facts, name);
    return fact != NULL ? fact->words : (Texts){0};
}

void results_free(Results *results) {
    arena_free(&results->arena);
    *results = (Results){0};
}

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
