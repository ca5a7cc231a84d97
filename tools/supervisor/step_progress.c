#include "tools/supervisor/step_progress.h"

#include "conformance/results/join.h"
#include "conformance/results/row_key.h"
#include "support/assert.h"
#include "support/json.h"
#include "tools/supervisor/work_item.h"

static void replace(json_t **kept, json_t *value) {
    json_decref(*kept);
    *kept = value;
}

void step_progress_clear(StepProgress *progress) {
    index_set_clear(&progress->left);
    index_set_clear(&progress->unclaimed);
    replace(&progress->rows, NULL);
    replace(&progress->comparisons, NULL);
    replace(&progress->record, NULL);
}

bool step_progress_restore(StepProgress *progress, json_t *record) {
    json_incref(record); // it may be part of the present one
    step_progress_clear(progress);
    progress->record = record;
    progress->rows = json_incref(json_object_get(record, "results"));
    progress->comparisons = json_incref(json_object_get(record, "comparisons"));
    bool is_empty = progress->assigned.first == progress->assigned.end;
    progress->state = json_object_get(record, "failed") != NULL ? STEP_RETRY_DUE
                      : record != NULL || is_empty              ? STEP_CHECK_DUE
                                                                : STEP_READY;
    if (record == NULL) {
        index_set_add(&progress->left, progress->assigned);
        index_set_add(&progress->unclaimed, progress->assigned);
        return true;
    }
    const json_t *left = json_object_get(record, "left");
    return json_array_size(progress->rows) > 0 && json_is_array(progress->comparisons) &&
           index_set_read(&progress->left, left, progress->assigned) &&
           index_set_read(&progress->unclaimed, left, progress->assigned);
}

bool step_progress_needs_check(const StepProgress *progress) {
    return progress->state == STEP_RETRY_DUE || progress->state == STEP_CHECK_DUE;
}

Chunk step_progress_take_check(StepProgress *progress, int step) {
    assert(step_progress_needs_check(progress));
    bool retries = progress->state == STEP_RETRY_DUE;
    Chunk chunk = retries
                      ? work_item_chunk(json_object_get(progress->record, "failed"))
                      : (Chunk){.first = progress->assigned.first, .end = progress->assigned.first};
    chunk.step = step;
    chunk.seconds *= 2; // so that a retry gets at least as far as the failure
    progress->state = retries ? STEP_RETRY_OUT : STEP_CHECK_OUT;
    return chunk;
}

// Workers may still have chunks of a step that is done because all its providers have failed.
static bool may_have_chunks_out(const StepProgress *progress) {
    return progress->state == STEP_RETRY_OUT || progress->state == STEP_CHECK_OUT ||
           progress->state == STEP_RUNNING || progress->state == STEP_DONE;
}

void step_progress_put_back(StepProgress *progress, const Chunk *chunk) {
    assert(may_have_chunks_out(progress));
    if (progress->state == STEP_RETRY_OUT)
        progress->state = STEP_RETRY_DUE;
    else if (progress->state == STEP_CHECK_OUT)
        progress->state = STEP_CHECK_DUE;
    else if (progress->state == STEP_RUNNING)
        index_set_add(&progress->unclaimed, (IndexInterval){chunk->first, chunk->end});
}

// Whether a provider has an error in `rows` that it does not have in `earlier`.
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

static bool finish_retry(StepProgress *progress, const json_t *result, Error *error) {
    json_t *before = json_object_get(progress->record, "before");
    progress->state = STEP_CHECK_DUE;
    return has_new_error(json_object_get(result, "rows"), json_object_get(before, "results")) ||
           step_progress_restore(progress, before) || fail(error, ERROR_USAGE, "a step is damaged");
}

static bool has_measurements(const json_t *rows) {
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (row_is_measured(json_array_get(rows, i)))
            return true;
    return false;
}

static bool add_rows(StepProgress *progress, const json_t *result, Error *error) {
    json_t *rows = json_object_get(result, "rows");
    json_t *comparisons = json_object_get(result, "comparisons");
    bool is_first = progress->rows == NULL;
    rows = is_first ? json_incref(rows) : join_rows(progress->rows, rows, error);
    if (rows == NULL)
        return false;
    replace(&progress->comparisons,
            is_first ? json_incref(comparisons)
                     : join_comparisons(progress->comparisons, comparisons, error));
    replace(&progress->rows, rows);
    return progress->comparisons != NULL;
}

static void update_record(StepProgress *progress, Chunk chunk) {
    json_t *old = progress->record;
    bool has_failed = has_new_error(progress->rows, json_object_get(old, "results"));
    chunk.found = NULL;
    chunk.estimates = false;
    replace(&progress->record,
            json_pack("{s:o, s:O, s:O, s:o*, s:O*}", "left", index_set_json(&progress->left),
                      "results", progress->rows, "comparisons", progress->comparisons, "failed",
                      has_failed ? work_item_for_chunk(&chunk)
                                 : json_incref(json_object_get(old, "failed")),
                      "before", has_failed ? old : json_object_get(old, "before")));
}

bool step_progress_commit(StepProgress *progress, const Chunk *chunk, const json_t *result,
                          bool has_checkpoint, Error *error) {
    assert(may_have_chunks_out(progress));
    if (progress->state == STEP_RETRY_OUT)
        return finish_retry(progress, result, error);
    if (progress->state == STEP_DONE)
        return true;
    if (!add_rows(progress, result, error))
        return false;
    Count end = count_max(chunk->first, count_min(json_wide_count_at(result, "end"), chunk->end));
    if (end < chunk->end)
        progress->least_chunk = count_max((end - chunk->first) / 4, 1);
    progress->lost |= json_count_at(result, "lost");
    index_set_remove(&progress->left, (IndexInterval){chunk->first, end});
    index_set_add(&progress->unclaimed, (IndexInterval){end, chunk->end});
    bool has_providers = has_measurements(progress->rows);
    if (!has_providers) {
        index_set_clear(&progress->left);
        index_set_clear(&progress->unclaimed);
    }
    if (progress->left.intervals.failed || progress->unclaimed.intervals.failed)
        return fail_for_memory(error);
    assert(index_set_size(&progress->unclaimed) <= index_set_size(&progress->left));
    if (index_set_size(&progress->left) == 0)
        progress->state = STEP_DONE;
    else if (progress->state == STEP_CHECK_OUT)
        progress->state = STEP_READY;
    progress->record_is_frozen |=
        !has_providers || json_is_true(json_object_get(result, "provisional"));
    if (has_checkpoint && !progress->record_is_frozen)
        update_record(progress, *chunk);
    return true;
}

bool step_progress_would_lose(const StepProgress *progress, const json_t *result) {
    return progress->state == STEP_RETRY_OUT ||
           has_new_error(json_object_get(result, "rows"), progress->rows);
}

void step_progress_abort(StepProgress *progress, json_t *rows) {
    replace(&progress->rows, json_incref(rows));
    replace(&progress->comparisons, json_array());
    progress->record_is_frozen = true;
}

bool step_progress_is_unchecked(const StepProgress *progress) {
    return progress->state < STEP_READY && progress->record != NULL;
}
