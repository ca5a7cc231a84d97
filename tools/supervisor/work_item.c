#include "tools/supervisor/work_item.h"

#include "support/json.h"

json_t *work_item_for_chunk(const Chunk *chunk) {
    return json_pack("{s:i, s:o, s:o, s:f, s:f, s:O*, s:b}", "step", chunk->step, "first",
                     json_count(chunk->first), "end", json_count(chunk->end), "seconds",
                     chunk->seconds, "search_seconds", chunk->search_seconds, "found", chunk->found,
                     "estimates", chunk->estimates);
}

Chunk work_item_chunk(const json_t *item) {
    return (Chunk){(int)json_count_at(item, "step"),
                   json_wide_count_at(item, "first"),
                   json_wide_count_at(item, "end"),
                   json_number_value(json_object_get(item, "seconds")),
                   json_number_value(json_object_get(item, "search_seconds")),
                   json_object_get(item, "found"),
                   json_is_true(json_object_get(item, "estimates"))};
}
