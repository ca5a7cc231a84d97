#include "tools/cli/conclusion.h"

#include <stdio.h>

#include "conformance/results/copy.h"
#include "conformance/results/results_json.h"
#include "conformance/results/row_key.h"
#include "tools/cli/commands.h"
#include "tools/cli/completeness.h"
#include "tools/cli/review_text.h"
#include "tools/cli/unused_options.h"
#include "tools/options/command_line.h"
#include "tools/results/replay.h"

static bool report_gaps(const Options *options, const Gathered *gathered) {
    TextList gaps = {0};
    bool complete = ran_everything(options, gathered, &gaps);
    for (size_t i = 0; i < gaps.count; i++)
        fprintf(stderr, "ulpscope: %s\n", gaps.texts[i]);
    text_list_free(&gaps);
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
    if (options->known_path != NULL && prints_text(options))
        print_row_statuses(&review, false, false);
    else if (options->known_path != NULL)
        print_problems_to_stderr(&review.problems);
    if (status == STATUS_PASSED && has_unknown_failure(&review))
        status = STATUS_VIOLATION;
    status = write_reports(&review, &options->reports, status);
    review_free(&review);
    return status;
}

static void note_shard(const Options *options) {
    const Request *request = &options->request;
    fprintf(prints_text(options) ? stdout : stderr,
            "shard %s of %s is finished, and is only a part: 'ulpscope merge' gives the "
            "verdict%s\n",
            count_digits(request->shard + 1).text, count_digits(request->shard_count).text,
            options->json_path != NULL ? "" : ", from each shard's --json FILE");
}

static void print_details(const Table *table, const Gathered *gathered) {
    Arena arena = {0};
    Gathered shown = *gathered;
    shown.results.environment = environment_copy(&arena, &gathered->results.environment);
    forget_current_folder(&shown.results.environment);
    table_print_details(table, &shown);
    arena_free(&arena);
}

Status conclude(const Options *options, const Table *table, Gathered *gathered, const Error *stop) {
    bool has_results = gathered_finish(gathered, options, stop);
    if (prints_text(options))
        print_details(table, gathered);

    fflush(stdout);
    if (stop == NULL && options->command != COMMAND_MERGE)
        note_unused_options(options, &gathered->results, false);
    Status status = stop != NULL                     ? complain(stop)
                    : report_gaps(options, gathered) ? STATUS_PASSED
                                                     : STATUS_NOT_RUN;
    if (status == STATUS_PASSED && options->request.shard_count > 0)
        note_shard(options);
    return has_results ? write_files(options, &gathered->results, status) : status;
}
