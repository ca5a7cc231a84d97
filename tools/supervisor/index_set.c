#include "tools/supervisor/index_set.h"

#include "support/assert.h"
#include "support/json.h"

static const IndexInterval *begin(const IndexSet *set) {
    return (const IndexInterval *)set->intervals.bytes;
}

static size_t length(const IndexSet *set) { return set->intervals.size / sizeof(IndexInterval); }

// Joins the interval to the last one if they touch, and leaves it out if it is empty.
static void append(IndexSet *set, Count first, Count end) {
    IndexInterval *last =
        length(set) > 0 ? (IndexInterval *)set->intervals.bytes + length(set) - 1 : NULL;
    assert(first >= end || last == NULL || last->end <= first);
    if (first < end && last != NULL && last->end == first)
        last->end = end;
    else if (first < end)
        text_append(&set->intervals, &(IndexInterval){first, end}, sizeof(IndexInterval));
}

static void set_within(IndexSet *set, IndexInterval interval, bool is_in) {
    IndexSet changed = {.intervals.failed = set->intervals.failed};
    for (size_t i = 0; i < length(set); i++)
        append(&changed, begin(set)[i].first, count_min(begin(set)[i].end, interval.first));
    if (is_in)
        append(&changed, interval.first, interval.end);
    for (size_t i = 0; i < length(set); i++)
        append(&changed, count_max(begin(set)[i].first, interval.end), begin(set)[i].end);
    index_set_clear(set);
    *set = changed;
}

void index_set_add(IndexSet *set, IndexInterval interval) { set_within(set, interval, true); }
void index_set_remove(IndexSet *set, IndexInterval interval) { set_within(set, interval, false); }
void index_set_clear(IndexSet *set) { text_free(&set->intervals); }

Count index_set_size(const IndexSet *set) {
    Count size = 0;
    for (size_t i = 0; i < length(set); i++)
        size += begin(set)[i].end - begin(set)[i].first;
    return size;
}

IndexInterval index_set_lowest(const IndexSet *set) {
    return length(set) > 0 ? *begin(set) : (IndexInterval){0};
}

json_t *index_set_json(const IndexSet *set) {
    json_t *json = json_array();
    for (size_t i = 0; i < length(set); i++)
        json_array_append_new(json, json_pack("[o, o]", json_count(begin(set)[i].first),
                                              json_count(begin(set)[i].end)));
    return json;
}

bool index_set_read(IndexSet *set, const json_t *json, IndexInterval bounds) {
    for (size_t i = 0; i < json_array_size(json); i++) {
        IndexInterval interval;
        if (!json_read_count(json_array_get(json_array_get(json, i), 0), &interval.first) ||
            !json_read_count(json_array_get(json_array_get(json, i), 1), &interval.end) ||
            interval.first < bounds.first || interval.first >= interval.end ||
            interval.end > bounds.end)
            return false;
        append(set, interval.first, interval.end);
        bounds.first = interval.end;
    }
    return json_is_array(json);
}
