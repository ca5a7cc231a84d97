#include "conformance/results/comparisons.h"

#include "conformance/results/examples.h"
#include "support/json.h"

static const char *const OUTCOMES[OUTCOME_COUNT] = {"first", "second", "neither"};

static json_t *both(const json_t *first, const json_t *second, const char *key) {
    return json_pack("[O, O]", json_object_get(first, key), json_object_get(second, key));
}

static json_t *difference_json(Oracle *oracle, const Difference *difference, const char *nearer) {
    Example rival = difference->example;
    rival.got = difference->rival_got;
    json_t *first = example_json(oracle, &difference->example, false);
    json_t *second = example_json(oracle, &rival, false);
    json_t *json =
        json_pack("{s:O, s:O*, s:o, s:O, s:o, s:s, s:o}", "args", json_object_get(first, "args"),
                  "exact_args", json_object_get(first, "exact_args"), "got",
                  both(first, second, "got"), "correct", json_object_get(first, "correct"), "ulp",
                  both(first, second, "ulp"), "nearer", nearer, "index", json_count(rival.index));
    json_decref(first);
    json_decref(second);
    return json;
}

static json_t *comparison_json(Oracle *oracle, const Pair *pair, u64 inputs, const json_t *first,
                               const json_t *second) {
    static const char *const SHARED[] = {"function", "variant", "platform", "rounding"};
    json_t *json = json_object();
    for (size_t i = 0; i < COUNT_OF(SHARED); i++)
        json_object_set(json, SHARED[i], json_object_get(first, SHARED[i]));
    json_object_set_new(json, "inputs", json_count(inputs));
    json_t *nearer = json_object();
    json_t *examples = json_array();
    u64 differ = 0;
    for (int i = 0; i < OUTCOME_COUNT; i++) {
        differ += pair->counts[i];
        json_object_set_new(nearer, OUTCOMES[i], json_count(pair->counts[i]));
        if (pair->first[i].found)
            json_array_append_new(examples, difference_json(oracle, &pair->first[i], OUTCOMES[i]));
    }
    json_object_update_new(
        json, json_pack("{s:o, s:o, s:o, s:o, s:o}", "providers", both(first, second, "provider"),
                        "fidelity", both(first, second, "fidelity"), "differ", json_count(differ),
                        "nearer", nearer, "examples", examples));
    return json;
}

void list_comparisons(const Job *job, const SweepOutcome *outcome, const json_t *rows,
                      json_t *comparisons) {
    Oracle oracle;
    oracle_init(&oracle, job->function, &job->task);
    for (u32 first = 0; first < (u32)compared_count(job); first++)
        for (u32 second = first + 1; second < (u32)compared_count(job); second++)
            json_array_append_new(
                comparisons, comparison_json(&oracle, &outcome->pairs[pair_index(first, second)],
                                             outcome->results->inputs, json_array_get(rows, first),
                                             json_array_get(rows, second)));
    oracle_clear(&oracle);
}
