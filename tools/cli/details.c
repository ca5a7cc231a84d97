// The lines below the table.
#include <stdio.h>
#include <stdlib.h>

#include "conformance/results/copy.h"
#include "conformance/results/hard_text.h"
#include "support/text_map.h"
#include "tools/cli/lines.h"
#include "tools/cli/run_summary.h"
#include "tools/cli/table.h"
#include "tools/results/conversion_cause.h"
#include "tools/results/facts.h"
#include "tools/results/replay.h"
#include "tools/results/row_status.h"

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
    const RowExample *worst = worst_for_bound(row);
    printf("\n%s of %s", row->function, provider_label(row).text);
    if (!same_text(row->fidelity, "native"))
        printf(" (%s)", row->fidelity);
    if (!same_text(row->rounding, "nearest"))
        printf(", rounding %s,", row->rounding);
    Text line = {0};
    write_failure(&line, row, digits_text);
    write_failure_kinds(&line, row, digits_text);
    printf(" %s\n", text_string(&line));
    text_free(&line);
    print_example(replayer, row->measures.first_wrong_value != NULL ? "first wrong value" : "first",
                  row, first);
    if (worst != NULL && !is_same_example(worst, first) && !same_text(worst->got, worst->correct))
        print_example(replayer, has_own_unit(row) ? "worst against the bound" : "largest error",
                      row, worst);
    FOR_EACH (fault, row->measures.fault_examples) {
        const RowExample *example = failing_fault(row, fault->name);
        if (example != NULL && !is_same_example(example, first))
            print_example(replayer,
                          PRINTED("%s %s", example == fault->examples.items ? "first" : "failing",
                                  fault->name),
                          row, example);
    }
    if (*conversion_cause(row).text != '\0')
        printf("  these results are %s\n", conversion_cause(row).text);
    FOR_EACH (region, row->regions) {
        add_line(&line, "  where: %s", region_text(region).text);
        if (region->example != NULL && !region->minor && row->regions.count > 1)
            add_line(&line, "    %s", example_text(row, region->example).text);
    }
    fputs(text_string(&line), stdout);
    text_free(&line);
}

static void print_peaks(const Replayer *replayer, const Row *row) {
    printf("\n%s of %s: ", test_label(row).text, provider_label(row).text);
    if (!same_text(row->fidelity, "native"))
        printf("%s; ", row->fidelity);
    printf("max ulp is a lower bound. The largest %s found, each in a stretch of its own:\n",
           has_own_unit(row) ? "shares of the bound" : "errors");
    FOR_EACH (peak, row->measures.peaks) {
        if (has_own_unit(row))
            printf("  %s, at %s\n", against_bound_text(peak).text, arguments_text(peak).text);
        else
            printf("  %9s ulp at %s\n", ulp_text(peak->ulp.value).text, arguments_text(peak).text);
        if (peak == row->measures.peaks.items)
            print_replay(replayer, row, peak);
    }
}

// What several functions have to say alike is said once: each remark has their names.
static void add_remark(TextMap *remarks, const Row *row, const char *what, const char *text) {
    Text remark = {0};
    Text names = {0};
    text_print(&remark, "%s %s%s%s", provider_label(row).text, what, *text != '\0' ? ": " : "",
               text);
    text_print(&names, "%s", text_map_get(remarks, text_string(&remark)));
    if (!list_has(text_string(&names), row->function))
        text_print(&names, " %s", row->function);
    text_map_set(remarks, text_string(&remark), text_string(&names));
    text_free(&remark);
    text_free(&names);
}

static void print_remark(const char *remark, const char *names) {
    enum { MOST_NAMED = 8 };
    int count = 0;
    printf("\n%s\n ", remark);
    for (; *names != '\0'; names++)
        if ((count += *names == ' ') <= MOST_NAMED)
            putchar(*names);
    printf(count > MOST_NAMED ? " and %d more\n" : "\n", count - MOST_NAMED);
}

// A search crowds its inputs where the errors are large, so its counts show no bias. Of many rows
// only the direction is given, so that they share a remark.
static void remark_on_bias(const Row *row, bool is_one_of_many, TextMap *remarks) {
    const char *bias = bias_of(typical_measures(row));
    if (bias != NULL && !row->lower_bound)
        add_remark(remarks, row,
                   same_text(row->rounding, "nearest")
                       ? "is biased"
                       : PRINTED("is biased, rounding %s", row->rounding),
                   is_one_of_many ? PRINTED("most misrounded results are %s in magnitude", bias)
                                  : bias_text(typical_measures(row)).text);
}

// Rounding to nearest comes first, so a function that a provider lacks altogether is named once.
static void remark_on_skip(const Row *row, TextMap *remarks) {
    static const char LACKS[] = "lacks these, which were skipped";
    const char *lacked = text_map_get(remarks, PRINTED("%s %s", provider_label(row).text, LACKS));
    if (found_no_hard_case(row))
        add_remark(remarks, row, "had no hard case for these, which were skipped", "");
    else if (same_text(row->rounding, "nearest"))
        add_remark(remarks, row, LACKS, "");
    else if (!list_has(lacked, row->function))
        add_remark(remarks, row, "lacks these in a directed mode", "");
}

static void collect_remarks(const Options *options, const Row *row, TextMap *remarks) {
    if (row->gpu_build != NULL)
        add_remark(remarks, row, "was " COMPILED_FOR_GPU,
                   gpu_build_text(row, options->request.case_count == 1).text);
    if (row_verdict(row) == VERDICT_ERROR && row->fatal_input == NULL)
        add_remark(remarks, row, "could not run", row->reason);
    if (row_verdict(row) == VERDICT_SKIPPED && table_hides_skipped(options) &&
        !lacks_reference(row))
        remark_on_skip(row, remarks);
    if (row->measures.flushes && options->command != COMMAND_EVAL)
        add_remark(remarks, row, "was seen to flush subnormals to zero",
                   row->measures.flushed.known ? "" : "--ftz would allow that");
    if (row->own_code && faults_of_class(&row->measures, "missing-errno") > 0)
        add_remark(remarks, row, "left errno unset",
                   "if it never sets errno, say so with --no-errno");
    Text open = {0};
    // A run names the other rows as the cause of its status.
    if (row_fails(row) || !is_undecided(row) || options->command == COMMAND_REPORT)
        write_undecided(&open, row, digits_text);
    if (open.size > 0)
        add_remark(remarks, row,
                   same_text(row->rounding, "nearest")
                       ? "is not decided in full"
                       : PRINTED("is not decided in full, rounding %s", row->rounding),
                   text_string(&open));
    text_free(&open);
    if (row->note != NULL)
        add_remark(remarks, row, "has a note", row->note);
}

// A status of 0 is easily read as "all is well", so this says what it does not cover, the largest
// errors first.
static void print_unjudged(Arena *arena, const Rows *rows) {
    enum { MOST_LISTED = 8 };
    Rows unjudged = {0};
    FOR_EACH (row, *rows)
        if (lacks_a_bound(row))
            LIST_ADD(arena, unjudged, *row);
    size_t count = unjudged.count;
    if (count == 0)
        return;
    qsort(unjudged.items, count, sizeof(Row), by_falling_error);
    putchar('\n');
    for (const Row *row = unjudged.items; row < unjudged.items + count_min(count, MOST_LISTED);
         row++) {
        Text why = {0};
        write_unjudged(&why, row, digits_text);
        printf("%s of %s is %s: %s\n", test_label(row).text, provider_label(row).text,
               is_partly_rated(row) ? "partly rated" : "unrated", text_string(&why));
        text_free(&why);
    }
    if (count > MOST_LISTED)
        printf("So are %zu more, with smaller errors.\n", count - MOST_LISTED);
    printf("  To judge them, give --max-ulp E or another --profile. With --require-bound, "
           "such a row is status 3.\n");
}

static void print_environment(const Environment *environment) {
    putchar('\n');
    FOR_EACH (provider, environment->providers) {
        Row row = row_of_provider(provider);
        const NamedFacts *platform = platform_facts(environment, row.platform);
        Texts options = named_words(provider, "options");
        const char *version = named_text(provider, "version");
        printf("%s%s%s on %s", provider_label(&row).text, *version != '\0' ? " is " : "", version,
               named_text(platform, "device"));
        if (*named_text(provider, "kind") != '\0' &&
            !same_text(named_text(provider, "kind"), "caller") &&
            !same_text(named_text(provider, "kind"), named_text(provider, "provider")))
            printf(" [%s]", joined_text(&options, " ").text);
        if (*named_text(provider, "note") != '\0')
            printf(" (%s)", named_text(provider, "note"));
        putchar('\n');
        if (*named_text(provider, "outdated") != '\0')
            printf("  %s\n", named_text(provider, "outdated"));
    }
}

// The most harmful first, each row once.
static void print_failures(Arena *arena, const Options *options, const Replayer *replayer,
                           const Rows *rows) {
    Defects defects = triage(arena, rows);
    bool *printed = arena_copy(arena, NULL, rows->count + 1);
    FOR_EACH (defect, defects)
        FOR_EACH (member, defect->rows) {
            const Row *row = *member;
            if (printed == NULL || printed[row - rows->items])
                continue;
            printed[row - rows->items] = true;
            if (row->measures.first_violation != NULL)
                print_failure(replayer, row);
            if (row->fatal_input != NULL) {
                printf("\n%s of %s could not run: %s\n", test_label(row).text,
                       provider_label(row).text, row->reason);
                print_replay(replayer, row, row->fatal_input);
            }
        }
    Text hint = {0};
    if (!has_summary(options, rows)) // the file is written only after this
        write_reproduce_hint(&hint, options, replayer->environment, &defects,
                             options->json_path != NULL &&
                                 !starts_with(options->json_path, "/dev/"));
    fputs(text_string(&hint), stdout);
    text_free(&hint);
}

// Prints in full the lists that the summary cuts short.
static void print_whole_lists(Arena *arena, const Options *options, const Results *results) {
    Text text = {0};
    Scores scores = scores_of(arena, &results->rows);
    if (has_summary(options, &results->rows))
        write_whole_score(&text, arena, &scores);
    FOR_EACH (provider, results->environment.providers) {
        Row row = row_of_provider(provider);
        Untested untested = claims_only_exports(options, provider)
                                ? untested_exports(arena, provider, &results->rows)
                                : (Untested){0};
        if (untested.tested + untested.count > 0) {
            text_print(&text, "\n");
            write_all_untested(&text, &row, &untested);
        }
    }
    fputs(text_string(&text), stdout);
    text_free(&text);
}

// Rows that one line can speak for.
typedef struct {
    const Row *first;
    size_t count;
    HardFigures sum;
} HardGroup;

static bool belongs_to(const HardGroup *group, const Row *row, const HardFigures *figures) {
    return same_text(provider_label(group->first).text, provider_label(row).text) &&
           group->sum.depth == figures->depth && group->sum.least_depth == figures->least_depth &&
           (group->sum.misrounded > 0) == (figures->misrounded > 0);
}

// A line for each row. In a long run, the rows of one provider that fared alike share one.
static void print_hard_cases(Arena *arena, const Rows *rows) {
    enum { MOST_LISTED = 8 };
    size_t count = 0;
    FOR_EACH (row, *rows)
        count += row_has_run(row) && hard_figures(row).is_wanted;
    struct {
        LIST_OF(HardGroup);
    } groups = {0};
    FOR_EACH (row, *rows) {
        HardFigures figures = hard_figures(row);
        if (!row_has_run(row) || !figures.is_wanted)
            continue;
        HardGroup *same = NULL;
        FOR_EACH (group, groups)
            same = count > MOST_LISTED && belongs_to(group, row, &figures) ? group : same;
        if (same == NULL) {
            LIST_ADD(arena, groups, {row, 1, figures});
        } else {
            same->count++;
            add_hard_figures(&same->sum, &figures);
        }
    }
    if (count > 0)
        printf("\nHard cases:\n");
    FOR_EACH (group, groups) {
        printf("  %s", test_label(group->first).text);
        if (group->count > 1)
            printf(" and %zu more", group->count - 1);
        printf(" of %s: %s\n", provider_label(group->first).text,
               hard_text(&group->sum, digits_text).text);
    }
}

void print_details(const Options *options, const Gathered *gathered) {
    Arena arena = {0};
    Environment environment = (Environment){0};
    layout_copy(&ENVIRONMENT_LAYOUT, &gathered->results.environment, &environment, &arena);
    forget_current_folder(&environment);
    const Rows *rows = &gathered->results.rows;
    Replayer replayer = {options->argv[0], &environment};
    if (options->command != COMMAND_EVAL)
        print_side_by_side(gathered);
    print_differences(&gathered->results.comparisons);
    print_fidelity(rows);
    TextMap remarks = {0};
    FOR_EACH (row, *rows) {
        if (row->lower_bound && row->measures.peaks.count > 0)
            print_peaks(&replayer, row);
        if (row_verdict(row) != VERDICT_SKIPPED ||
            !claims_only_exports(options, provider_of_row(&environment, row)))
            collect_remarks(options, row, &remarks);
        remark_on_bias(row, has_summary(options, rows), &remarks);
    }
    print_failures(&arena, options, &replayer, rows);
    for (size_t i = 0; i < remarks.names.count; i++)
        print_remark(remarks.names.texts[i], remarks.values[i]);
    text_map_free(&remarks);
    print_hard_cases(&arena, rows);
    print_unjudged(&arena, rows);
    print_whole_lists(&arena, options, &gathered->results);
    if (rows->count > 0 && options->got == NULL)
        print_environment(&environment);
    Text totals = {0};
    if (options->command != COMMAND_EVAL && !has_summary(options, rows))
        write_totals(&totals, options, rows);
    fputs(text_string(&totals), stdout);
    text_free(&totals);
    arena_free(&arena);
}
