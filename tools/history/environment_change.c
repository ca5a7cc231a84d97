#include "tools/history/environment_change.h"

#include "tools/results/facts.h"
#include "tools/results/replay.h"

typedef struct {
    Arena *arena;
    FactChanges changes;
} Changes;

static bool is_same_fact(const NamedFact *a, const NamedFact *b) {
    bool same = same_text(or_empty(a->text), or_empty(b->text)) &&
                same_text(or_empty(a->json), or_empty(b->json)) && a->words.count == b->words.count;
    for (size_t i = 0; same && i < a->words.count; i++)
        same = same_text(a->words.items[i], b->words.items[i]);
    return same;
}

static const char *value_of(Arena *arena, const NamedFact *fact) {
    Text text = {0};
    write_fact(&text, fact);
    const char *value = arena_text(arena, text_string(&text));
    text_free(&text);
    return value;
}

// A fact that only one has is no change: the other may be from a release that did not record it.
static void compare_facts(Changes *found, const char *owner, const NamedFacts *old,
                          const NamedFacts *new, const char *skipped) {
    Arena *arena = found->arena;
    FOR_EACH (fact, *new) {
        const NamedFact *was = old != NULL ? named_fact(old, fact->name) : NULL;
        if (was == NULL || list_has(skipped, fact->name) || is_same_fact(was, fact))
            continue;
        FactChange change = {
            arena_print(arena, "%s%s%s", owner, *owner != '\0' ? " " : "", fact->name),
            value_of(arena, was), value_of(arena, fact)};
        LIST_ADD(arena, found->changes, change);
    }
}

FactChanges environment_changes(Arena *arena, const Environment *old, const Environment *new) {
    Changes found = {.arena = arena};
    FOR_EACH (provider, new->providers) {
        Row row = row_of_provider(provider);
        compare_facts(&found, provider_label(&row).text, provider_of_row(old, &row), provider,
                      "outdated folder joined");
    }
    FOR_EACH (platform, new->platforms) {
        const char *name = platform->name;
        compare_facts(&found, name, platform_facts(old, name), &platform->facts,
                      same_text(name, "cpu") ? "device cores features" : ""); // the host has those
    }
    compare_facts(&found, "host", &old->host, &new->host, "");
    const NamedFacts checkers[] = {checker_facts(arena, old), checker_facts(arena, new)};
    compare_facts(&found, "", &checkers[0], &checkers[1], "date");
    return found.changes;
}
