#include "tools/supervisor/work_item.h"

#include "support/json.h"

json_t *work_item_for_chunk(const Chunk *chunk) {
    return json_pack("{s:i, s:o, s:o, s:f, s:f, s:o*, s:b}", "step", chunk->step, "first",
                     json_count(chunk->first), "end", json_count(chunk->end), "seconds",
                     chunk->seconds, "search_seconds", chunk->search_seconds, "found",
                     chunk->found != NULL ? rows_to_json(chunk->found) : NULL, "estimates",
                     chunk->estimates);
}

Chunk work_item_chunk(const json_t *item) {
    return (Chunk){(int)json_count_at(item, "step"),
                   json_wide_count_at(item, "first"),
                   json_wide_count_at(item, "end"),
                   json_number_value(json_object_get(item, "seconds")),
                   json_number_value(json_object_get(item, "search_seconds")),
                   NULL,
                   json_is_true(json_object_get(item, "estimates"))};
}

json_t *work_result_event(const WorkResult *result) {
    const Results *results = &result->results;
    json_t *event =
        json_pack("{s:o, s:o, s:o, s:b, s:o}", "rows", rows_to_json(&results->rows), "comparisons",
                  comparisons_to_json(&results->comparisons), "end", json_count(result->reach.end),
                  "provisional", result->reach.provisional, "lost", json_count(result->lost));
    if (results->arena.failed) // so that its reader refuses it
        json_object_set_new(event, "rows", json_null());
    return event;
}

bool work_result_read(const json_t *event, WorkResult *result, Error *error) {
    *result = (WorkResult){.reach = {json_wide_count_at(event, "end"),
                                     json_is_true(json_object_get(event, "provisional"))},
                           .lost = json_count_at(event, "lost")};
    Results *results = &result->results;
    return (rows_from_json(json_object_get(event, "rows"), &results->arena, &results->rows,
                           error) &&
            comparisons_from_json(json_object_get(event, "comparisons"), &results->arena,
                                  &results->comparisons, error)) ||
           fail(error, ERROR_FAILED, "a worker's results are damaged: %s", error->message);
}
