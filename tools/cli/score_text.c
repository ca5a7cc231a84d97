// The score of a comparison, as text.
#include <string.h>

#include "tools/cli/lines.h"
#include "tools/cli/run_summary.h"
#include "tools/results/labels.h"

enum { MOST_PROVIDERS = 5 }; // in the summary

static Texts names_of(Arena *arena, const Leads *leads) {
    Texts names = {0};
    FOR_EACH (lead, *leads)
        LIST_ADD(arena, names,
                 arena_print(arena, "%s%s", test_label(lead->better).text,
                             lead_is_modelled(lead) ? "~" : ""));
    return names;
}

static void write_pair(Text *text, Arena *arena, const Score *score, bool is_whole) {
    size_t tests = score->wins + score->ties + score->losses;
    add_line(text, "Score of %s against %s: %zu win%s, %zu tie%s, %zu loss%s, in %zu test%s%s",
             provider_label(score->sides[0]).text, provider_label(score->sides[1]).text,
             score->wins, plural(score->wins), score->ties, plural(score->ties), score->losses,
             score->losses == 1 ? "" : "es", tests, plural(tests),
             score->modelled > 0 ? arena_print(arena, " (%zu modelled)", score->modelled) : "");
    for (int side = 0; side < 2; side++) {
        Texts names = names_of(arena, &score->leads[side]);
        const char *start = arena_print(
            arena, "  %s is clearly better in %s", provider_label(score->sides[side]).text,
            names.count == 0 ? "none"
                             : arena_print(arena, is_whole ? "%zu:" : "%zu: ", names.count));
        (is_whole ? add_list_lines : add_list_line)(text, start, &names);
    }
    if (score->alone[0] + score->alone[1] > 0)
        add_line(
            text,
            "  Not compared: %zu test%s that only the first ran, and %zu that only the second did.",
            score->alone[0], plural(score->alone[0]), score->alone[1]);
}

// Gives the number of providers that it left out.
static size_t write_standings(Text *text, Arena *arena, const Scores *scores, size_t most) {
    size_t count = scores->standings.count < most ? scores->standings.count : most;
    int width = (int)strlen("Score, in pairs") - 2;
    for (size_t i = 0; i < count; i++) {
        int needed = (int)strlen(provider_label(scores->standings.items[i].row).text);
        width = needed > width ? needed : width;
    }
    add_line(text, "%-*s  %5s  %5s  %6s  %s", width + 2, "Score, in pairs", "wins", "ties",
             "losses", "clearly better than every other in");
    for (const Standing *standing = scores->standings.items;
         standing < scores->standings.items + count; standing++) {
        Texts names = names_of(arena, &standing->leads);
        add_list_line(text,
                      arena_print(arena, "  %-*s  %5zu  %5zu  %6zu  %s", width,
                                  provider_label(standing->row).text, standing->wins,
                                  standing->ties, standing->losses, names.count > 0 ? "" : "-"),
                      &names);
    }
    return scores->standings.count - count;
}

void write_score(Text *text, Arena *arena, const Scores *scores) {
    if (scores->count == 0)
        return;
    size_t hidden = 0;
    if (scores->count == 1)
        write_pair(text, arena, scores->items, false);
    else if ((hidden = write_standings(text, arena, scores, MOST_PROVIDERS)) > 0)
        add_line(text, "  Not shown: %zu provider%s with a lower share of wins.", hidden,
                 plural(hidden));
    add_line(text, "  Clearly: %s", CLEARLY_BETTER_MEANS);
}

static bool fits_the_summary(Arena *arena, const Score *score) {
    Text brief = {0}, whole = {0};
    write_pair(&brief, arena, score, false);
    write_pair(&whole, arena, score, true);
    bool fits = same_text(text_string(&brief), text_string(&whole));
    text_free(&brief);
    text_free(&whole);
    return fits;
}

void write_whole_score(Text *text, Arena *arena, const Scores *scores) {
    if (scores->count == 1 && fits_the_summary(arena, scores->items))
        return;
    FOR_EACH (score, *scores) {
        text_print(text, "\n");
        write_pair(text, arena, score, true);
    }
    if (scores->standings.count > MOST_PROVIDERS) {
        text_print(text, "\n");
        write_standings(text, arena, scores, SIZE_MAX);
    }
}
