#include "tools/cli/conclusion.h"

#include <stdio.h>

#include "conformance/results/row_key.h"
#include "support/json.h"
#include "tools/cli/commands.h"
#include "tools/cli/completeness.h"
#include "tools/cli/review_text.h"
#include "tools/cli/unused_options.h"
#include "tools/options/command_line.h"
#include "tools/results/replay.h"
#include "tools/results/untyped.h"
#include "tools/results/untyped_found.h"

static bool report_gaps(const Options *options, const Gathered *gathered) {
    json_t *gaps = json_array();
    bool complete = ran_everything(options, gathered, gaps);
    for (size_t i = 0; i < json_array_size(gaps); i++)
        fprintf(stderr, "ulpscope: %s\n", json_string_value(json_array_get(gaps, i)));
    json_decref(gaps);
    const char *last_said = "";
    for (size_t i = 0; i < json_array_size(gathered->rows) && !prints_text(options); i++) {
        const json_t *row = json_array_get(gathered->rows, i);
        if (row_is_error(row) && !same_text(last_said, json_text(row, "reason"))) {
            last_said = json_text(row, "reason");
            fprintf(stderr, "ulpscope: %s of %s could not run: %s\n", json_text(row, "function"),
                    provider_label(row).text, last_said);
        }
    }
    return complete;
}

// The JSON is written first, since known failures are no part of it.
static Status write_files(const Options *options, json_t *document, Status status) {
    Review review = {0};
    status = finish_with_json(options, json_incref(document), status);
    Results results;
    Error error;
    bool is_read = results_of_document(document, &results, &error);
    json_decref(document);
    if (!is_read) {
        results_free(&results);
        complain(&error);
        return STATUS_NOT_RUN;
    }
    review_start(&review, &results, "", &options->known);
    if (options->known_path != NULL && prints_text(options))
        print_row_statuses(&review, false, false);
    else if (options->known_path != NULL)
        print_problems_to_stderr(&review.problems);
    if (status == STATUS_PASSED && has_unknown_failure(&review))
        status = STATUS_VIOLATION;
    status = write_reports(&review, &options->reports, status);
    review_free(&review);
    results_free(&results);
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
    Gathered shown = *gathered;
    shown.environment = json_deep_copy(gathered->environment);
    forget_current_folder(shown.environment);
    table_print_details(table, &shown);
    json_decref(shown.environment);
}

Status conclude(const Options *options, const Table *table, const Gathered *gathered,
                const Error *stop) {
    json_t *document = gathered_document(options, gathered, stop);
    if (prints_text(options))
        print_details(table, gathered);

    fflush(stdout);
    if (stop == NULL && options->command != COMMAND_MERGE)
        note_unused_options(options, document, false);
    Status status = stop != NULL                     ? complain(stop)
                    : report_gaps(options, gathered) ? STATUS_PASSED
                                                     : STATUS_NOT_RUN;
    if (status == STATUS_PASSED && options->request.shard_count > 0)
        note_shard(options);
    return document != NULL ? write_files(options, document, status) : status;
}
