#include "tools/cli/review.h"

#include <stdarg.h>
#include <stdio.h>

#include "support/json.h"
#include "support/new_file.h"
#include "tools/history/baseline.h"
#include "tools/history/diff.h"
#include "tools/history/known_failures.h"
#include "tools/options/command_line.h"
#include "tools/report/report.h"

void review_note(Review *review, const char *format, ...) {
    char text[sizeof(Error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (review->problems == NULL)
        review->problems = json_array();
    if (!json_has_text(review->problems, text))
        json_array_append_new(review->problems, json_any_text(text));
}

static void add_notes(Review *review, const json_t *notes) {
    for (size_t i = 0; i < json_array_size(notes); i++)
        review_note(review, "%s", json_string_value(json_array_get(notes, i)));
}

void review_start(Review *review, json_t *results, const char *name, const json_t *known) {
    json_t *notes = json_array();
    review->results = results;
    review->name = name;
    if (json_object_get(results, "cut_short") != NULL)
        review_note(review, "the run was cut short: %s", json_text(results, "cut_short"));
    mark_known_failures(known, json_object_get(results, "results"), notes);
    add_notes(review, notes);
    json_decref(notes);
}

bool review_trends(Review *review, const History *history, size_t end, Error *error) {
    json_t *summary = summary_of(review->results);
    bool done = history_trends(history, end, &review->trends, error) &&
                trends_add(&review->trends, base_name(review->name), summary, error);
    json_decref(summary);
    add_notes(review, history->problems);
    return done;
}

json_t *review_against(const Review *review, json_t *old, const char *old_name) {
    json_t *diff = old != NULL ? diff_results(old, base_name(old_name), review->results,
                                              base_name(review->name), "ulpscope")
                               : NULL;
    json_decref(old);
    return diff;
}

static bool note_about_baseline(Review *review, const char *what, const char *why) {
    review_note(review,
                "%s: %s. 'ulpscope nightly CONFIG --accept' makes the latest run the baseline",
                what, why);
    return false;
}

bool review_baseline(Review *review, History *history, size_t end, const char *path,
                     const char *previous) {
    static const char NOT_ALL[] = "not all could be held against the baseline";
    const json_t *changes = review->changes;
    bool whole = true;
    if (same_text(path, review->name))
        return true;
    if (!same_text(path, previous)) {
        Error error;
        json_t *baseline =
            read_baseline(history, end, path, json_object_get(review->results, "results"), &error);
        if (baseline == NULL)
            return note_about_baseline(review, "the baseline is lost", error.message);
        const char *gap = json_string_value(json_array_get(json_object_get(baseline, "gaps"), 0));
        if (gap != NULL) {
            error_set(&error, ERROR_FAILED,
                      "a result that it lacks is held to its first run, which may have been the "
                      "lost %s",
                      gap);
            whole = note_about_baseline(review, NOT_ALL, error.message);
        }
        changes = review->baseline_changes = review_against(review, baseline, path);
    }
    return diff_has(changes, "incomparable")
               ? note_about_baseline(review, NOT_ALL, "it has other inputs or rules")
               : whole;
}

void print_problems_to_stderr(const json_t *problems) {
    for (size_t i = 0; i < json_array_size(problems); i++)
        fprintf(stderr, "note: %s\n", json_string_value(json_array_get(problems, i)));
}

bool has_unknown_failure(const Review *review) {
    const json_t *rows = json_object_get(review->results, "results");
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (is_unknown_failure(json_array_get(rows, i)))
            return true;
    return false;
}

void review_free(Review *review) {
    json_decref(review->results);
    json_decref(review->changes);
    json_decref(review->baseline_changes);
    json_decref(review->problems);
    trends_free(&review->trends);
}

bool check_reports(const ReportPaths *paths, Error *error) {
    const char *const files[] = {paths->markdown, paths->csv, paths->junit};
    if (paths->html != NULL && !check_site_folder(paths->html, error))
        return fail(error, ERROR_USAGE, "%s", error->message);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (files[i] != NULL && !same_text(files[i], "-") && !check_writable(files[i], error))
            return false;
    return true;
}

Status write_reports(const Review *review, const ReportPaths *paths, Status status) {
    const struct {
        const char *path;
        bool (*write)(const Report *, const char *, Error *);
    } forms[] = {{paths->markdown, write_markdown},
                 {paths->csv, write_csv},
                 {paths->junit, write_junit},
                 {paths->html, write_html}};
    Report report = {paths->title,
                     review->results,
                     review->changes,
                     review->baseline_changes,
                     review->trends.runs != NULL ? &review->trends : NULL,
                     review->problems};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        Error error;
        if (forms[i].path != NULL && !forms[i].write(&report, forms[i].path, &error)) {
            complain(&error);
            status = STATUS_NOT_RUN;
        }
    }
    return status;
}
