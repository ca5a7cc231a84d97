#include "tools/cli/conclusion.h"

#include <stdio.h>

#include "conformance/results/results_json.h"
#include "tools/cli/commands.h"
#include "tools/cli/review.h"
#include "tools/cli/run_summary.h"
#include "tools/cli/speed_text.h"
#include "tools/cli/table.h"
#include "tools/results/row_status.h"

// Says so, with the first reason, if all rows of that function or that provider were skipped; or,
// if both are "", all rows.
static bool ran_nothing(const Rows *rows, const char *name, const char *provider, TextList *gaps) {
    const char *reason = "no provider can run here; see 'ulpscope doctor'";
    size_t skipped = 0;
    for (size_t i = rows->count; i-- > 0;) {
        const Row *row = &rows->items[i];
        const Function *function = row_function(row);
        if ((*provider != '\0' && !same_text(provider_label(row).text, provider)) ||
            (*name != '\0' && (function == NULL || !(same_text(function->name, name) ||
                                                     same_text(function->symbol, name)))))
            continue;
        if (row_verdict(row) != VERDICT_SKIPPED)
            return false;
        reason = row->reason;
        skipped++;
    }
    add_problem(gaps, "nothing ran%s%s%s: %s%s", *name != '\0' || *provider != '\0' ? " for " : "",
                name, provider,
                skipped > 1 ? PRINTED("all %zu tests were skipped. The first: ", skipped) : "",
                reason);
    return true;
}

static bool bound_is_missing(const Rows *rows, TextList *gaps) {
    const Row *first = NULL;
    size_t count = 0;
    FOR_EACH (row, *rows)
        if (lacks_a_bound(row) && count++ == 0)
            first = row;
    char more[64] = "";
    if (count > 1)
        PRINT_TO(more, ", and %zu more result%s", count - 1, count > 2 ? "s" : "");
    if (count > 0)
        add_problem(gaps, "--require-bound: the profile gives no bound for %s%s%s",
                    is_partly_rated(first) ? "some inputs of " : "", test_label(first).text, more);
    return count > 0;
}

// A row that fails has its verdict, whatever else is undecided.
static bool verdict_is_open(const Rows *rows, TextList *gaps) {
    bool is_open = false;
    FOR_EACH (row, *rows)
        if (is_undecided(row) && !row_fails(row)) {
            Text why = {0};
            write_undecided(&why, row, digits_text);
            add_problem(gaps, "%s of %s is undecided: %s", test_label(row).text,
                        provider_label(row).text, text_string(&why));
            text_free(&why);
            is_open = true;
        }
    return is_open;
}

bool ran_everything(const Options *options, const Gathered *gathered, TextList *gaps) {
    const Rows *rows = &gathered->results.rows;
    if (ran_nothing(rows, "", "", gaps))
        return false;
    bool incomplete = options->request.requires_bound && bound_is_missing(rows, gaps);
    incomplete |= verdict_is_open(rows, gaps);
    for (int i = 0; i < options->literal_count; i++)
        incomplete |= ran_nothing(rows, options->literal_functions[i], "", gaps);
    FOR_EACH (wanted, gathered->providers)
        incomplete |= wanted->literal && ran_nothing(rows, "", wanted_label(wanted).text, gaps);
    FOR_EACH (row, *rows)
        incomplete |= row_is_error(row);
    return !incomplete;
}

// The provider has these, so a table that hides skipped rows must not seem to cover them.
static void note_missing_references(const Rows *rows) {
    const Row *first = NULL;
    size_t count = 0;
    FOR_EACH (row, *rows)
        if (lacks_reference(row) && count++ == 0)
            first = row;
    if (count > 0)
        fprintf(stderr, "note: %s%s skipped, since %s\n", first->function,
                count > 1 ? PRINTED(" and %zu more were", count - 1) : " was", first->reason);
}

static bool report_gaps(const Options *options, const Gathered *gathered, TextList *gaps) {
    bool complete = ran_everything(options, gathered, gaps);
    if (complete)
        note_missing_references(&gathered->results.rows);
    for (size_t i = 0; i < gaps->count; i++)
        fprintf(stderr, "ulpscope: %s\n", gaps->texts[i]);
    const char *last_said = "";
    FOR_EACH (row, gathered->results.rows)
        if (!prints_text(options) && row_is_error(row) && !same_text(last_said, row->reason)) {
            last_said = row->reason;
            fprintf(stderr, "ulpscope: %s of %s could not run: %s\n", row->function,
                    provider_label(row).text, last_said);
        }
    return complete;
}

// The JSON is written first, since known failures are no part of it.
static Status write_files(const Options *options, Results *results, Status status) {
    Review review = {0};
    if (options->json_path != NULL)
        status = finish_with_json(options, results_to_json(results), status);
    review_start(&review, results, "", &options->known);
    if (options->known_path != NULL && prints_text(options) && !options->summary)
        print_row_statuses(&review, false, false);
    else if (options->known_path != NULL)
        print_problems_to_stderr(&review.problems);
    if (status == STATUS_PASSED && has_unknown_failure(&review))
        status = STATUS_VIOLATION;
    status = write_reports(&review, &options->reports, status);
    status = record_known_failures(options->write_known_path, results, status);
    review_free(&review);
    return status;
}

// With --summary it is printed even if a file takes standard output: on standard error.
static Status print_summary(const Options *options, const Results *results, const TextList *gaps,
                            Status status) {
    Text text = {0};
    Error error;
    if (!has_summary(options, &results->rows) || !(prints_text(options) || options->summary))
        return status;
    text_print(&text, options->summary ? "" : "\n");
    write_summary(&text, options, results, gaps, status);
    if (text.failed && !fail_for_memory(&error))
        status = complain(&error);
    else
        fputs(text_string(&text), prints_text(options) ? stdout : stderr);
    text_free(&text);
    return status;
}

Status conclude(const Options *options, Gathered *gathered, const Error *stop) {
    bool has_results = gathered_finish(gathered, options, stop);
    if (prints_text(options) && !options->summary) {
        print_speed(&gathered->results);
        print_details(options, gathered);
    }
    fflush(stdout);
    if (stop == NULL && options->command != COMMAND_MERGE)
        note_unused_options(options, &gathered->results, false);
    TextList gaps = {0};
    Status status = stop != NULL                            ? complain(stop)
                    : report_gaps(options, gathered, &gaps) ? STATUS_PASSED
                                                            : STATUS_NOT_RUN;
    if (status == STATUS_PASSED && options->request.shard_count > 0 && !options->summary)
        fprintf(prints_text(options) ? stdout : stderr,
                "shard %s of %s is finished, and is only a part: 'ulpscope merge' gives the "
                "verdict%s\n",
                count_digits(options->request.shard + 1).text,
                count_digits(options->request.shard_count).text,
                options->json_path != NULL ? "" : ", from each shard's --json FILE");
    if (has_results)
        status = print_summary(options, &gathered->results, &gaps,
                               write_files(options, &gathered->results, status));
    text_list_free(&gaps);
    return status;
}
