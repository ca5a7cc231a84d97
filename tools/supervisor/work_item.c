#include "tools/supervisor/work_item.h"

#include "support/json.h"

json_t *order_for_chunk(const Chunk *chunk) {
    return json_pack("{s:i, s:o, s:o, s:f, s:f, s:O*, s:b}", "step", chunk->step, "first",
                     json_count(chunk->first), "end", json_count(chunk->end), "seconds",
                     chunk->seconds, "search_seconds", chunk->search_seconds, "found", chunk->found,
                     "estimates", chunk->estimates);
}

Chunk chunk_in_order(const json_t *order) {
    return (Chunk){(int)json_count_at(order, "step"),
                   json_wide_count_at(order, "first"),
                   json_wide_count_at(order, "end"),
                   json_number_value(json_object_get(order, "seconds")),
                   json_number_value(json_object_get(order, "search_seconds")),
                   json_object_get(order, "found"),
                   json_is_true(json_object_get(order, "estimates"))};
}
