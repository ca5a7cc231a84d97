#include "tools/cli/review_text.h"

#include <stdio.h>

#include "conformance/results/row_key.h"
#include "support/json.h"
#include "tools/history/diff.h"
#include "tools/history/known_failures.h"
#include "tools/results/labels.h"
#include "tools/results/replay.h"

// A stored file's text must not steer the terminal.
static void print_line(const char *indent, Text *line) {
    printf("%s", indent);
    for (const char *at = text_string(line); *at != '\0'; at++)
        if (*at == '\n')
            printf("\n    %s", indent);
        else
            putchar((unsigned char)*at < ' ' || *at == 127 ? '?' : *at);
    putchar('\n');
    text_free(line);
}

static void write_name(Text *line, const json_t *row) {
    const char *fidelity = json_text(row, "fidelity");
    text_print(line, "%s of %s", test_label(row).text, provider_label(row).text);
    if (*fidelity != '\0' && !same_text(fidelity, "native"))
        text_print(line, " (%s)", fidelity);
}

static void print_example(const json_t *row, const json_t *example, const char *replay) {
    Text line = {0};
    text_print(&line, "%s", example_text(row, example).text);
    print_line("    ", &line);
    text_print(&line, "%s", replay);
    print_line("    ", &line);
}

static void print_change(const json_t *change) {
    Text line = {0};
    text_print(&line,
               "%s%s: ", json_is_true(json_object_get(change, "regression")) ? "REGRESSION, " : "",
               json_text(change, "change"));
    write_name(&line, change);
    text_print(&line, ": %s", json_text(change, "why"));
    if (json_object_get(change, "known_failure") != NULL &&
        same_text(json_text(json_object_get(change, "new"), "verdict"), "fail"))
        text_print(&line, " (a known failure)");
    print_line("  ", &line);
    if (json_object_get(change, "example") != NULL)
        print_example(change, json_object_get(change, "example"), json_text(change, "replay"));
}

void print_changes(const json_t *diff, const char *since, bool only_regressions) {
    Text line = {0};
    const char *separator = " ";
    text_print(&line, "Since %s%s:", since, json_text(json_object_get(diff, "old"), "file"));
    for (const char *const *kind = CHANGE_KINDS; *kind != NULL; kind++)
        if (diff_has(diff, *kind) || (kind[1] == NULL && *separator == ' ')) {
            text_print(&line, "%s%llu %s", separator,
                       (unsigned long long)json_count_at(json_object_get(diff, "counts"), *kind),
                       *kind);
            separator = ", ";
        }
    print_line("", &line);
    size_t i = 0;
    const json_t *change = NULL;
    json_array_foreach(json_object_get(diff, "changes"), i, change) {
        if (!only_regressions || json_is_true(json_object_get(change, "regression")))
            print_change(change);
    }
    json_array_foreach(json_object_get(diff, "environment"), i, change) {
        text_print(&line, "environment: %s went from '%s' to '%s'", json_text(change, "what"),
                   json_text(change, "old"), json_text(change, "new"));
        print_line("  ", &line);
    }
}

static void print_failure(const Review *review, const json_t *row) {
    const json_t *first = first_failure(row);
    Text line = {0};
    write_name(&line, row);
    text_print(&line, " ");
    write_failure(&line, row, digits_text);
    write_failure_kinds(&line, row, digits_text);
    print_line("", &line);
    write_replay(&line, "ulpscope", json_object_get(review->results, "environment"), row, first);
    print_example(row, first, text_string(&line));
    text_free(&line);
}

void print_row_statuses(const Review *review, bool failures, bool errors) {
    json_t *said = json_array();
    Text line = {0};
    size_t i = 0;
    const json_t *row = NULL;
    json_array_foreach(json_object_get(review->results, "results"), i, row) {
        if (failures && is_unknown_failure(row))
            print_failure(review, row);
        if (passes_though_listed(row)) {
            write_name(&line, row);
            text_print(&line, " now passes: take it off the known failures");
            print_line("", &line);
        }
        if (!errors || !row_is_error(row))
            continue;
        text_print(&line, "%s could not run: %s", provider_label(row).text,
                   json_text(row, "reason"));
        if (!json_has_text(said, text_string(&line))) {
            json_array_append_new(said, json_any_text(text_string(&line)));
            print_line("", &line);
        }
        text_free(&line);
    }
    json_array_foreach(review->problems, i, row) {
        text_print(&line, "note: %s", json_string_value(row));
        print_line("", &line);
    }
    json_decref(said);
}
