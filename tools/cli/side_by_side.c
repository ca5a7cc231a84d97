#include "tools/cli/side_by_side.h"

#include <stdio.h>

#include "support/text_list.h"
#include "tools/cli/columns.h"
#include "tools/results/labels.h"
#include "tools/results/ranking.h"

// The rows of one test follow one another.
static Rows next_test(const Rows *rows, size_t *at) {
    Rows test = {.items = &rows->items[*at]};
    for (; *at < rows->count && is_same_test(test.items, &rows->items[*at]); ++*at)
        test.count++;
    return test;
}

static void add_cell(Columns *table, const Rows *test, const WantedProvider *wanted) {
    const Row *row = NULL;
    FOR_EACH (other, *test)
        if (same_text(provider_label(other).text, wanted_label(wanted).text))
            row = other;
    if (row == NULL || !row_has_run(row)) {
        columns_add(table, row != NULL && row_verdict(row) == VERDICT_ERROR ? "error" : "-");
        return;
    }
    bool native = same_text(row->fidelity, "native");
    columns_add(table, "%s%s%s%s%s%s", max_ulp_text(row).text, spread_text(row).text,
                is_best(row, test) ? " *" : "", row_verdict(row) == VERDICT_FAIL ? " fail" : "",
                native ? "" : " ", native ? "" : row->fidelity);
}

void print_side_by_side(const Gathered *gathered) {
    Columns table = {0};
    columns_add_line(&table, (const char *[]){"max ulp"}, 1);
    FOR_EACH (wanted, gathered->providers)
        columns_add(&table, "%s", wanted_label(wanted).text);
    bool any_best = false;
    for (size_t at = 0; at < gathered->results.rows.count;) {
        Rows test = next_test(&gathered->results.rows, &at);
        bool measured = false;
        FOR_EACH (row, test) {
            measured |= row_has_run(row);
            any_best |= is_best(row, &test);
        }
        if (!measured)
            continue;
        columns_add_line(&table, NULL, 0);
        columns_add(&table, "%s", test_label(test.items).text);
        FOR_EACH (wanted, gathered->providers)
            add_cell(&table, &test, wanted);
    }
    if (any_best) {
        putchar('\n');
        columns_print(&table, "");
        printf("* the best\n");
    }
    arena_free(&table.arena);
}

// With only what identifies it.
static Row row_of_side(const Comparison *comparison, int side) {
    return (Row){.function = comparison->function,
                 .variant = comparison->variant,
                 .rounding = comparison->rounding,
                 .platform = comparison->platform,
                 .provider = comparison->providers[side]};
}

static void add_difference(Columns *table, const Comparison *comparison) {
    Row row = row_of_side(comparison, 0);
    columns_add_line(table, NULL, 0);
    const char *fidelity = or_empty(comparison->fidelity[0]);
    if (same_text(fidelity, "native") || same_text(or_empty(comparison->fidelity[1]), "modelled"))
        fidelity = or_empty(comparison->fidelity[1]);
    columns_add(table, same_text(fidelity, "native") ? "%s" : "%s (%s)", test_label(&row).text,
                fidelity);
    columns_add(table, "%s", count_digits(comparison->differ).text);
    if (comparison->differ == 0)
        return;
    columns_add(table, "%.3g%%", 100 * (double)comparison->differ / (double)comparison->inputs);
    columns_add(table, "%s", count_digits(comparison->nearer.first).text);
    columns_add(table, "%s", count_digits(comparison->nearer.second).text);
    columns_add(table, "%s", count_digits(comparison->nearer.neither).text);
    const RowDifference *example = comparison->examples.items;
    if (comparison->examples.count > 0)
        columns_add(table, "at %s: %s and %s", joined_text(&example->args, ", ").text,
                    example->got[0], example->got[1]);
}

static Label pair_title(const Comparison *comparison) {
    Row sides[] = {row_of_side(comparison, 0), row_of_side(comparison, 1)};
    Label title;
    PRINT_TO(title.text, "%s against %s", provider_label(&sides[0]).text,
             provider_label(&sides[1]).text);
    return title;
}

void print_differences(const Comparisons *comparisons) {
    static const char *const HEADS[] = {"function",      "differ",  "share",  "first nearer",
                                        "second nearer", "neither", "example"};
    TextList titles = {0};
    FOR_EACH (comparison, *comparisons)
        text_list_include(&titles, pair_title(comparison).text);
    for (size_t i = 0; i < titles.count; i++) {
        Columns table = {0};
        columns_add_line(&table, HEADS, COUNT_OF(HEADS));
        FOR_EACH (comparison, *comparisons)
            if (same_text(pair_title(comparison).text, titles.texts[i]))
                add_difference(&table, comparison);
        printf("\n%s, bit for bit:\n", titles.texts[i]);
        columns_print(&table, "lrrrrr");
        arena_free(&table.arena);
    }
    text_list_free(&titles);
}

static void add_spread(Columns *table, const Row *row) {
    const Row *forms[] = {&row->spread->low, row, &row->spread->high};
    columns_add_line(table, NULL, 0);
    columns_add(table, "%s", test_label(row).text);
    columns_add(table, "%s", provider_label(row).text);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const RowExample *example = forms[i]->evaluation;
        columns_add(table, "%s (%s)%s",
                    (example != NULL ? ulp_text(example->ulp.value) : max_ulp_text(forms[i])).text,
                    (example != NULL ? example_steps_text(example)
                                     : steps_text(forms[i]->measures.max_steps))
                        .text,
                    row_verdict(forms[i]) == VERDICT_FAIL ? " fail" : "");
    }
    columns_add(table, "%s", joined_text(&row->modelled, ", ").text);
}

void print_fidelity(const Rows *rows) {
    static const char *const HEADS[] = {"ulp (steps)", "provider",    "pushed low",
                                        "modelled",    "pushed high", "instructions"};
    Columns table = {0};
    columns_add_line(&table, HEADS, COUNT_OF(HEADS));
    bool retargeted = false;
    FOR_EACH (row, *rows) {
        retargeted |= same_text(or_empty(row->fidelity), "retargeted") && row_has_run(row);
        if (row->spread != NULL)
            add_spread(&table, row);
    }
    bool modelled = table.lines.count > 1;
    if (retargeted || modelled)
        printf("\n%s\n", NOT_ON_AMD_HARDWARE);
    if (retargeted)
        printf("retargeted: %s\n", RETARGETED_MEANS);
    if (modelled) {
        printf("modelled: %s\n", MODELLED_MEANS);
        columns_print(&table, "");
    }
    arena_free(&table.arena);
}
