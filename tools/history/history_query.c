#include "tools/history/history_query.h"

#include <string.h>

#include "conformance/request/found_inputs.h"
#include "support/json.h"
#include "tools/history/summary_cache.h"
#include "tools/results/ranking.h"
#include "tools/results/replay.h"

enum { FARTHEST_LOOK_BACK = 400 };

typedef struct {
    json_t *rows;        // by key
    json_t *environment; // gains the providers of the rows that are taken
    const json_t *known; // the latest rows, by key
    json_t *kinds;       // of inputs, that were seen
    json_t *gaps;        // if not NULL, gains the lost runs just before those that gave a row
} Memory;

typedef bool Wants(Memory *memory, const char *key, const json_t *summary);
typedef void Take(Memory *memory, const char *key, json_t *row);

static void visit(History *history, size_t index, Memory *memory, Wants *wants, Take *take) {
    Error ignored;
    json_t *summary = summary_of_file(history_path(history, index), false, &ignored);
    json_t *wanted = json_object();
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(summary, "rows"), key, value) {
        if (wants(memory, key, value))
            json_object_set_new(wanted, key, json_true());
    }
    json_t *results = json_object_size(wanted) > 0 ? history_read(history, index) : NULL;
    json_t *rows = rows_by_key(json_object_get(results, "results"));
    json_object_foreach(rows, key, value) {
        if (json_object_get(wanted, key) == NULL)
            continue;
        take(memory, key, value);
        if (provider_of_row(memory->environment, value) == NULL)
            json_array_append(
                json_object_get(memory->environment, "providers"),
                (json_t *)provider_of_row(json_object_get(results, "environment"), value));
    }
    const char *previous = json_text(results, "previous");
    if (*previous != '\0' && !history_has(history, previous))
        json_array_append_new(memory->gaps, json_string(previous));
    json_decref(rows);
    json_decref(results);
    json_decref(wanted);
    json_decref(summary);
}

static void look_back(History *history, size_t end, Memory *memory, Wants *wants, Take *take) {
    for (size_t back = 1; back <= end && back <= FARTHEST_LOOK_BACK; back++)
        visit(history, end - back, memory, wants, take);
}

static Memory memory_of(json_t *results) {
    return (Memory){.rows = rows_by_key(json_object_get(results, "results")),
                    .environment = json_object_get(results, "environment")};
}

// Frees `rows`.
static json_t *as_list(json_t *rows) {
    json_t *list = json_array();
    const char *key = NULL;
    json_t *row = NULL;
    json_object_foreach(rows, key, row) { json_array_append(list, row); }
    json_decref(rows);
    return list;
}

static TrendVerdict verdict_in(const json_t *summary) {
    return (TrendVerdict)json_integer_value(json_array_get(summary, SUMMARY_VERDICT));
}

static bool is_lacking(Memory *memory, const char *key, const json_t *summary) {
    return verdict_in(summary) != TREND_ERROR && !was_measured(json_object_get(memory->rows, key));
}

static void take_from_history(Memory *memory, const char *key, json_t *row) {
    json_object_set_new(row, "recalled", json_true());
    json_object_set(memory->rows, key, row);
}

json_t *query_last_run(History *history, size_t end, size_t *index) {
    json_t *last = NULL;
    for (*index = end; last == NULL && *index > 0;)
        last = history_read(history, --*index);
    Memory memory = memory_of(last);
    look_back(history, *index, &memory, is_lacking, take_from_history);
    json_object_set_new(last, "results", as_list(memory.rows));
    return last;
}

static bool fails(const json_t *row) { return same_text(json_text(row, "verdict"), "fail"); }

static bool is_first_of_its_kind(Memory *memory, const char *key, const json_t *summary) {
    json_t *held = json_object_get(memory->rows, key);
    const json_t *latest = json_object_get(memory->known, key);
    if (verdict_in(summary) != TREND_ERROR) // it has been run since, and so can be missed again
        json_object_del(held, "recalled");
    return is_lacking(memory, key, summary) ||
           (verdict_in(summary) == TREND_FAIL && !fails(held) && fails(latest) &&
            json_object_get(latest, "known_failure") != NULL);
}

static void take_as_it_is(Memory *memory, const char *key, json_t *row) {
    json_object_set(memory->rows, key, row);
}

void complete_baseline(History *history, size_t end, json_t *baseline, const json_t *rows) {
    size_t later = history_place_after(history, end, baseline);
    json_t *known = rows_by_key(rows);
    Memory memory = memory_of(baseline);
    memory.known = known;
    look_back(history, later, &memory, is_lacking, take_from_history);
    memory.gaps = json_array();
    json_object_set_new(baseline, "gaps", memory.gaps);
    for (size_t index = later; index < end; index++)
        visit(history, index, &memory, is_first_of_its_kind, take_as_it_is);
    json_object_set_new(baseline, "results", as_list(memory.rows));
    json_decref(known);
}

static bool has_other_inputs(Memory *memory, const char *key, const json_t *summary) {
    Text kind = {0};
    text_print(&kind, "%lld %d %s", json_integer_value(json_array_get(summary, SUMMARY_INPUTS)),
               json_is_true(json_array_get(summary, SUMMARY_REPLAYS)), key);
    bool first = json_object_get(memory->kinds, text_string(&kind)) == NULL;
    json_object_set_new(memory->kinds, text_string(&kind), json_true());
    text_free(&kind);
    return first;
}

static void take_found_inputs(Memory *memory, const char *key, json_t *row) {
    static const char *const KEYS[] = {"function", "variant", "provider", "platform", "rounding"};
    json_t *all = found_inputs_of(json_object_get(memory->rows, key));
    json_object_update_missing_new(all, found_inputs_of(row));
    json_t *kept = json_pack("{s:s, s:{s:{s:o}}}", "verdict", "skipped", "tallies", "replay",
                             "cases", as_list(all));
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        json_object_set(kept, KEYS[i], json_object_get(row, KEYS[i]));
    json_object_set_new(memory->rows, key, kept);
}

json_t *query_found_inputs(History *history, size_t end) {
    Memory memory = {.rows = json_object(), .kinds = json_object()};
    look_back(history, end, &memory, has_other_inputs, take_found_inputs);
    json_decref(memory.kinds);
    return as_list(memory.rows);
}
