#include "tools/supervisor/chunk_json.h"

#include "support/json.h"

json_t *chunk_to_json(const Chunk *chunk) {
    return json_pack("{s:i, s:o, s:o, s:f, s:f, s:b}", "step", chunk->job, "first",
                     json_count(chunk->first), "end", json_count(chunk->end), "seconds",
                     chunk->seconds, "search_seconds", chunk->search_seconds, "estimates",
                     chunk->estimates);
}

Chunk chunk_from_json(const json_t *json) {
    return (Chunk){.job = (int)json_count_at(json, "step"),
                   .first = json_wide_count_at(json, "first"),
                   .end = json_wide_count_at(json, "end"),
                   .seconds = json_number_value(json_object_get(json, "seconds")),
                   .search_seconds = json_number_value(json_object_get(json, "search_seconds")),
                   .estimates = json_is_true(json_object_get(json, "estimates"))};
}
