// report: pages and files from stored results.
#include "support/json.h"
#include "tools/cli/commands.h"
#include "tools/cli/review.h"
#include "tools/cli/spool.h"
#include "tools/history/baseline.h"
#include "tools/history/history_query.h"
#include "tools/history/summary_cache.h"
#include "tools/options/command_line.h"

static bool shares_a_key(const json_t *object, const json_t *other) {
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach((json_t *)other, key, value) {
        if (json_object_get(object, key) != NULL)
            return true;
    }
    return false;
}

static void append_all(json_t *to, const json_t *from, const char *key) {
    if (json_object_get(to, key) == NULL)
        json_object_set_new(to, key, json_array());
    json_array_extend(json_object_get(to, key), json_object_get(from, key));
}

// The other's rules and devices stay with its providers. Two files may give one name to different
// code, so the rows and providers of each get its number.
static void join(json_t *results, const json_t *other, size_t number) {
    const json_t *its = json_object_get(other, "environment");
    json_t *environment = json_object_get(results, "environment");
    size_t i = 0;
    json_t *provider = NULL;
    json_array_foreach(json_object_get(its, "providers"), i, provider) {
        const json_t *platform =
            json_object_get(json_object_get(its, "platforms"), json_text(provider, "platform"));
        json_object_set(provider, "rule_options", json_object_get(its, "rule_options"));
        json_object_set(provider, "device", json_object_get(platform, "device"));
        json_object_set_new(provider, "joined", json_count(number));
    }
    for (i = 0; i < json_array_size(json_object_get(other, "results")); i++)
        json_object_set_new(json_array_get(json_object_get(other, "results"), i), "joined",
                            json_count(number));
    json_object_set(results, "cut_short", json_object_get(other, "cut_short"));
    append_all(results, other, "results");
    append_all(results, other, "comparisons");
    append_all(environment, its, "providers");
    json_object_update_missing(json_object_get(environment, "platforms"),
                               json_object_get(its, "platforms"));
}

// A file that shares no row with any later one is no earlier night, but a part of the latest run,
// as from another machine. It is joined to the results, and leaves the history.
static void join_parts(json_t *results, History *history, size_t *end) {
    json_t *later = rows_by_key(json_object_get(results, "results"));
    for (size_t index = *end; index-- > 0;) {
        Error ignored;
        json_t *summary = summary_of_file(history_path(history, index), false, &ignored);
        json_t *other = shares_a_key(later, json_object_get(summary, "rows"))
                            ? NULL
                            : history_read(history, index);
        json_t *rows = rows_by_key(json_object_get(other, "results"));
        if (other != NULL && !shares_a_key(later, rows)) {
            join(results, other, index + 1);
            json_array_remove(history->files, index);
            --*end;
        }
        json_object_update(later, json_object_get(summary, "rows"));
        json_object_update_new(later, rows);
        json_decref(other);
        json_decref(summary);
    }
    json_decref(later);
}

static bool review_files(Options *options, History *history, Spool *spool, Review *review,
                         Error *error) {
    if (options->word_count == 0)
        return fail(error, ERROR_USAGE, "report needs results files, or a folder of them");
    for (int i = 0; i < options->word_count; i++) {
        if (!spool_if_pipe(spool, options->argv, &options->words[i], error) ||
            !history_add(history, options->words[i], error))
            return false;
    }
    history_sort(history);
    size_t end = history_size(history);
    size_t last = 0;
    json_t *results = NULL;
    while (results == NULL && end > 0)
        results = history_read(history, --end);
    if (results == NULL)
        return fail(error, ERROR_USAGE, "there is no readable results file in %s",
                    options->words[0]);
    Path named;
    bool is_one_folder = options->word_count == 1 && is_folder(options->words[0]);
    bool has_baseline = is_one_folder && named_baseline(history, options->words[0], named);
    if (!has_baseline && !(is_one_folder && json_object_get(results, "previous") != NULL))
        join_parts(results, history, &end); // nightly's runs are nights, whatever rows they have
    review_start(review, results, history_path(history, end), options->known);
    json_t *previous = query_last_run(history, end, &last);
    const char *previous_path = previous != NULL ? history_path(history, last) : "";
    review->changes = review_against(review, previous, previous_path);
    if (options->baseline != NULL && !is_file(options->baseline))
        return fail(error, ERROR_USAGE, "there is no file %s", options->baseline);
    if (options->baseline != NULL || has_baseline)
        review_baseline(review, history, end, options->baseline != NULL ? options->baseline : named,
                        previous_path);
    return review_trends(review, history, end, error);
}

Status command_report(Options *options) {
    ReportPaths *paths = &options->reports;
    if (paths->html == NULL && paths->markdown == NULL && paths->csv == NULL &&
        paths->junit == NULL)
        paths->markdown = "-";
    History history = {.keeps_summaries = true};
    Review review = {0};
    Spool spool = {0};
    Error error;
    bool reviewed = review_files(options, &history, &spool, &review, &error);
    print_problems_to_stderr(reviewed ? review.problems : history.problems);
    if (!reviewed)
        error.kind = ERROR_USAGE;
    Status status =
        reviewed ? write_reports(&review, paths, history.has_newer ? STATUS_NOT_RUN : STATUS_PASSED)
                 : complain(&error);
    review_free(&review);
    history_free(&history);
    spool_free(&spool);
    return status;
}
