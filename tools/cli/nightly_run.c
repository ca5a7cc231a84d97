#include "tools/cli/nightly_run.h"

#include <stdio.h>
#include <sys/random.h>
#include <time.h>

#include "conformance/request/request_check.h"
#include "conformance/results/results_json.h"
#include "tools/cli/completeness.h"
#include "tools/cli/unused_options.h"
#include "tools/options/command_line.h"
#include "tools/supervisor/interruption.h"

static u64 fresh_seed(void) {
    u64 seed = (u64)time(NULL);
    return getrandom(&seed, sizeof seed, 0) < 0 ? seed
                                                : seed >> 11; // which JSON's readers keep whole
}

bool nightly_run_open(NightlyRun *run, const char *program, const NightlyConfig *config,
                      Error *error) {
    if (!make_scratch(run->scratch, error))
        return false;
    PRINT_TO(run->replay, "%s/replay.json", run->scratch);
    char seed[40];
    PRINT_TO(seed, "--fresh-seed=%llu", (unsigned long long)fresh_seed());
    const char *const start[] = {program, "run", "--keep-going", "--replay", run->replay, seed};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        text_list_add(&run->words, start[i]);
    for (size_t i = 0; i < config->run.count; i++)
        text_list_add(&run->words, config->run.texts[i]);
    if (configured(config, "fresh", NULL) == NULL)
        text_list_add(&run->words, "--fresh=same");
    if (run->words.failed)
        return fail_for_memory(error);
    Text notes = {0};
    bool ok = results_write(&(Results){0}, run->replay, error) &&
              parse_options(&run->options, run->words.texts, error) &&
              (run->options.word_count > 0 || run->options.suite != NULL ||
               fail(error, ERROR_USAGE, "it names no functions")) &&
              complete_request(&run->options, error) &&
              check_request(&run->options.request, &notes, error);
    fputs(text_string(&notes), stderr);
    text_free(&notes);
    return ok;
}

void nightly_run_close(NightlyRun *run) {
    options_free(&run->options);
    text_list_free(&run->words);
    if (run->scratch[0] != '\0')
        remove_scratch(run->scratch);
}

bool nightly_run_measure(NightlyRun *run, const Results *found, Review *review, bool *complete,
                         Results *results, Error *error) {
    if (!results_write(found, run->replay, error))
        return false;
    Gathered gathered;
    bool finished = supervise(&run->options, NULL, NULL, &gathered, error);
    bool has_results = gathered_finish(&gathered, &run->options, finished ? NULL : error);
    TextList gaps = {0};
    *complete &= finished && ran_everything(&run->options, &gathered, &gaps);
    if (!finished)
        review_note(review, "the run was cut short: %s", error->message);
    for (size_t i = 0; i < gaps.count; i++)
        review_note(review, "%s", gaps.texts[i]);
    text_list_free(&gaps);
    *results = gathered.results;
    if (has_results && (finished || !was_interrupted()))
        note_unused_options(&run->options, results, true);
    return has_results;
}
