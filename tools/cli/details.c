// The lines below the table.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "conformance/results/copy.h"
#include "support/text_list.h"
#include "tools/cli/side_by_side.h"
#include "tools/cli/table.h"
#include "tools/results/facts.h"
#include "tools/results/replay.h"

typedef struct {
    const char *program;
    const Environment *environment;
} Replayer;

static void print_replay(const Replayer *replayer, const Row *row, const RowExample *example) {
    Text command = {0};
    write_replay(&command, replayer->program, replayer->environment, row, example);
    printf("    %s\n", text_string(&command));
    text_free(&command);
}

static void print_example(const Replayer *replayer, const char *title, const Row *row,
                          const RowExample *example) {
    printf("  %s: %s\n", title, example_text(row, example).text);
    print_replay(replayer, row, example);
}

static void print_failure(const Replayer *replayer, const Row *row) {
    const RowExample *first = first_failure(&row->measures);
    const RowExample *worst = row->measures.worst;
    const char *rounding = row->rounding;
    Text line = {0};
    text_print(&line, "%s of %s", row->function, provider_label(row).text);
    if (!same_text(row->fidelity, "native"))
        text_print(&line, " (%s)", row->fidelity);
    if (!same_text(rounding, "nearest"))
        text_print(&line, ", rounding %s,", rounding);
    text_print(&line, " ");
    write_failure(&line, row, digits_text);
    write_failure_kinds(&line, row, digits_text);
    printf("\n%s\n", text_string(&line));
    text_free(&line);
    print_example(replayer, row->measures.first_wrong_value != NULL ? "first wrong value" : "first",
                  row, first);
    if (worst != NULL && !is_same_example(worst, first) && !same_text(worst->got, worst->correct))
        print_example(replayer, "largest error", row, worst);
    FOR_EACH (fault, row->measures.fault_examples) {
        char title[96];
        PRINT_TO(title, "first %s", fault->name);
        if (fault->examples.count > 0 && !is_same_example(fault->examples.items, first))
            print_example(replayer, title, row, fault->examples.items);
    }
}

static void print_peaks(const Replayer *replayer, const Row *row) {
    printf("\n%s of %s: ", test_label(row).text, provider_label(row).text);
    if (!same_text(row->fidelity, "native"))
        printf("%s; ", row->fidelity);
    printf("max ulp is a lower bound. The largest errors found, each in a stretch of its own:\n");
    FOR_EACH (peak, row->measures.peaks) {
        printf("  %9s ulp at %s\n", ulp_text(peak->ulp.value).text, arguments_text(peak).text);
        if (peak == row->measures.peaks.items)
            print_replay(replayer, row, peak);
    }
}

static void print_fatal_input(const Replayer *replayer, const Row *row) {
    printf("\n%s of %s could not run: %s\n", test_label(row).text, provider_label(row).text,
           row->reason);
    print_replay(replayer, row, row->fatal_input);
}

// What several functions have to say alike is said once.
typedef struct {
    Arena arena;
    TextList texts;
    struct {
        LIST_OF(TextList);
    } functions; // for each text
} Remarks;

static void add_remark(Remarks *remarks, const Row *row, const char *what, const char *text) {
    size_t place = text_list_include(&remarks->texts, arena_print(&remarks->arena, "%s %s%s%s",
                                                                  provider_label(row).text, what,
                                                                  *text != '\0' ? ": " : "", text));
    if (place == remarks->functions.count)
        LIST_ADD(&remarks->arena, remarks->functions, {0});
    if (place < remarks->functions.count)
        text_list_include(&remarks->functions.items[place], row->function);
}

// Frees them too.
static void print_remarks(Remarks *remarks) {
    enum { MOST_NAMED = 8 };
    for (size_t place = 0; place < remarks->functions.count; place++) {
        TextList *functions = &remarks->functions.items[place];
        printf("\n%s\n ", remarks->texts.texts[place]);
        for (size_t i = 0; i < functions->count && i < MOST_NAMED; i++)
            printf(" %s", functions->texts[i]);
        if (functions->count > MOST_NAMED)
            printf(" and %zu more", functions->count - MOST_NAMED);
        putchar('\n');
        text_list_free(functions);
    }
    text_list_free(&remarks->texts);
    arena_free(&remarks->arena);
}

static void collect_remarks(const Options *options, const Row *row, Remarks *remarks) {
    if (row_verdict(row) == VERDICT_ERROR && row->fatal_input == NULL)
        add_remark(remarks, row, "could not run", row->reason);
    if (row_verdict(row) == VERDICT_SKIPPED && table_hides_skipped(options))
        add_remark(remarks, row,
                   same_text(row->rounding, "nearest") ? "lacks these, which were skipped"
                                                       : "lacks these in a directed mode",
                   "");
    if (row->measures.flushes && options->command != COMMAND_EVAL)
        add_remark(remarks, row, "was seen to flush subnormals to zero",
                   row->measures.flushed.known ? "" : "--ftz would allow that");
    if (row->own_code && faults_of_class(&row->measures, "missing-errno") > 0)
        add_remark(remarks, row, "left errno unset",
                   "if it never sets errno, say so with --no-errno");
    if (row->note != NULL)
        add_remark(remarks, row, "has a note", row->note);
}

static int by_falling_error(const void *first, const void *second) {
    double a = (*(const Row *const *)first)->measures.max_ulp;
    double b = (*(const Row *const *)second)->measures.max_ulp;
    return (a < b) - (a > b);
}

// A status of 0 is easily read as "all is well", so this says what it does not cover, the largest
// errors first.
static void print_unjudged(const Rows *rows) {
    enum { MOST_LISTED = 8 };
    const Row **unjudged = (const Row **)calloc(rows->count + 1, sizeof *unjudged);
    size_t count = 0;
    FOR_EACH (row, *rows)
        if (unjudged != NULL && lacks_a_bound(row))
            unjudged[count++] = row;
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

static void print_environment(const Environment *environment) {
    FOR_EACH (provider, environment->providers) {
        Row row = row_of_provider(provider);
        const NamedFacts *platform = platform_facts(environment, row.platform);
        Texts options = named_words(provider, "options");
        const char *version = named_text(provider, "version");
        printf("%s%s%s on %s", provider_label(&row).text, *version != '\0' ? " is " : "", version,
               named_text(platform, "device"));
        if (*named_text(provider, "kind") != '\0' &&
            !same_text(named_text(provider, "kind"), named_text(provider, "provider")))
            printf(" [%s]", joined_text(&options, " ").text);
        if (*named_text(provider, "note") != '\0')
            printf(" (%s)", named_text(provider, "note"));
        putchar('\n');
        if (*named_text(provider, "outdated") != '\0')
            printf("  %s\n", named_text(provider, "outdated"));
    }
}

static void print_totals(const Options *options, const Rows *rows) {
    static const Verdict VERDICTS[] = {VERDICT_PASS,    VERDICT_FAIL,    VERDICT_UNRATED,
                                       VERDICT_PARTIAL, VERDICT_SKIPPED, VERDICT_ERROR};
    const char *profile = options->request.profile.name;
    FOR_EACH (row, *rows)
        profile = *profile != '\0' ? profile : or_empty(row->bound.profile);
    printf("%s profile:", profile);
    const char *separator = " ";
    for (size_t v = 0; v < COUNT_OF(VERDICTS); v++) {
        int count = 0;
        FOR_EACH (row, *rows)
            count += row_verdict(row) == VERDICTS[v];
        if (count > 0) {
            printf("%s%d %s", separator, count, verdict_name(VERDICTS[v]));
            separator = ", ";
        }
    }
    putchar('\n');
}

void table_print_details(const Table *table, const Gathered *gathered) {
    const Options *options = table->options;
    const Rows *rows = &gathered->results.rows;
    Replayer replayer = {options->argv[0], &gathered->results.environment};
    if (options->command != COMMAND_EVAL)
        print_side_by_side(gathered);
    print_differences(&gathered->results.comparisons);
    print_fidelity(rows);
    Remarks remarks = {0};
    FOR_EACH (row, *rows) {
        if (row->lower_bound && row->measures.peaks.count > 0)
            print_peaks(&replayer, row);
        if (row->measures.first_violation != NULL)
            print_failure(&replayer, row);
        if (row->fatal_input != NULL)
            print_fatal_input(&replayer, row);
        collect_remarks(options, row, &remarks);
    }
    print_remarks(&remarks);
    print_unjudged(rows);
    if (rows->count == 0 || options->got != NULL)
        return;
    putchar('\n');
    print_environment(replayer.environment);
    if (options->command != COMMAND_EVAL)
        print_totals(options, rows);
}
