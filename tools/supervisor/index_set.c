#include "tools/supervisor/index_set.h"

#include "support/json.h"

static const Stretch *begin(const IndexSet *set) { return (const Stretch *)set->stretches.bytes; }

static size_t length(const IndexSet *set) { return set->stretches.size / sizeof(Stretch); }

// Joins it to the last if they touch.
static void append(IndexSet *set, Count first, Count end) {
    Stretch *last = length(set) > 0 ? (Stretch *)set->stretches.bytes + length(set) - 1 : NULL;
    if (first < end && last != NULL && last->end == first)
        last->end = end;
    else if (first < end)
        text_append(&set->stretches, &(Stretch){first, end}, sizeof(Stretch));
}

static void set_within(IndexSet *set, Stretch stretch, bool is_in) {
    IndexSet changed = {.stretches.failed = set->stretches.failed};
    for (size_t i = 0; i < length(set); i++)
        append(&changed, begin(set)[i].first, count_min(begin(set)[i].end, stretch.first));
    if (is_in)
        append(&changed, stretch.first, stretch.end);
    for (size_t i = 0; i < length(set); i++)
        append(&changed, count_max(begin(set)[i].first, stretch.end), begin(set)[i].end);
    index_set_clear(set);
    *set = changed;
}

void index_set_add(IndexSet *set, Stretch stretch) { set_within(set, stretch, true); }
void index_set_remove(IndexSet *set, Stretch stretch) { set_within(set, stretch, false); }
void index_set_clear(IndexSet *set) { text_free(&set->stretches); }

Count index_set_size(const IndexSet *set) {
    Count size = 0;
    for (size_t i = 0; i < length(set); i++)
        size += begin(set)[i].end - begin(set)[i].first;
    return size;
}

Stretch index_set_lowest(const IndexSet *set) {
    return length(set) > 0 ? *begin(set) : (Stretch){0};
}

json_t *index_set_json(const IndexSet *set) {
    json_t *json = json_array();
    for (size_t i = 0; i < length(set); i++)
        json_array_append_new(json, json_pack("[o, o]", json_count(begin(set)[i].first),
                                              json_count(begin(set)[i].end)));
    return json;
}

bool index_set_read(IndexSet *set, const json_t *json, Stretch bounds) {
    for (size_t i = 0; i < json_array_size(json); i++) {
        Stretch stretch;
        if (!json_read_count(json_array_get(json_array_get(json, i), 0), &stretch.first) ||
            !json_read_count(json_array_get(json_array_get(json, i), 1), &stretch.end) ||
            stretch.first < bounds.first || stretch.first >= stretch.end ||
            stretch.end > bounds.end)
            return false;
        append(set, stretch.first, stretch.end);
        bounds.first = stretch.end;
    }
    return json_is_array(json);
}
