#include "tools/cli/nightly_run.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>

#include "conformance/request/request_check.h"
#include "conformance/results/row_key.h"
#include "support/json.h"
#include "tools/cli/completeness.h"
#include "tools/options/command_line.h"

static u64 fresh_seed(void) {
    u64 seed = (u64)time(NULL);
    return getrandom(&seed, sizeof seed, 0) < 0 ? seed
                                                : seed >> 11; // which JSON's readers keep whole
}

// Takes over the rows.
static bool write_replayed(const char *path, json_t *rows, Error *error) {
    json_t *document = json_pack("{s:s, s:i, s:o}", "format", RESULTS_FORMAT, "version",
                                 RESULTS_VERSION, "results", rows);
    bool written = json_write_file(document, path, error);
    json_decref(document);
    return written;
}

bool nightly_run_open(NightlyRun *run, const char *program, const json_t *config, Error *error) {
    if (!make_scratch(run->scratch, error))
        return false;
    PRINT_TO(run->replay, "%s/replay.json", run->scratch);
    run->words = json_pack("[o, s, s, s, o, o]", json_string_nocheck(program), "run",
                           "--keep-going", "--replay", json_string_nocheck(run->replay),
                           json_sprintf("--fresh-seed=%llu", (unsigned long long)fresh_seed()));
    json_array_extend(run->words, json_object_get(config, "run"));
    if (json_object_get(config, "fresh") == NULL)
        json_array_append_new(run->words, json_string("--fresh=same"));
    run->argv = (char **)calloc(json_array_size(run->words) + 1, sizeof *run->argv);
    if (run->argv == NULL)
        return fail_for_memory(error);
    for (size_t i = 0; i < json_array_size(run->words); i++)
        run->argv[i] = (char *)json_string_value(json_array_get(run->words, i));
    Text notes = {0};
    bool sound = write_replayed(run->replay, json_array(), error) &&
                 parse_options(&run->options, run->argv, error) &&
                 (run->options.word_count > 0 || run->options.suite != NULL ||
                  fail(error, ERROR_USAGE, "it names no functions")) &&
                 complete_request(&run->options, error) &&
                 check_request(&run->options.request, &notes, error);
    fputs(text_string(&notes), stderr);
    text_free(&notes);
    return sound;
}

void nightly_run_close(NightlyRun *run) {
    options_free(&run->options);
    json_decref(run->words);
    free((void *)run->argv);
    if (run->scratch[0] != '\0')
        remove_scratch(run->scratch);
}

json_t *nightly_run_measure(NightlyRun *run, json_t *found, Review *review, bool *complete,
                            Error *error) {
    if (!write_replayed(run->replay, found, error))
        return NULL;
    Gathered gathered;
    bool finished = supervise(&run->options, NULL, NULL, &gathered, error);
    json_t *results = gathered_document(&run->options, &gathered, finished ? NULL : error);
    json_t *gaps = json_array();
    *complete &= finished && ran_everything(&run->options, &gathered, gaps);
    if (!finished)
        review_note(review, "the run was cut short: %s", error->message);
    for (size_t i = 0; i < json_array_size(gaps); i++)
        review_note(review, "%s", json_string_value(json_array_get(gaps, i)));
    json_decref(gaps);
    gathered_free(&gathered);
    return results;
}
