#include "conformance/results/join.h"
#include "support/json.h"

static json_t *without_level(const json_t *example) {
    json_t *copy = json_copy((json_t *)example);
    json_object_del(copy, "rank");
    json_object_del(copy, "stretch");
    return copy;
}

// Of a row, a tally or an end of a spread.
static json_t *finish_measures(const json_t *measures, const char *clean_verdict) {
    json_t *copy = json_copy((json_t *)measures);
    json_set_text(copy, "verdict",
                  json_count_at(measures, "violations") > 0 ? "fail" : clean_verdict);
    json_object_set_new(copy, "worst", without_level(json_object_get(measures, "worst")));
    const json_t *peaks = json_object_get(measures, "peaks");
    if (peaks != NULL)
        json_object_set_new(copy, "peaks", json_array());
    for (size_t i = 0; i < json_array_size(peaks); i++)
        json_array_append_new(json_object_get(copy, "peaks"),
                              without_level(json_array_get(peaks, i)));
    return copy;
}

static void finish_each(json_t *row, const char *key, const char *clean_verdict) {
    json_t *finished = json_object();
    const char *name = NULL;
    const json_t *measures = NULL;
    json_object_foreach(json_object_get(row, key), name, measures) {
        json_object_set_new(finished, name, finish_measures(measures, clean_verdict));
    }
    if (json_object_size(finished) > 0)
        json_object_set(row, key, finished);
    json_decref(finished);
}

static bool check_has_all_inputs(const json_t *row, Error *error) {
    const json_t *generators = json_object_get(row, "generators");
    Count planned = 0;
    for (size_t i = 0; i < json_array_size(generators); i++)
        planned += json_wide_count_at(json_array_get(generators, i), "inputs");
    Count count = json_wide_count_at(row, "inputs");
    return (count == planned && json_array_size(generators) > 0) ||
           fail(error, ERROR_USAGE, "the pieces of %s of %s add up to %s inputs, not %s",
                json_text(row, "function"), json_text(row, "provider"), count_digits(count).text,
                count_digits(planned).text);
}

static bool check_verdict(const json_t *row, Error *error) {
    bool fails = json_count_at(row, "violations") > 0;
    return (fails == same_text(json_text(row, "verdict"), "fail") &&
            fails == (json_object_get(row, "first_violation") != NULL)) ||
           fail(error, ERROR_USAGE,
                "a piece of %s of %s is damaged: its verdict and its violations disagree",
                json_text(row, "function"), json_text(row, "provider"));
}

// For a row with a piece of the first release. A bound that is one figure holds for all inputs.
static void restore_rated(json_t *row) {
    const json_t *bound = json_object_get(row, "bound");
    if (json_object_get(row, "rated") == NULL &&
        (json_object_get(bound, "ulp") != NULL || json_object_get(bound, "steps") != NULL))
        json_object_set(row, "rated", json_object_get(row, "inputs"));
}

json_t *finish_row(const json_t *row, bool complete, Error *error) {
    const char *clean_verdict =
        !complete                                                              ? "partial"
        : json_is_true(json_object_get(json_object_get(row, "part"), "rated")) ? "pass"
                                                                               : "unrated";
    bool measured = row_is_measured(row);
    if (measured && complete && !(check_has_all_inputs(row, error) && check_verdict(row, error)))
        return NULL;
    json_t *finished = measured ? finish_measures(row, clean_verdict) : json_copy((json_t *)row);
    json_object_del(finished, "part");
    if (measured)
        restore_rated(finished);
    json_object_set_new(finished, "complete", json_boolean(measured && complete));
    finish_each(finished, "tallies", clean_verdict);
    finish_each(finished, "spread", clean_verdict);
    return finished;
}
