#include "conformance/results/join_examples.h"

#include "conformance/oracle/numbers.h"
#include "conformance/oracle/result.h"
#include "support/json.h"

typedef bool Precedes(const json_t *example, const json_t *other);

static bool has_count(const json_t *example, const char *key) {
    Count count = 0;
    return json_read_count(json_object_get(example, key), &count);
}

static bool is_earlier(const json_t *example, const json_t *other) {
    return json_count_at(example, "index") < json_count_at(other, "index");
}

static bool is_worse(const json_t *example, const json_t *other) {
    return is_worse_than((u32)json_count_at(example, "rank"), json_count_at(example, "index"),
                         (u32)json_count_at(other, "rank"), json_count_at(other, "index"));
}

json_t *join_worst(const json_t *first, const json_t *second) {
    if (!(json_is_null(first) || has_count(first, "rank")) ||
        !(json_is_null(second) || has_count(second, "rank")))
        return NULL;
    return json_incref((json_t *)(is_worse(second, first) ? second : first));
}

json_t *join_earliest(const json_t *first, const json_t *second) {
    return has_count(first, "index") && has_count(second, "index")
               ? json_incref((json_t *)(is_earlier(second, first) ? second : first))
               : NULL;
}

// Both lists are in order. Of examples that are alike in the field `rivalry`, only one is kept.
static json_t *join_lists(const json_t *first, const json_t *second, Precedes *precedes,
                          const char *rivalry, size_t limit) {
    json_t *joined = json_array();
    for (size_t i = 0, j = 0; json_array_size(joined) < limit;) {
        json_t *one = json_array_get(first, i);
        json_t *other = json_array_get(second, j);
        if (one == NULL && other == NULL)
            break;
        bool takes_other = one == NULL || (other != NULL && precedes(other, one));
        json_t *example = takes_other ? other : one;
        *(takes_other ? &j : &i) += 1;
        bool has_rival = false;
        for (size_t kept = 0; kept < json_array_size(joined); kept++)
            has_rival |= json_equal(json_object_get(json_array_get(joined, kept), rivalry),
                                    json_object_get(example, rivalry)) != 0;
        if (!has_rival)
            json_array_append(joined, example);
    }
    return joined;
}

json_t *join_fault_examples(const json_t *first, const json_t *second) {
    json_t *joined = json_is_object(first) && json_is_object(second) ? json_object() : NULL;
    for (int fault = 0; joined != NULL && fault < FAULT_COUNT; fault++) {
        const char *name = class_name((ResultClass)fault);
        if (json_object_get(first, name) != NULL || json_object_get(second, name) != NULL)
            json_object_set_new(joined, name,
                                join_lists(json_object_get(first, name),
                                           json_object_get(second, name), is_earlier, "index",
                                           EXAMPLES_KEPT));
    }
    return joined;
}

json_t *join_peaks(const json_t *first, const json_t *second) {
    return join_lists(first, second, is_worse, "stretch", PEAKS_KEPT);
}

static bool is_earlier_difference(const json_t *example, const json_t *other) {
    const char *outcome = json_text(example, "nearer");
    const char *other_outcome = json_text(other, "nearer");
    return same_text(outcome, other_outcome)
               ? is_earlier(example, other)
               : same_text(outcome, "first") || same_text(other_outcome, "neither");
}

json_t *join_differences(const json_t *first, const json_t *second) {
    return join_lists(first, second, is_earlier_difference, "nearer", OUTCOME_COUNT);
}
