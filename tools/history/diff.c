#include "tools/history/diff.h"

#include "conformance/results/row_key.h"
#include "support/json.h"
#include "tools/history/environment_change.h"
#include "tools/history/row_change.h"
#include "tools/results/ranking.h"
#include "tools/results/replay.h"

const char *const CHANGE_KINDS[] = {"worse",        "missing", "new",  "found", "changed",
                                    "incomparable", "better",  "same", NULL};

static json_t *fields_of(const json_t *row, const char *const *keys, size_t count) {
    json_t *fields = json_object();
    for (size_t i = 0; i < count; i++)
        json_object_set(fields, keys[i], json_object_get(row, keys[i]));
    return fields;
}

static json_t *figures_of(const json_t *row) {
    static const char *const KEYS[] = {"verdict",    "max_ulp",    "max_steps",
                                       "misrounded", "violations", "inputs"};
    return row != NULL ? fields_of(row, KEYS, COUNT_OF(KEYS)) : json_null();
}

static bool fails(const json_t *row) { return same_text(json_text(row, "verdict"), "fail"); }

// A known failure may not grow, unless its entry says how far.
static bool is_regression(const char *kind, const json_t *old, const json_t *new) {
    bool known = fails(new) && json_object_get(new, "known_failure") != NULL;
    if (same_text(kind, "worse"))
        return !known || (fails(old) && json_object_get(new, "known_limits") == NULL);
    return same_text(kind, "missing") || (same_text(kind, "new") && fails(new) && !known);
}

typedef struct {
    const json_t *environments[2]; // old, new
    const char *program;
    json_t *changes, *counts;
} Differ;

static void add_change(const Differ *differ, const json_t *old, const json_t *new) {
    static const char *const KEYS[] = {"function", "variant",  "provider",     "platform",
                                       "rounding", "fidelity", "known_failure"};
    json_t *change = row_change(old, new);
    const char *kind = json_text(change, "change");
    const json_t *row = new != NULL ? new : old;
    const json_t *example = json_object_get(change, "example");
    if (was_measured(old) || was_measured(new))
        json_object_set_new(differ->counts, kind,
                            json_count(json_count_at(differ->counts, kind) + 1));
    if (!same_text(kind, "same")) {
        json_t *entry = fields_of(row, KEYS, COUNT_OF(KEYS));
        json_object_update(entry, change);
        json_object_update_new(entry, json_pack("{s:b, s:o, s:o}", "regression",
                                                is_regression(kind, old, new), "old",
                                                figures_of(old), "new", figures_of(new)));
        Text command = {0};
        if (example != NULL) {
            write_replay(
                &command, differ->program,
                differ->environments[provider_of_row(differ->environments[1], row) != NULL], row,
                example);
            json_set_text(entry, "replay", text_string(&command));
        }
        text_free(&command);
        json_array_append_new(differ->changes, entry);
    }
    json_decref(change);
}

static json_t *gravest_first(const json_t *changes) {
    json_t *sorted = json_array();
    for (int regression = 1; regression >= 0; regression--)
        for (const char *const *kind = CHANGE_KINDS; *kind != NULL; kind++)
            for (size_t i = 0; i < json_array_size(changes); i++) {
                json_t *change = json_array_get(changes, i);
                if (json_is_true(json_object_get(change, "regression")) == regression &&
                    same_text(json_text(change, "change"), *kind))
                    json_array_append(sorted, change);
            }
    return sorted;
}

static json_t *run_json(const char *name, const json_t *environment) {
    return json_pack("{s:o, s:s}", "file", json_any_text(name), "date",
                     json_text(environment, "date"));
}

json_t *diff_results(const json_t *old, const char *old_name, const json_t *new,
                     const char *new_name, const char *program) {
    Differ differ = {{json_object_get(old, "environment"), json_object_get(new, "environment")},
                     program,
                     json_array(),
                     json_object()};
    for (const char *const *kind = CHANGE_KINDS; *kind != NULL; kind++)
        json_object_set_new(differ.counts, *kind, json_integer(0));
    json_t *old_rows = rows_by_key(json_object_get(old, "results"));
    json_t *new_rows = rows_by_key(json_object_get(new, "results"));
    const char *key = NULL;
    const json_t *row = NULL;
    json_object_foreach(new_rows, key, row) {
        add_change(&differ, json_object_get(old_rows, key), row);
    }
    json_object_foreach(old_rows, key, row) {
        if (json_object_get(new_rows, key) == NULL && json_object_get(row, "recalled") == NULL)
            add_change(&differ, row, NULL);
    }
    json_t *changes = gravest_first(differ.changes);
    json_decref(differ.changes);
    json_decref(old_rows);
    json_decref(new_rows);
    return json_pack("{s:s, s:i, s:o, s:o, s:b, s:o, s:o, s:o}", "format", DIFF_FORMAT, "version",
                     1, "old", run_json(old_name, differ.environments[0]), "new",
                     run_json(new_name, differ.environments[1]), "regressed",
                     json_is_true(json_object_get(json_array_get(changes, 0), "regression")),
                     "counts", differ.counts, "changes", changes, "environment",
                     environment_changes(differ.environments[0], differ.environments[1]));
}

bool diff_has(const json_t *diff, const char *kind) {
    return json_count_at(json_object_get(diff, "counts"), kind) > 0;
}

bool diff_regressed(const json_t *diff) { return json_is_true(json_object_get(diff, "regressed")); }
