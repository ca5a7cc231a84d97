#include "tools/supervisor/work_item.h"

#include "support/json.h"

json_t *order_for_piece(const Piece *piece) {
    return json_pack("{s:i, s:o, s:o, s:f, s:f, s:O*, s:b}", "step", piece->step, "first",
                     json_count(piece->first), "end", json_count(piece->end), "seconds",
                     piece->seconds, "search_seconds", piece->search_seconds, "found", piece->found,
                     "estimates", piece->estimates);
}

Piece piece_in_order(const json_t *order) {
    return (Piece){(int)json_count_at(order, "step"),
                   json_wide_count_at(order, "first"),
                   json_wide_count_at(order, "end"),
                   json_number_value(json_object_get(order, "seconds")),
                   json_number_value(json_object_get(order, "search_seconds")),
                   json_object_get(order, "found"),
                   json_is_true(json_object_get(order, "estimates"))};
}
