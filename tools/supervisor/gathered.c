#include "tools/supervisor/gathered.h"

#include "conformance/results/row_key.h"
#include "support/json.h"
#include "tools/options/command_line.h"

void gathered_free(Gathered *gathered) {
    json_decref(gathered->environment);
    json_decref(gathered->slots);
    json_decref(gathered->rows);
    json_decref(gathered->comparisons);
    json_decref(gathered->identity);
    *gathered = (Gathered){0};
}

// With all that `merge` needs to end as one run would have.
static json_t *shard_json(const Options *options, const Gathered *gathered) {
    const Request *request = &options->request;
    json_t *named = json_array();
    for (int i = 0; i < options->literal_count; i++)
        json_array_append_new(named, json_any_text(options->literal_functions[i]));
    return json_pack("{s:o, s:o, s:O, s:O, s:o}", "index", json_count((Count)request->shard + 1),
                     "count", json_count(request->shard_count), "identity", gathered->identity,
                     "entrants", gathered->slots, "named", named);
}

json_t *gathered_document(const Options *options, const Gathered *gathered, const Error *stop) {
    if (gathered->environment == NULL)
        return NULL;
    if (options->command != COMMAND_MERGE)
        json_object_set_new(gathered->environment, "rule_options", rule_words(options));
    return json_pack("{s:s, s:i, s:o*, s:o*, s:O, s:O, s:O*}", "format",
                     options->command == COMMAND_EVAL ? EVALUATION_FORMAT : RESULTS_FORMAT,
                     "version", RESULTS_VERSION, "cut_short",
                     stop != NULL ? json_any_text(stop->message) : NULL, "shard",
                     options->request.shard_count > 0 ? shard_json(options, gathered) : NULL,
                     "environment", gathered->environment, "results", gathered->rows, "comparisons",
                     json_array_size(gathered->comparisons) > 0 ? gathered->comparisons : NULL);
}
