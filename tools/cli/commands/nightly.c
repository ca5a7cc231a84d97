// nightly: run, store, diff and report.
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#include "conformance/request/request_check.h"
#include "conformance/results/results_json.h"
#include "support/new_file.h"
#include "tools/cli/commands.h"
#include "tools/cli/conclusion.h"
#include "tools/cli/night_text.h"
#include "tools/cli/nightly_config.h"
#include "tools/cli/review.h"
#include "tools/history/history_query.h"
#include "tools/history/results_file.h"
#include "tools/history/store.h"
#include "tools/supervisor/interruption.h"

typedef struct {
    NightlyConfig config;
    Path config_folder;           // as in a Night
    KnownFailures known;          // those of the config
    const KnownFailures *excuses; // those, or the command line's
    const char *known_path;       // optional, and relative to the config
    Path written_known;           // that of --write-known-failures, from the root; or empty
    const char *folder;
    Path markdown, csv, junit, stored;
    Path baseline; // empty in a new history
    ReportPaths reports;
    Options run;
    TextList words; // of the run's command, which its options point into
    Path scratch, replay;
    History history;
    Results results;
    Review review;
    bool complete;
} Nightly;

static bool keep_waiting(const char *folder, bool is_first) {
    if (is_first)
        fprintf(stderr, "note: waiting for another nightly to finish with %s\n", folder);
    return !was_interrupted();
}

// Paths in a config are relative to it, unless it is a pipe. `folder` gets the one that is entered.
static bool enter_folder_of(const char *path, Path folder, Error *error) {
    print_to(folder, sizeof(Path), "%.*s", is_file(path) ? (int)(base_name(path) - path) : 0, path);
    return *folder == '\0' || chdir(folder) == 0 ||
           fail(error, ERROR_USAGE, "cannot enter %s: %s", folder, strerror(errno));
}

// --accept names the latest run, so any other change of name was made by hand or by accident.
static void note_if_baseline_moved(const Nightly *nightly) {
    const History *history = &nightly->history;
    const char *recorded = recorded_baseline(history);
    const char *name = base_name(nightly->baseline);
    if (!has_baseline_pointer(nightly->folder))
        fprintf(stderr,
                "note: %s/.baseline is missing, so the baseline is %s, as the runs record. An "
                "--accept since the last run is lost\n",
                nightly->folder, name);
    else if (*recorded != '\0' && !same_text(name, recorded) && is_file(nightly->baseline) &&
             !same_text(name, base_name(history_path(history, history->runs.count - 1))))
        fprintf(stderr, "note: the baseline is %s, but the last night's was %s\n", name, recorded);
}

// A history's first run is its baseline, even if it is damaged. After that only --accept changes
// it.
static void find_baseline(Nightly *nightly) {
    const History *history = &nightly->history;
    const char *first = history_path(history, 0);
    if (configured(&nightly->config, "baseline", NULL) != NULL) {
        PRINT_TO(nightly->baseline, "%s", configured(&nightly->config, "baseline", NULL));
    } else if (named_baseline(history, nightly->folder, nightly->baseline)) {
        note_if_baseline_moved(nightly);
    } else if (history->first_unread[0] != '\0' &&
               (*first == '\0' || strcmp(history->first_unread, first) < 0)) {
        PRINT_TO(nightly->baseline, "%s", history->first_unread);
    } else if (PRINT_TO(nightly->baseline, "%s", first) && *first != '\0') {
        fprintf(stderr, "note: the history names no baseline, so its first run becomes that\n");
    }
}

static u64 fresh_seed(void) {
    u64 seed = (u64)time(NULL);
    return getrandom(&seed, sizeof seed, 0) < 0 ? seed : seed >> 11; // which JSON keeps whole
}

// Refuses a config that is no valid run.
static bool prepare_run(Nightly *nightly, const char *program, Error *error) {
    Options *run = &nightly->run;
    if (!make_scratch(nightly->scratch, error))
        return false;
    PRINT_TO(nightly->replay, "%s/replay.json", nightly->scratch);
    char seed[40];
    PRINT_TO(seed, "--fresh-seed=%llu", (unsigned long long)fresh_seed());
    const char *const start[] = {program, "run", "--keep-going", "--replay", nightly->replay, seed};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        text_list_add(&nightly->words, start[i]);
    for (size_t i = 0; i < nightly->config.run.count; i++)
        text_list_add(&nightly->words, nightly->config.run.texts[i]);
    if (configured(&nightly->config, "fresh", NULL) == NULL)
        text_list_add(&nightly->words, "--fresh=same");
    if (nightly->words.failed)
        return fail_for_memory(error);
    Text notes = {0};
    bool ok = results_write(&(Results){0}, nightly->replay, error) &&
              parse_options(run, nightly->words.texts, error) &&
              (run->word_count > 0 || run->suite != NULL ||
               fail(error, ERROR_USAGE, "it names no functions")) &&
              complete_request(run, error) && check_request(&run->request, &notes, error);
    print_notes(&notes);
    return ok;
}

static const char *written_known(const Nightly *nightly) {
    return nightly->written_known[0] != '\0' ? nightly->written_known : NULL;
}

// A path on the command line is relative to the folder that the config's is about to replace.
static bool resolve_written_known(Nightly *nightly, const char *path, Error *error) {
    Path here = "";
    if (path == NULL)
        return true;
    if (same_text(path, "-"))
        return fail(error, ERROR_USAGE, "nightly's --write-known-failures needs a file");
    return ((*path == '/' || getcwd(here, sizeof here) != NULL) &&
            PRINT_TO(nightly->written_known, "%s%s%s", here, *path == '/' ? "" : "/", path)) ||
           fail(error, ERROR_USAGE, "cannot find the whole path of %s", path);
}

static bool check_own_files(const Nightly *nightly, const char *config, Error *error) {
    Options files = nightly->run;
    files.reports = nightly->reports;
    files.known_path = nightly->known_path;
    files.write_known_path = written_known(nightly);
    files.output = configured(&nightly->config, "baseline", NULL);          // which --accept writes
    files.baseline = is_file(base_name(config)) ? base_name(config) : NULL; // one more input
    return check_nothing_is_overwritten(&files, error);
}

static bool configure(Nightly *nightly, const Options *options, Error *error) {
    const char *path = options->words[0];
    if (options->word_count != 1)
        return fail(error, ERROR_USAGE, "nightly takes one config file");
    if (!resolve_written_known(nightly, options->write_known_path, error) ||
        !read_nightly_config(path, &nightly->config, error) ||
        !enter_folder_of(path, nightly->config_folder, error))
        return false;
    if (options->request.requires_bound)
        text_list_add(&nightly->config.run, "--require-bound");
    if (options->speed)
        text_list_add(&nightly->config.run, "--speed");
    if (!prepare_run(nightly, options->argv[0], error))
        return fail(error, error->kind, "%s: %s", path, error->message);
    if (options->known_path == NULL)
        nightly->known_path = configured(&nightly->config, "known-failures", NULL);
    if (!open_known_failures(nightly->known_path, written_known(nightly), &nightly->known, error))
        return fail(error, error->kind, "%s: %s", path, error->message);
    nightly->excuses = options->known_path != NULL ? &options->known : &nightly->known;
    const char *site = configured(&nightly->config, "site", "site");
    PRINT_TO(nightly->markdown, "%s/summary.md", site);
    PRINT_TO(nightly->csv, "%s/results.csv", site);
    PRINT_TO(nightly->junit, "%s/junit.xml", site);
    nightly->reports = (ReportPaths){site, nightly->markdown, nightly->csv, nightly->junit,
                                     configured(&nightly->config, "title", NULL)};
    nightly->folder = configured(&nightly->config, "history", "history");
    nightly->history.keeps_summaries = true;
    if (!store_open(nightly->folder, keep_waiting, error) ||
        !history_add(&nightly->history, nightly->folder, error))
        return false;
    history_sort(&nightly->history);
    find_baseline(nightly);
    return make_folders(site, error) && check_own_files(nightly, path, error);
}

// The results must not be lost with a full disk.
static void store(Nightly *nightly, Results *results) {
    Error error;
    Error ignored;
    Path scratch;
    bool own_baseline = configured(&nightly->config, "baseline", NULL) != NULL;
    size_t count = nightly->history.runs.count;
    history_order_last(&nightly->history, results);
    if (!own_baseline && ends_with(nightly->baseline, ".json"))
        results->baseline = arena_text(&results->arena, base_name(nightly->baseline));
    if (count > 0)
        results->previous = base_name(history_path(&nightly->history, count - 1));
    if (store_add(nightly->folder, results, nightly->stored, &error)) {
        if (nightly->baseline[0] == '\0')
            PRINT_TO(nightly->baseline, "%s", nightly->stored);
        if (!own_baseline && is_file(nightly->baseline) && ends_with(nightly->baseline, ".json"))
            name_baseline(nightly->folder, nightly->baseline,
                          &ignored); // the next run would find it without
        return;
    }
    nightly->complete = false;
    bool saved =
        make_scratch(scratch, &ignored) && PRINT_TO(nightly->stored, "%s/results.json", scratch);
    if (saved && !(saved = results_write(results, nightly->stored, &ignored)))
        remove_scratch(scratch);
    add_problem(&nightly->review.problems, "this run is not in the history: %s%s%s", error.message,
                saved ? ". Its results are in " : "", saved ? nightly->stored : "");
}

static bool set_baseline(const Nightly *nightly, const char *run, Error *error) {
    const char *own = configured(&nightly->config, "baseline", NULL);
    if (own == NULL)
        return name_baseline(nightly->folder, run, error);
    for (size_t i = 0; i < nightly->history.runs.count; i++)
        if (is_same_file(own, history_path(&nightly->history, i)))
            return fail(error, ERROR_USAGE,
                        "the baseline %s is a run of the history, which is never changed: name "
                        "another in the config",
                        own);
    Text copy = {0};
    bool done = read_file(run, 1 << 30, &copy, error) && write_durable_file(own, &copy, error);
    text_free(&copy);
    return done;
}

// A part of a night is no run of the history: all that it lacks would be a regression, and it could
// become the baseline.
static bool give_up(Nightly *nightly, bool has_results, Error *error) {
    Results *results = &nightly->results;
    results->cut_short = "interrupted, so the results are partial";
    Path path;
    Error ignored;
    PRINT_TO(path, "%s/.interrupted.json", nightly->folder);
    bool kept = has_results && results_write(results, path, &ignored);
    review_start(&nightly->review, results, path, nightly->excuses);
    text_list_free(&nightly->review.problems);
    print_row_statuses(&nightly->review, true, true);
    return fail(error, ERROR_FAILED, "interrupted. The history and the site are as they were%s%s",
                kept ? ", and the partial results are in " : "",
                kept ? USERS_PATH(nightly->config_folder, path) : "");
}

// The workers read the inputs that earlier nights found from a file, which was empty when the
// config was checked. The supervisor reads it again, since it counts the inputs of a divided run.
static bool prepare_replay(Nightly *nightly, Error *error) {
    Results found = query_found_inputs(&nightly->history, nightly->history.runs.count);
    bool written =
        found.arena.failed ? fail_for_memory(error) : results_write(&found, nightly->replay, error);
    results_free(&found);
    results_free(&nightly->run.replayed);
    return written && read_results(nightly->replay, READ_WHOLE, &nightly->run.replayed, error);
}

// False if there are no results at all.
static bool measure_night(Nightly *nightly, Error *error) {
    bool ready = prepare_replay(nightly, error);
    Gathered gathered = {0};
    bool finished = ready && supervise(&nightly->run, NULL, NULL, &gathered, error);
    bool has_results = gathered_finish(&gathered, &nightly->run, finished ? NULL : error);
    nightly->complete &=
        finished && ran_everything(&nightly->run, &gathered, &nightly->review.problems);
    if (!finished)
        add_problem(&nightly->review.problems, "the run was cut short: %s", error->message);
    Results *results = &nightly->results;
    *results = gathered.results;
    if (has_results && (finished || !was_interrupted()))
        note_unused_options(&nightly->run, results, true);
    if (was_interrupted() && (!has_results || results->cut_short != NULL))
        return give_up(nightly, has_results, error);
    if (has_results)
        store(nightly, results);
    return has_results;
}

static bool review_night(Nightly *nightly, bool accepts, Error *error) {
    History *history = &nightly->history;
    Review *review = &nightly->review;
    size_t end = history->runs.count;
    Results *results = &nightly->results;
    if (accepts && !history_read_last(history, &end, results))
        return fail(error, ERROR_USAGE, "there is no run in %s to accept",
                    USERS_PATH(nightly->config_folder, nightly->folder));
    if (!accepts && !measure_night(nightly, error))
        return false;
    review_start(review, results, accepts ? history_path(history, end) : nightly->stored,
                 nightly->excuses);
    const char *previous_path = review_last_run(review, history, end);
    if (accepts && !set_baseline(nightly, review->name, error))
        return false;
    if (!accepts && nightly->baseline[0] != '\0')
        nightly->complete &=
            review_baseline(review, history, end, nightly->baseline, previous_path);
    return review_trends(review, history, end, error);
}

static Status conclude_night(const Nightly *nightly, const Options *options) {
    const Review *review = &nightly->review;
    Night night = {review,
                   options,
                   nightly->config_folder,
                   nightly->reports.html,
                   nightly->known_path,
                   nightly->complete && !nightly->history.has_newer};
    Status status = STATUS_PASSED;
    if (options->accept) {
        printf("The baseline is now %s\n", USERS_PATH(nightly->config_folder, review->name));
        print_row_statuses(review, false, true);
    } else {
        status = print_night(&night);
    }
    status = write_reports(review, &nightly->reports, status);
    status = record_known_failures(written_known(nightly), review->results, status);
    if (written_known(nightly) != NULL && options->known_path == NULL &&
        !is_same_destination(written_known(nightly), nightly->known_path))
        fprintf(stderr, "note: %s does not name that file. To use it, set known-failures = %s\n",
                options->words[0], written_known(nightly));
    return status;
}

Status command_nightly(Options *options) {
    static Nightly nightly = {.complete = true};
    Error error;
    catch_interruptions();
    Status status =
        configure(&nightly, options, &error) && review_night(&nightly, options->accept, &error)
            ? conclude_night(&nightly, options)
            : complain(&error);
    review_free(&nightly.review);
    history_free(&nightly.history);
    options_free(&nightly.run);
    text_list_free(&nightly.words);
    if (nightly.scratch[0] != '\0')
        remove_scratch(nightly.scratch);
    results_free(&nightly.results);
    arena_free(&nightly.known.arena);
    nightly_config_free(&nightly.config);
    return status;
}
