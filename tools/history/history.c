#include "tools/history/history.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "support/json.h"
#include "tools/history/results_file.h"
#include "tools/history/summary_cache.h"

static void pass_over(History *history, const Error *error) {
    Text text = {0};
    text_print(&text, "%s %s", error->kind == ERROR_UNAVAILABLE ? "refused" : "passed over",
               error->message);
    if (!json_has_text(history->problems, text_string(&text)))
        json_array_append_new(history->problems, json_any_text(text_string(&text)));
    history->has_newer |= error->kind == ERROR_UNAVAILABLE;
    text_free(&text);
}

static bool add_file(History *history, const char *path, bool keeps, Error *error) {
    json_t *summary = summary_of_file(path, keeps, error);
    if (summary == NULL)
        return false;
    json_array_append_new(history->files,
                          json_pack("{s:o, s:s, s:s}", "path", json_string_nocheck(path), "order",
                                    json_text(summary, "order"), "baseline",
                                    json_text(summary, "baseline")));
    json_decref(summary);
    return true;
}

static int is_results_name(const struct dirent *entry) {
    return entry->d_name[0] != '.' && ends_with(entry->d_name, ".json");
}

bool history_add(History *history, const char *path, Error *error) {
    if (history->files == NULL) {
        history->files = json_array();
        history->problems = json_array();
    }
    if (!is_folder(path))
        return add_file(history, path, false, error);
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_results_name, versionsort);
    bool sound = count >= 0
                     ? count <= MOST_RUNS ||
                           fail(error, ERROR_USAGE,
                                "%s has more than the limit of %d results files", path, MOST_RUNS)
                     : fail(error, ERROR_USAGE, "cannot read %s: %s", path, strerror(errno));
    for (int i = 0; i < count; i++) {
        Path file;
        Error cause;
        PRINT_TO(file, "%s%s%s", path, ends_with(path, "/") ? "" : "/", entries[i]->d_name);
        if (sound && !((is_file(file) || fail(&cause, ERROR_USAGE, "%s: it is not a file", file)) &&
                       add_file(history, file, history->keeps_summaries, &cause))) {
            pass_over(history, &cause);
            if (history->first_unread[0] == '\0' &&
                fnmatch(NIGHT_NAMES, entries[i]->d_name, 0) == 0)
                PRINT_TO(history->first_unread, "%s", file);
        }
        free(entries[i]);
    }
    free((void *)entries);
    return sound;
}

// By insertion: it keeps the order of equal dates, and they come nearly sorted.
void history_sort(History *history) {
    for (size_t i = 1; i < history_size(history); i++) {
        json_t *file = json_incref(json_array_get(history->files, i));
        size_t at = i;
        for (; at > 0 && strcmp(json_text(json_array_get(history->files, at - 1), "order"),
                                json_text(file, "order")) > 0;
             at--)
            json_array_set(history->files, at, json_array_get(history->files, at - 1));
        json_array_set_new(history->files, at, file);
    }
}

void history_free(History *history) {
    json_decref(history->files);
    json_decref(history->problems);
    *history = (History){0};
}

size_t history_size(const History *history) { return json_array_size(history->files); }

const char *history_path(const History *history, size_t index) {
    return json_text(json_array_get(history->files, index), "path");
}

bool history_has(const History *history, const char *name) {
    for (size_t i = 0; i < history_size(history); i++)
        if (same_text(base_name(history_path(history, i)), name))
            return true;
    return false;
}

json_t *history_read(History *history, size_t index) {
    Error error;
    json_t *results = read_results(history_path(history, index), READ_WHOLE, &error);
    if (results == NULL)
        pass_over(history, &error);
    return results;
}

size_t history_place_after(const History *history, size_t end, const json_t *results) {
    size_t place = 0;
    for (size_t i = 0; i < end; i++) {
        if (same_text(history_path(history, i), json_text(results, "path")))
            return i + 1;
        place +=
            strcmp(json_text(json_array_get(history->files, i), "order"), order_of(results)) < 0;
    }
    return place;
}

// The order is the latest date so far, and a count.
void history_order_last(const History *history, json_t *results) {
    const char *last =
        json_text(json_array_get(history->files, history_size(history) - 1), "order");
    size_t date_size = strcspn(last, " ");
    if (strcmp(last, order_of(results)) >= 0)
        json_object_set_new(results, "order",
                            json_sprintf("%.*s %06lu", (int)date_size, last,
                                         strtoul(last + date_size, NULL, 10) + 1));
}

bool history_trends(const History *history, size_t end, Trends *trends, Error *error) {
    bool added = true;
    *trends = (Trends){.capacity = end + 1};
    for (size_t i = 0; added && i < end; i++) {
        json_t *summary = summary_of_file(history_path(history, i), false, error);
        added = summary == NULL ||
                trends_add(trends, base_name(history_path(history, i)), summary, error);
        json_decref(summary);
    }
    return added;
}
