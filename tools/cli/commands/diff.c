// diff: what got worse, better, new or missing between two results files.
#include <stdio.h>

#include "conformance/results/row_key.h"
#include "support/json.h"
#include "tools/cli/commands.h"
#include "tools/cli/review_text.h"
#include "tools/history/diff.h"
#include "tools/history/results_file.h"
#include "tools/options/command_line.h"
#include "tools/results/ranking.h"
#include "tools/results/replay.h"

// A row that the old run measured is missed, which is a regression. Any other was never compared.
static bool has_unmissed_error(const Review *review) {
    json_t *changes = rows_by_key(json_object_get(review->changes, "changes"));
    json_t *rows = rows_by_key(json_object_get(review->results, "results"));
    const char *key = NULL;
    const json_t *row = NULL;
    bool found = false;
    json_object_foreach(rows, key, row) {
        found |= row_is_error(row) &&
                 !same_text(json_text(json_object_get(changes, key), "change"), "missing");
    }
    json_decref(changes);
    json_decref(rows);
    return found;
}

static Status status_of(const Options *options, const Review *review) {
    if (diff_has(review->changes, "incomparable") || has_unmissed_error(review))
        return STATUS_NOT_RUN;
    bool failed = diff_regressed(review->changes) ||
                  (options->strict && diff_has(review->changes, "changed")) ||
                  (options->known != NULL && has_unknown_failure(review));
    return failed ? STATUS_VIOLATION : STATUS_PASSED;
}

static bool has_checksums(const json_t *results) {
    const json_t *rows = json_object_get(results, "results");
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (was_measured(json_array_get(rows, i)) &&
            json_object_get(json_array_get(rows, i), "checksum") == NULL)
            return false;
    return true;
}

static void note_what_was_not_compared(const Options *options, const json_t *old,
                                       const Review *review) {
    static const char *const OF_BOTH[] = {"worse",        "found",  "changed",
                                          "incomparable", "better", "same"};
    bool compared = false;
    for (size_t i = 0; i < COUNT_OF(OF_BOTH); i++)
        compared |= diff_has(review->changes, OF_BOTH[i]);
    if (!compared)
        fprintf(stderr, "note: nothing was compared: no result was measured in both files\n");
    if (is_same_file(options->words[0], options->words[1]))
        fprintf(stderr, "note: %s was compared with itself\n", options->words[1]);
    if (json_object_get(old, "cut_short") != NULL)
        fprintf(stderr, "note: %s was cut short, so what it lacks was not compared\n",
                options->words[0]);
    if (options->strict && !(has_checksums(old) && has_checksums(review->results)))
        fprintf(stderr,
                "note: --strict could not compare the bits of results without a checksum\n");
}

Status command_diff(Options *options) {
    Error error;
    if (options->word_count != 2) {
        error_set(&error, ERROR_USAGE, "diff takes two results files: OLD.json NEW.json");
        return complain(&error);
    }
    json_t *old = read_results(options->words[0], READ_WHOLE, &error);
    json_t *new = old != NULL ? read_results(options->words[1], READ_WHOLE, &error) : NULL;
    if (new == NULL) {
        json_decref(old);
        complain(&error);
        return STATUS_WRONG_CALL;
    }
    Review review = {0};
    review_start(&review, new, options->words[1], options->known);
    const ReportPaths *reports = &options->reports;
    if (reports->html == NULL && reports->markdown == NULL && reports->csv == NULL &&
        reports->junit == NULL) {
        forget_current_folder(json_object_get(old, "environment"));
        forget_current_folder(json_object_get(new, "environment"));
    }
    review.changes = diff_results(old, options->words[0], new, options->words[1], options->argv[0]);
    note_what_was_not_compared(options, old, &review);
    json_decref(old);
    if (prints_text(options)) {
        print_changes(review.changes, "", false);
        print_row_statuses(&review, options->known != NULL, has_unmissed_error(&review));
    } else {
        print_problems_to_stderr(review.problems);
    }
    Status status = write_reports(&review, &options->reports, status_of(options, &review));
    status = finish_with_json(options, json_incref(review.changes), status);
    review_free(&review);
    return status;
}
