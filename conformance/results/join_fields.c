#include "conformance/results/join_fields.h"

#include <stdlib.h>
#include <string.h>

#include "conformance/results/join_examples.h"
#include "conformance/results/statistics.h"
#include "support/json.h"

// Each gives a new reference, or NULL.
typedef json_t *Joiner(const json_t *first, const json_t *second);

static json_t *keep(const json_t *value) { return json_incref((json_t *)value); }

static json_t *join_equal(const json_t *first, const json_t *second) {
    return json_equal(first, second) ? keep(first) : NULL;
}

static json_t *join_either(const json_t *first, const json_t *second) {
    return keep(json_is_false(first) ? second : first);
}

static json_t *join_sum(const json_t *first, const json_t *second) {
    Count a = 0;
    Count b = 0;
    return json_read_count(first, &a) && json_read_count(second, &b) ? json_count(a + b) : NULL;
}

// A row has a count, and its "part" only whether that is above 0.
static json_t *join_rated(const json_t *first, const json_t *second) {
    return json_is_boolean(first) && json_is_boolean(second) ? join_either(first, second)
                                                             : join_sum(first, second);
}

static json_t *join_largest(const json_t *first, const json_t *second) {
    Count a = 0;
    Count b = 0;
    return json_read_count(first, &a) && json_read_count(second, &b) ? json_count(count_max(a, b))
                                                                     : NULL;
}

static json_t *join_seconds(const json_t *first, const json_t *second) {
    return json_real(json_number_value(first) + json_number_value(second));
}

static json_t *join_verdict(const json_t *first, const json_t *second) {
    return keep(json_is_string(second) && same_text(json_string_value(second), "fail") ? second
                                                                                       : first);
}

static json_t *join_checksum(const json_t *first, const json_t *second) {
    return json_is_string(first) && json_is_string(second)
               ? json_sprintf("%016llx", strtoull(json_string_value(first), NULL, 16) +
                                             strtoull(json_string_value(second), NULL, 16))
               : NULL;
}

static json_t *or_nothing(json_t *joined, bool sound) {
    if (!sound)
        json_decref(joined);
    return sound ? joined : NULL;
}

static json_t *join_sums(const json_t *first, const json_t *second) {
    json_t *joined = json_is_array(first) ? json_array() : json_object();
    bool sound = json_typeof(first) == json_typeof(second) &&
                 json_array_size(first) == json_array_size(second) &&
                 json_object_size(first) == json_object_size(second);
    for (size_t i = 0; sound && i < json_array_size(first); i++)
        sound = json_array_append_new(
                    joined, join_sum(json_array_get(first, i), json_array_get(second, i))) == 0;
    const char *key = NULL;
    const json_t *count = NULL;
    json_object_foreach((json_t *)first, key, count) {
        sound = sound && json_object_set_new(joined, key,
                                             join_sum(count, json_object_get(second, key))) == 0;
    }
    return or_nothing(joined, sound);
}

// The profile's file may have another name on another machine.
static json_t *join_bound(const json_t *first, const json_t *second) {
    return same_text(json_text(first, "text"), json_text(second, "text")) ? keep(first) : NULL;
}

// That of a search with a time counts what it has had so far.
static json_t *join_generators(const json_t *first, const json_t *second) {
    const json_t *one = json_array_get(first, 0);
    const json_t *other = json_array_get(second, 0);
    if (json_object_get(one, "time") == NULL)
        return join_equal(first, second);
    Error ignored;
    return json_pack("[o]", join_fields(one, other, &ignored));
}

// Code is WRAPPER:CHECKSUM. What another release has wrapped cannot be compared.
static json_t *join_code(const json_t *first, const json_t *second) {
    const char *one = json_string_value(first);
    const char *other = json_string_value(second);
    if (one == NULL || other == NULL)
        return NULL;
    return strncmp(one, other, strcspn(one, ":")) != 0 ? keep(second) : join_equal(first, second);
}

static const struct {
    const char *keys;
    Joiner *join;        // NULL: an object, joined field by field
    const char *failure; // NULL: damage
} RULES[] = {
    {"inputs misrounded violations wrong_values flushed mpfr_calls differ unmeasured", join_sum,
     NULL},
    {"faults nearer counts", join_sums, NULL},
    {"rated", join_rated, NULL},
    {"max_steps", join_largest, NULL},
    {"seconds", join_seconds, NULL},
    {"flushes note max_ulp", join_either, NULL},
    {"verdict", join_verdict, NULL},
    {"checksum", join_checksum, NULL},
    {"worst", join_worst, NULL},
    {"first_violation first_wrong_value", join_earliest, NULL},
    {"fault_examples", join_fault_examples, NULL},
    {"peaks", join_peaks, NULL},
    {"examples", join_differences, NULL},
    {"binades", join_binades, NULL},
    {"grid", join_grids, NULL},
    {"part histogram tallies fixed fresh replay spread low high", NULL, NULL},
    {"bound", join_bound, "has another bound"},
    {"generators", join_generators, "has other inputs"},
    {"seeds", join_equal, "starts from other inputs"},
    {"code", join_code, "is from another build of the library"},
    {"cases", join_equal, "gave other results for the replayed inputs"},
};

// A piece of the first release may lack these, and then the total is unknown.
static const char *const NEWER_COUNTS[] = {"rated", "wrong_values"};

// NOLINTNEXTLINE(misc-no-recursion): as deep as the objects in RULES nest
static json_t *join_field(const char *key, const json_t *first, const json_t *second,
                          Error *error) {
    size_t rule = 0;
    while (rule < COUNT_OF(RULES) && !list_has(RULES[rule].keys, key))
        rule++;
    bool has_rule = rule < COUNT_OF(RULES);
    json_t *joined = NULL;
    if (first == NULL || second == NULL)
        joined = list_has("first_violation first_wrong_value peaks note", key)
                     ? keep(first != NULL ? first : second)
                     : NULL;
    else if (has_rule && RULES[rule].join == NULL)
        return join_fields(first, second, error);
    else
        joined = (has_rule ? RULES[rule].join : join_equal)(first, second);
    if (joined == NULL && has_rule && RULES[rule].failure != NULL)
        error_set(error, ERROR_USAGE, "%s", RULES[rule].failure);
    else if (joined == NULL)
        error_set(error, ERROR_USAGE, "has \"%s\" that does not fit", key);
    return joined;
}

// NOLINTNEXTLINE(misc-no-recursion)
json_t *join_fields(const json_t *first, const json_t *second, Error *error) {
    bool sound =
        (json_is_object(first) && json_is_object(second)) || fail(error, ERROR_USAGE, "is damaged");
    json_t *joined =
        json_copy((json_t *)(json_object_size(second) > json_object_size(first) ? second : first));
    json_object_update_missing(joined, (json_t *)first);
    json_object_update_missing(joined, (json_t *)second);
    for (size_t i = 0; i < COUNT_OF(NEWER_COUNTS); i++)
        if (json_object_get(first, NEWER_COUNTS[i]) == NULL ||
            json_object_get(second, NEWER_COUNTS[i]) == NULL)
            json_object_del(joined, NEWER_COUNTS[i]);
    for (void *field = json_object_iter(joined); sound && field != NULL;
         field = json_object_iter_next(joined, field)) {
        const char *key = json_object_iter_key(field);
        json_t *value =
            join_field(key, json_object_get(first, key), json_object_get(second, key), error);
        sound = json_object_iter_set_new(joined, field, value) == 0;
    }
    if (sound && json_object_get(joined, "max_ulp") != NULL) {
        bool is_first = json_object_get(joined, "worst") == json_object_get(first, "worst");
        json_object_set(joined, "max_ulp", json_object_get(is_first ? first : second, "max_ulp"));
    }
    return or_nothing(joined, sound);
}
