// The lines below the table.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/json.h"
#include "tools/cli/side_by_side.h"
#include "tools/cli/table.h"
#include "tools/results/replay.h"
#include "tools/results/untyped.h"

typedef struct {
    const char *program;
    const json_t *environment;
} Replayer;

static void print_replay(const Replayer *replayer, const json_t *row, const json_t *example) {
    Text command = {0};
    write_replay(&command, replayer->program, replayer->environment, row, example);
    printf("    %s\n", text_string(&command));
    text_free(&command);
}

static void print_example(const Replayer *replayer, const char *title, const json_t *row,
                          const json_t *example) {
    printf("  %s: %s\n", title, example_text(row, example).text);
    print_replay(replayer, row, example);
}

static void print_failure(const Replayer *replayer, const json_t *row) {
    const json_t *first = first_failure(row);
    const json_t *worst = json_object_get(row, "worst");
    const char *rounding = json_text(row, "rounding");
    Text line = {0};
    text_print(&line, "%s of %s", json_text(row, "function"), provider_label(row).text);
    if (!same_text(json_text(row, "fidelity"), "native"))
        text_print(&line, " (%s)", json_text(row, "fidelity"));
    if (!same_text(rounding, "nearest"))
        text_print(&line, ", rounding %s,", rounding);
    text_print(&line, " ");
    write_failure(&line, row, digits_text);
    write_failure_kinds(&line, row, digits_text);
    printf("\n%s\n", text_string(&line));
    text_free(&line);
    print_example(replayer,
                  json_object_get(row, "first_wrong_value") != NULL ? "first wrong value" : "first",
                  row, first);
    if (json_is_object(worst) && !json_equal(worst, first) &&
        !same_text(json_text(worst, "got"), json_text(worst, "correct")))
        print_example(replayer, "largest error", row, worst);
    const char *fault = NULL;
    const json_t *examples = NULL;
    json_object_foreach(json_object_get(row, "fault_examples"), fault, examples) {
        char title[96];
        PRINT_TO(title, "first %s", fault);
        if (!json_equal(json_array_get(examples, 0), first))
            print_example(replayer, title, row, json_array_get(examples, 0));
    }
}

static void print_peaks(const Replayer *replayer, const json_t *row) {
    const json_t *peaks = json_object_get(row, "peaks");
    printf("\n%s of %s: ", test_label(row).text, provider_label(row).text);
    if (!same_text(json_text(row, "fidelity"), "native"))
        printf("%s; ", json_text(row, "fidelity"));
    printf("max ulp is a lower bound. The largest errors found, each in a stretch of its own:\n");
    for (size_t i = 0; i < json_array_size(peaks); i++) {
        const json_t *peak = json_array_get(peaks, i);
        printf("  %9s ulp at %s\n", ulp_text(json_object_get(peak, "ulp")).text,
               arguments_text(peak).text);
        if (i == 0)
            print_replay(replayer, row, peak);
    }
}

static void print_fatal_input(const Replayer *replayer, const json_t *row) {
    printf("\n%s of %s could not run: %s\n", test_label(row).text, provider_label(row).text,
           json_text(row, "reason"));
    print_replay(replayer, row, json_object_get(row, "fatal_input"));
}

// Gathers the functions that have the same thing to say, so that it is said once.
static void add_remark(json_t *remarks, const json_t *row, const char *what, const char *text) {
    Text key = {0};
    text_print(&key, "%s %s%s%s", provider_label(row).text, what, *text != '\0' ? ": " : "", text);
    if (json_object_get(remarks, text_string(&key)) == NULL)
        json_object_set_new(remarks, text_string(&key), json_array());
    json_t *functions = json_object_get(remarks, text_string(&key));
    if (!json_has_text(functions, json_text(row, "function")))
        json_array_append_new(functions, json_string(json_text(row, "function")));
    text_free(&key);
}

static void print_remarks(json_t *remarks) {
    enum { MOST_NAMED = 8 };
    const char *text = NULL;
    const json_t *functions = NULL;
    json_object_foreach(remarks, text, functions) {
        size_t count = json_array_size(functions);
        printf("\n%s\n ", text);
        for (size_t i = 0; i < count && i < MOST_NAMED; i++)
            printf(" %s", json_string_value(json_array_get(functions, i)));
        if (count > MOST_NAMED)
            printf(" and %zu more", count - MOST_NAMED);
        putchar('\n');
    }
}

static void collect_remarks(const Options *options, const json_t *row, json_t *remarks) {
    const char *verdict = json_text(row, "verdict");
    if (same_text(verdict, "error") && json_object_get(row, "fatal_input") == NULL)
        add_remark(remarks, row, "could not run", json_text(row, "reason"));
    if (same_text(verdict, "skipped") && table_hides_skipped(options))
        add_remark(remarks, row,
                   same_text(json_text(row, "rounding"), "nearest")
                       ? "lacks these, which were skipped"
                       : "lacks these in a directed mode",
                   "");
    if (json_is_true(json_object_get(row, "flushes")) && options->command != COMMAND_EVAL)
        add_remark(remarks, row, "was seen to flush subnormals to zero",
                   json_object_get(row, "flushed") != NULL ? "" : "--ftz would allow that");
    if (json_is_true(json_object_get(row, "own_code")) &&
        json_count_at(json_object_get(row, "faults"), "missing-errno") > 0)
        add_remark(remarks, row, "left errno unset",
                   "if it never sets errno, say so with --no-errno");
    if (*json_text(row, "note") != '\0')
        add_remark(remarks, row, "has a note", json_text(row, "note"));
}

static int by_falling_error(const void *first, const void *second) {
    double a = json_number_value(json_object_get(*(const json_t *const *)first, "max_ulp"));
    double b = json_number_value(json_object_get(*(const json_t *const *)second, "max_ulp"));
    return (a < b) - (a > b);
}

// A status of 0 is easily read as "all is well", so this says what it does not cover, the largest
// errors first.
static void print_unjudged(const json_t *rows) {
    enum { MOST_LISTED = 8 };
    const json_t **unjudged = (const json_t **)calloc(json_array_size(rows) + 1, sizeof *unjudged);
    size_t count = 0;
    for (size_t i = 0; unjudged != NULL && i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (lacks_a_bound(row))
            unjudged[count++] = row;
    }
    if (count > 0) {
        qsort((void *)unjudged, count, sizeof *unjudged, by_falling_error);
        putchar('\n');
    }
    for (size_t i = 0; i < count && i < MOST_LISTED; i++) {
        Text why = {0};
        write_unjudged(&why, unjudged[i], digits_text);
        printf("%s of %s is %s: %s\n", test_label(unjudged[i]).text,
               provider_label(unjudged[i]).text,
               is_partly_rated(unjudged[i]) ? "partly rated" : "unrated", text_string(&why));
        text_free(&why);
    }
    if (count > MOST_LISTED)
        printf("So are %zu more, with smaller errors.\n", count - MOST_LISTED);
    if (count > 0)
        printf("  To judge them, give --max-ulp E or another --profile. With --require-bound, "
               "such a row is status 3.\n");
    free((void *)unjudged);
}

static void print_environment(const json_t *environment) {
    const json_t *providers = json_object_get(environment, "providers");
    for (size_t i = 0; i < json_array_size(providers); i++) {
        const json_t *provider = json_array_get(providers, i);
        const json_t *platform = json_object_get(json_object_get(environment, "platforms"),
                                                 json_text(provider, "platform"));
        const char *version = json_text(provider, "version");
        printf("%s%s%s on %s", provider_label(provider).text, *version != '\0' ? " is " : "",
               version, json_text(platform, "device"));
        if (*json_text(provider, "kind") != '\0' &&
            !same_text(json_text(provider, "kind"), json_text(provider, "provider")))
            printf(" [%s]", joined_text(json_object_get(provider, "options"), " ").text);
        if (*json_text(provider, "note") != '\0')
            printf(" (%s)", json_text(provider, "note"));
        putchar('\n');
        if (*json_text(provider, "outdated") != '\0')
            printf("  %s\n", json_text(provider, "outdated"));
    }
}

static void print_totals(const Options *options, const json_t *rows) {
    static const char *const VERDICTS[] = {"pass",    "fail",    "unrated",
                                           "partial", "skipped", "error"};
    const char *profile = options->request.profile.name;
    for (size_t i = 0; i < json_array_size(rows) && *profile == '\0'; i++)
        profile = json_text(json_object_get(json_array_get(rows, i), "bound"), "profile");
    printf("%s profile:", profile);
    const char *separator = " ";
    for (size_t v = 0; v < COUNT_OF(VERDICTS); v++) {
        int count = 0;
        for (size_t i = 0; i < json_array_size(rows); i++)
            count += same_text(json_text(json_array_get(rows, i), "verdict"), VERDICTS[v]);
        if (count > 0) {
            printf("%s%d %s", separator, count, VERDICTS[v]);
            separator = ", ";
        }
    }
    putchar('\n');
}

void table_print_details(const Table *table, const Gathered *gathered) {
    const Options *options = table->options;
    Replayer replayer = {options->argv[0], gathered->environment};
    print_side_by_side(gathered);
    print_differences(gathered);
    print_fidelity(gathered);
    json_t *remarks = json_object();
    for (size_t i = 0; i < json_array_size(gathered->rows); i++) {
        const json_t *row = json_array_get(gathered->rows, i);
        if (json_object_get(row, "lower_bound") != NULL && json_object_get(row, "peaks") != NULL)
            print_peaks(&replayer, row);
        if (json_object_get(row, "first_violation") != NULL)
            print_failure(&replayer, row);
        if (json_object_get(row, "fatal_input") != NULL)
            print_fatal_input(&replayer, row);
        collect_remarks(options, row, remarks);
    }
    print_remarks(remarks);
    json_decref(remarks);
    print_unjudged(gathered->rows);
    if (json_array_size(gathered->rows) == 0 || options->got != NULL)
        return;
    putchar('\n');
    print_environment(gathered->environment);
    if (options->command != COMMAND_EVAL)
        print_totals(options, gathered->rows);
}
