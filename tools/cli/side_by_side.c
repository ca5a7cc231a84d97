#include "tools/cli/side_by_side.h"

#include <stdio.h>

#include "support/json.h"
#include "tools/cli/columns.h"
#include "tools/results/labels.h"
#include "tools/results/ranking.h"
#include "tools/results/untyped.h"

// The rows of one test follow one another.
static json_t *next_test(const json_t *rows, size_t *at) {
    json_t *test = json_array();
    for (const json_t *first = json_array_get(rows, *at);
         *at < json_array_size(rows) && is_same_test(first, json_array_get(rows, *at)); ++*at)
        json_array_append(test, json_array_get(rows, *at));
    return test;
}

static void add_cell(json_t *line, const json_t *test, const json_t *slot) {
    const json_t *row = NULL;
    for (size_t i = 0; i < json_array_size(test); i++)
        if (same_text(provider_label(json_array_get(test, i)).text, provider_label(slot).text))
            row = json_array_get(test, i);
    const char *verdict = json_text(row, "verdict");
    if (!was_measured(row)) {
        columns_add(line, "%s", same_text(verdict, "error") ? verdict : "-");
        return;
    }
    const char *fidelity = json_text(row, "fidelity");
    bool native = same_text(fidelity, "native");
    columns_add(line, "%s%s%s%s%s%s", max_ulp_text(row).text, spread_text(row).text,
                is_best(row, test) ? " *" : "", same_text(verdict, "fail") ? " fail" : "",
                native ? "" : " ", native ? "" : fidelity);
}

void print_side_by_side(const Gathered *gathered) {
    json_t *table = json_array();
    json_t *line = columns_add_line(table);
    columns_add(line, "max ulp");
    for (size_t i = 0; i < json_array_size(gathered->slots); i++)
        columns_add(line, "%s", provider_label(json_array_get(gathered->slots, i)).text);
    bool any_best = false;
    for (size_t at = 0; at < json_array_size(gathered->rows);) {
        json_t *test = next_test(gathered->rows, &at);
        bool measured = false;
        for (size_t i = 0; i < json_array_size(test); i++) {
            measured |= was_measured(json_array_get(test, i));
            any_best |= is_best(json_array_get(test, i), test);
        }
        line = measured ? columns_add_line(table) : NULL;
        columns_add(line, "%s", test_label(json_array_get(test, 0)).text);
        for (size_t i = 0; i < json_array_size(gathered->slots); i++)
            add_cell(line, test, json_array_get(gathered->slots, i));
        json_decref(test);
    }
    if (!any_best) {
        json_decref(table);
        return;
    }
    putchar('\n');
    columns_print(table, "");
    printf("* the best\n");
}

static Label side_label(const json_t *comparison, size_t side) {
    json_t *row = json_pack("{s:O, s:O}", "provider",
                            json_array_get(json_object_get(comparison, "providers"), side),
                            "platform", json_object_get(comparison, "platform"));
    Label label = provider_label(row);
    json_decref(row);
    return label;
}

static const char *text_of_side(const json_t *object, const char *key, size_t side) {
    const char *text = json_string_value(json_array_get(json_object_get(object, key), side));
    return text != NULL ? text : "";
}

static void add_difference(json_t *table, const json_t *comparison) {
    const json_t *nearer = json_object_get(comparison, "nearer");
    const json_t *example = json_array_get(json_object_get(comparison, "examples"), 0);
    u64 differ = json_count_at(comparison, "differ");
    json_t *line = columns_add_line(table);
    const char *fidelity = text_of_side(comparison, "fidelity", 0);
    if (same_text(fidelity, "native") ||
        same_text(text_of_side(comparison, "fidelity", 1), "modelled"))
        fidelity = text_of_side(comparison, "fidelity", 1);
    columns_add(line, same_text(fidelity, "native") ? "%s" : "%s (%s)", test_label(comparison).text,
                fidelity);
    columns_add(line, "%llu", (unsigned long long)differ);
    if (differ == 0)
        return;
    columns_add(line, "%.3g%%", 100 * (double)differ / (double)json_count_at(comparison, "inputs"));
    columns_add(line, "%llu", (unsigned long long)json_count_at(nearer, "first"));
    columns_add(line, "%llu", (unsigned long long)json_count_at(nearer, "second"));
    columns_add(line, "%llu", (unsigned long long)json_count_at(nearer, "neither"));
    columns_add(line, "at %s: %s and %s", arguments_text(example).text,
                text_of_side(example, "got", 0), text_of_side(example, "got", 1));
}

void print_differences(const Gathered *gathered) {
    static const char *const HEADS[] = {"function",      "differ",  "share",  "first nearer",
                                        "second nearer", "neither", "example"};
    json_t *tables = json_object();
    for (size_t i = 0; i < json_array_size(gathered->comparisons); i++) {
        const json_t *comparison = json_array_get(gathered->comparisons, i);
        Text title = {0};
        text_print(&title, "%s against %s, bit for bit:", side_label(comparison, 0).text,
                   side_label(comparison, 1).text);
        if (json_object_get(tables, text_string(&title)) == NULL) {
            json_object_set_new(tables, text_string(&title), json_array());
            json_t *heads = columns_add_line(json_object_get(tables, text_string(&title)));
            for (size_t head = 0; head < COUNT_OF(HEADS); head++)
                columns_add(heads, "%s", HEADS[head]);
        }
        add_difference(json_object_get(tables, text_string(&title)), comparison);
        text_free(&title);
    }
    const char *title = NULL;
    json_t *table = NULL;
    json_object_foreach(tables, title, table) {
        printf("\n%s\n", title);
        columns_print(json_incref(table), "lrrrrr");
    }
    json_decref(tables);
}

static void add_spread(json_t *table, const json_t *row) {
    const json_t *spread = json_object_get(row, "spread");
    const json_t *forms[] = {json_object_get(spread, "low"), row, json_object_get(spread, "high")};
    bool evaluation = json_object_get(row, "got") != NULL;
    json_t *line = columns_add_line(table);
    columns_add(line, "%s", test_label(row).text);
    columns_add(line, "%s", provider_label(row).text);
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        columns_add(line, "%s (%s)%s",
                    evaluation ? ulp_text(json_object_get(forms[i], "ulp")).text
                               : max_ulp_text(forms[i]).text,
                    steps_text(forms[i], evaluation ? "steps" : "max_steps").text,
                    same_text(json_text(forms[i], "verdict"), "fail") ? " fail" : "");
    columns_add(line, "%s", joined_text(json_object_get(row, "modelled"), ", ").text);
}

void print_fidelity(const Gathered *gathered) {
    static const char *const HEADS[] = {"ulp (steps)", "provider",    "pushed low",
                                        "modelled",    "pushed high", "instructions"};
    json_t *table = json_array();
    json_t *heads = columns_add_line(table);
    for (size_t i = 0; i < COUNT_OF(HEADS); i++)
        columns_add(heads, "%s", HEADS[i]);
    bool retargeted = false;
    for (size_t i = 0; i < json_array_size(gathered->rows); i++) {
        const json_t *row = json_array_get(gathered->rows, i);
        retargeted |= same_text(json_text(row, "fidelity"), "retargeted") &&
                      json_object_get(row, "reason") == NULL;
        if (json_object_get(row, "spread") != NULL)
            add_spread(table, row);
    }
    bool modelled = json_array_size(table) > 1;
    if (retargeted || modelled)
        printf("\n%s\n", NOT_ON_AMD_HARDWARE);
    if (retargeted)
        printf("retargeted: %s\n", RETARGETED_MEANS);
    if (modelled) {
        printf("modelled: %s\n", MODELLED_MEANS);
        columns_print(json_incref(table), "");
    }
    json_decref(table);
}
