#include "tools/results/facts.h"

void write_fact(Text *text, const NamedFact *fact) {
    text_print(text, "%s",
               fact->text != NULL   ? fact->text
               : fact->json != NULL ? fact->json
                                    : joined_text(&fact->words, " ").text);
}

void set_fact(Arena *arena, NamedFacts *facts, NamedFact fact) {
    FOR_EACH (held, *facts)
        if (same_text(held->name, fact.name)) {
            *held = fact;
            return;
        }
    LIST_ADD(arena, *facts, fact);
}

const NamedFacts *platform_facts(const Environment *environment, const char *name) {
    FOR_EACH (platform, environment->platforms) {
        if (same_text(platform->name, name))
            return &platform->facts;
    }
    return NULL;
}

static void set_count(Arena *arena, NamedFacts *facts, const char *name, MaybeCount count) {
    if (count.known)
        set_fact(arena, facts,
                 (NamedFact){name, .json = arena_text(arena, count_digits(count.value).text)});
}

NamedFacts checker_facts(Arena *arena, const Environment *environment) {
    const NamedFact texts[] = {{"ulpscope", .text = environment->ulpscope},
                               {"compiler", .text = environment->compiler},
                               {"mpfr", .text = environment->mpfr},
                               {"date", .text = environment->date}};
    NamedFacts facts = {0};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i].text != NULL)
            set_fact(arena, &facts, texts[i]);
    set_count(arena, &facts, "devices", environment->devices);
    set_count(arena, &facts, "ranks", environment->ranks);
    if (environment->rule_options != NULL)
        set_fact(arena, &facts, (NamedFact){"rule_options", .words = *environment->rule_options});
    set_count(arena, &facts, "shards", environment->shards);
    return facts;
}

Row row_of_provider(const NamedFacts *provider) {
    return (Row){.provider = named_text(provider, "provider"),
                 .platform = named_text(provider, "platform")};
}
