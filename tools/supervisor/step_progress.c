#include "tools/supervisor/step_progress.h"

#include "conformance/results/join.h"
#include "conformance/results/row_key.h"
#include "support/json.h"
#include "tools/supervisor/work_item.h"

static void replace(json_t **kept, json_t *value) {
    json_decref(*kept);
    *kept = value;
}

void step_progress_clear(StepProgress *entry) {
    index_set_clear(&entry->left);
    index_set_clear(&entry->free);
    replace(&entry->rows, NULL);
    replace(&entry->comparisons, NULL);
    replace(&entry->record, NULL);
}

bool step_progress_restore(StepProgress *entry, json_t *record) {
    json_incref(record); // it may be part of the present one
    step_progress_clear(entry);
    entry->record = record;
    entry->rows = json_incref(json_object_get(record, "results"));
    entry->comparisons = json_incref(json_object_get(record, "comparisons"));
    entry->needs_rows = record != NULL || entry->whole.first == entry->whole.end;
    entry->needs_retrial = json_object_get(record, "failed") != NULL;
    if (record == NULL) {
        index_set_add(&entry->left, entry->whole);
        index_set_add(&entry->free, entry->whole);
        return true;
    }
    const json_t *left = json_object_get(record, "left");
    return json_array_size(entry->rows) > 0 && json_is_array(entry->comparisons) &&
           index_set_read(&entry->left, left, entry->whole) &&
           index_set_read(&entry->free, left, entry->whole);
}

Chunk step_progress_check(const StepProgress *entry, int step) {
    Chunk chunk = entry->needs_retrial
                      ? chunk_in_order(json_object_get(entry->record, "failed"))
                      : (Chunk){.first = entry->whole.first, .end = entry->whole.first};
    chunk.step = step;
    chunk.seconds *= 2; // so that it gets as far again
    return chunk;
}

static bool has_new_error(const json_t *rows, const json_t *earlier) {
    for (size_t i = 0; i < json_array_size(rows); i++) {
        bool is_new = row_is_error(json_array_get(rows, i));
        for (size_t j = 0; is_new && j < json_array_size(earlier); j++)
            is_new = !(is_same_row(json_array_get(rows, i), json_array_get(earlier, j)) &&
                       row_is_error(json_array_get(earlier, j)));
        if (is_new)
            return true;
    }
    return false;
}

// A failure that does not come again was the machine's, so the step goes back to before it.
static bool finish_retrial(StepProgress *entry, const json_t *result, Error *error) {
    json_t *before = json_object_get(entry->record, "before");
    entry->needs_retrial = false;
    return has_new_error(json_object_get(result, "rows"), json_object_get(before, "results")) ||
           step_progress_restore(entry, before) || fail(error, ERROR_USAGE, "a step is damaged");
}

static bool has_measurements(const json_t *rows) {
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (row_is_measured(json_array_get(rows, i)))
            return true;
    return false;
}

static bool add_rows(StepProgress *entry, const json_t *result, Error *error) {
    json_t *rows = json_object_get(result, "rows");
    json_t *comparisons = json_object_get(result, "comparisons");
    bool is_first = entry->rows == NULL;
    rows = is_first ? json_incref(rows) : join_rows(entry->rows, rows, error);
    if (rows == NULL)
        return false;
    replace(&entry->comparisons, is_first
                                     ? json_incref(comparisons)
                                     : join_comparisons(entry->comparisons, comparisons, error));
    replace(&entry->rows, rows);
    return entry->comparisons != NULL;
}

static void update_record(StepProgress *entry, Chunk chunk) {
    json_t *old = entry->record;
    bool has_failed = has_new_error(entry->rows, json_object_get(old, "results"));
    chunk.found = NULL;
    chunk.estimates = false;
    replace(&entry->record,
            json_pack("{s:o, s:O, s:O, s:o*, s:O*}", "left", index_set_json(&entry->left),
                      "results", entry->rows, "comparisons", entry->comparisons, "failed",
                      has_failed ? order_for_chunk(&chunk)
                                 : json_incref(json_object_get(old, "failed")),
                      "before", has_failed ? old : json_object_get(old, "before")));
}

bool step_progress_commit(StepProgress *entry, const Chunk *chunk, const json_t *result,
                          bool is_kept, Error *error) {
    Count end = count_max(chunk->first, count_min(json_wide_count_at(result, "end"), chunk->end));
    entry->awaits_rows = false;
    if (entry->needs_retrial)
        return finish_retrial(entry, result, error);
    if (step_progress_is_done(entry)) // all its providers have failed
        return true;
    if (!add_rows(entry, result, error))
        return false;
    entry->needs_rows = false;
    entry->lost |= json_count_at(result, "lost");
    entry->grain = end < chunk->end ? count_max((end - chunk->first) / 4, 1) : entry->grain;
    index_set_remove(&entry->left, (Stretch){chunk->first, end});
    index_set_add(&entry->free, (Stretch){end, chunk->end});
    entry->is_spoilt |=
        !has_measurements(entry->rows) || json_is_true(json_object_get(result, "provisional"));
    if (!has_measurements(entry->rows)) {
        index_set_clear(&entry->left);
        index_set_clear(&entry->free);
    }
    if (entry->left.stretches.failed || entry->free.stretches.failed)
        return fail_for_memory(error);
    if (is_kept && !entry->is_spoilt)
        update_record(entry, *chunk);
    return true;
}

bool step_progress_would_lose(const StepProgress *entry, const json_t *result) {
    return entry->needs_retrial || has_new_error(json_object_get(result, "rows"), entry->rows);
}

void step_progress_spoil(StepProgress *entry, json_t *rows) {
    replace(&entry->rows, json_incref(rows));
    replace(&entry->comparisons, json_array());
    entry->is_spoilt = true;
}

bool step_progress_is_done(const StepProgress *entry) {
    return entry->rows != NULL && !entry->needs_rows && index_set_size(&entry->left) == 0;
}

bool step_progress_is_unchecked(const StepProgress *entry) {
    return entry->needs_rows && entry->record != NULL;
}
