#include "tools/cli/night_text.h"

#include <stdio.h>
#include <stdlib.h>

#include "tools/cli/run_summary.h"
#include "tools/cli/speed_text.h"
#include "tools/reproduce/subject.h"
#include "tools/results/facts.h"
#include "tools/results/replay.h"
#include "tools/results/row_index.h"
#include "tools/results/row_status.h"

// How many are printed: regressions; of each other kind of change, of fact and of note; names in
// one line; and lines of failures.
enum { MOST_REGRESSIONS = 6, MOST_OF_A_KIND = 3, MOST_NAMES = 8, FAILURE_LINES = 24 };

static const char *form_for(size_t count, const char *one, const char *more) {
    return count == 1 ? one : more;
}

static size_t count_regressed(const Review *review) {
    const Diff *diffs[] = {&review->changes, &review->baseline_changes};
    TextList keys = {0};
    for (size_t i = 0; i < COUNT_OF(diffs); i++)
        FOR_EACH (change, diffs[i]->changes)
            if (change->regression)
                include_row(&keys, &change->subject);
    size_t count = keys.count;
    text_list_free(&keys);
    return count;
}

// "Of 408 results, 2 fail, 31 are known failures and 375 pass."
static void write_statuses(Text *line, const Rows *rows) {
    static const struct {
        RowStatus status;
        const char *one, *more;
    } WORDS[] = {{ROW_FAIL, "fails", "fail"},
                 {ROW_ERROR, "could not run", "could not run"},
                 {ROW_PARTIAL, "ran only in part", "ran only in part"},
                 {ROW_PASS, "passes", "pass"},
                 {ROW_KNOWN, "is a known failure", "are known failures"},
                 {ROW_UNRATED, "had no bound to be judged by", "had no bound to be judged by"}};
    size_t counts[ROW_COUNT] = {0};
    FOR_EACH (row, *rows)
        counts[row_status(row)]++;
    size_t all = rows->count - counts[ROW_SKIPPED];
    size_t left = all;
    text_print(line, all > 0 ? "Of %zu %s" : "There are %zu %s", all,
               form_for(all, "result", "results"));
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        size_t count = counts[WORDS[i].status];
        if (count > 0)
            text_print(line, "%s%zu %s", count == left && left < all ? " and " : ", ", count,
                       form_for(count, WORDS[i].one, WORDS[i].more));
        left -= count;
    }
    text_print(line, ".");
}

static void print_headline(const Night *night, size_t regressed) {
    const Review *review = night->review;
    Text line = {0};
    if (regressed > 0)
        text_print(&line, "Something got worse: %zu %s", regressed,
                   form_for(regressed, "regression", "regressions"));
    else
        text_print(&line, "%s",
                   !diff_was_made(&review->changes) ? "This is the first run"
                   : night->complete                ? "Nothing got worse"
                                                    : "No regression was seen");
    text_print(&line, "%s%s. ", has_unknown_failure(review) ? "; some results fail" : "",
               night->complete ? "" : "; not everything could be run or checked");
    write_statuses(&line, &review->results->rows);
    print_line("", &line);
}

static void print_left_out(size_t count, const char *what) {
    if (count > 0)
        printf("  and %zu more %s, which the site lists\n", count, what);
}

// Whether two changes are of one kind and one provider, and have one cause.
static bool is_alike(const Change *change, const Change *other) {
    return change->kind == other->kind && change->regression == other->regression &&
           same_text(provider_label(&change->subject).text, provider_label(&other->subject).text) &&
           (change->cause != NULL ? change->cause == other->cause
                                  : same_text(change->why, other->why));
}

// Adds the rows of the change and of the later ones that are like it to `told`, and gives how many
// they are. *likewise gets the names of those others.
static size_t take_alike(const Diff *diff, const Change *change, TextList *told, Text *likewise) {
    size_t count = 0;
    for (const Change *other = change; other < diff->changes.items + diff->changes.count; other++) {
        if (!is_alike(change, other) || is_quiet_find(other) ||
            place_of_row(told, &other->subject) != NOT_LISTED)
            continue;
        include_row(told, &other->subject);
        if (count > 0 && count <= MOST_NAMES)
            text_print(likewise, "%s%s", count == 1 ? "likewise " : ", ",
                       test_label(&other->subject).text);
        count++;
    }
    if (count > MOST_NAMES + 1)
        text_print(likewise, " and %zu more", count - MOST_NAMES - 1);
    return count;
}

// Prints the changes of the rows that are not yet in `told`, and adds those rows to it. A
// regression or a find is printed with its failure, so its row is also added to `failures`.
static void print_entries(const Diff *diff, bool only_regressions, TextList *told,
                          TextList *failures) {
    size_t shown[CHANGE_KIND_COUNT + 1] = {0}; // the last is of the regressions
    size_t left_out[2] = {0};                  // and so is the last of these
    FOR_EACH (change, diff->changes) {
        if (!change->regression) {
            print_left_out(left_out[1], "regressed");
            left_out[1] = 0;
        }
        if ((only_regressions && !change->regression) || is_quiet_find(change) ||
            place_of_row(told, &change->subject) != NOT_LISTED)
            continue;
        Text likewise = {0};
        size_t count = take_alike(diff, change, told, &likewise);
        bool is_grave = change->regression || change->kind == CHANGE_FOUND;
        if (is_grave ? shown[CHANGE_KIND_COUNT]++ < MOST_REGRESSIONS
                     : shown[change->kind]++ < MOST_OF_A_KIND) {
            print_change(change, is_grave);
            if (count > 1)
                print_line("    ", &likewise);
        } else {
            left_out[change->regression] += count;
        }
        text_free(&likewise);
    }
    print_left_out(left_out[1], "regressed");
    print_left_out(left_out[0], "changed");
    FOR_EACH (change, diff->changes)
        if (change->regression || (change->kind == CHANGE_FOUND && !only_regressions))
            include_row(failures, &change->subject);
}

static void print_facts(const Diff *diff) {
    for (size_t i = 0; i < diff->environment.count && i < MOST_OF_A_KIND; i++)
        print_fact_change(&diff->environment.items[i]);
    if (diff->environment.count > MOST_OF_A_KIND)
        print_left_out(diff->environment.count - MOST_OF_A_KIND, "in the environment");
}

static void print_counts(const Diff *diff, const char *since) {
    Text line = {0};
    size_t quiet = 0;
    write_change_counts(&line, diff, since);
    FOR_EACH (change, diff->changes)
        quiet += is_quiet_find(change);
    if (quiet > 0)
        text_print(&line, ". New inputs found more in %zu %s", quiet,
                   form_for(quiet, "result, which still passes or is a known failure",
                            "results, which still pass or are known failures"));
    write_speed_since(&line, &diff->speeds);
    print_line("", &line);
}

// The failures that no change has reported yet. As in a run, one is printed in full, and several
// as defects.
static void print_failures(const Night *night, const TextList *told) {
    const Results *results = night->review->results;
    Arena arena = {0};
    Rows rows = {0};
    FOR_EACH (row, results->rows)
        if (row_status(row) == ROW_FAIL && place_of_row(told, row) == NOT_LISTED)
            LIST_ADD(&arena, rows, *row);
    Defects defects = triage(&arena, &rows);
    if (rows.count == 1 && defects.count == 1) {
        print_row_failure(night->review, rows.items);
    } else if (rows.count > 0) {
        printf("%zu %s%s, the most harmful first:\n", rows.count, told->count > 0 ? "more " : "",
               form_for(rows.count, "result fails", "results fail"));
        print_defects(&defects, &results->environment, "ulpscope", FAILURE_LINES);
    }
    arena_free(&arena);
}

static bool is_among(Texts texts, const char *text) {
    FOR_EACH (each, texts)
        if (same_text(*each, text))
            return true;
    return false;
}

// What could not run, and the problems. Lines that match nothing are only counted, further on.
static void print_problems(const Review *review) {
    Text line = {0};
    size_t unexcused = 0;
    print_errors(&review->results->rows);
    for (size_t i = 0; i < review->problems.count; i++) {
        const char *problem = review->problems.texts[i];
        if (is_among(review->known_notes.unused, problem) ||
            (is_among(review->known_notes.unexcused, problem) && unexcused++ >= MOST_OF_A_KIND))
            continue;
        text_print(&line, "note: %s", problem);
        print_line("", &line);
    }
    if (unexcused > MOST_OF_A_KIND)
        print_left_out(unexcused - MOST_OF_A_KIND, "that their lines do not excuse");
}

static void print_reproduce_hint(const Review *review) {
    Arena arena = {0};
    Text line = {0};
    Path whole; // the name is relative to the config's folder, and not to the user's
    Defects defects = triage(&arena, &review->results->rows);
    FOR_EACH (defect, defects)
        if (defect->example != NULL && line.size == 0 && realpath(review->name, whole) != NULL)
            write_reproduce_command(&line, "ulpscope", whole, &review->results->environment,
                                    defect->row);
    if (line.size > 0)
        print_line("For a bug report: ", &line);
    arena_free(&arena);
}

static void print_news(const Night *night) {
    const Review *review = night->review;
    TextList told = {0};
    TextList failures = {0};
    print_entries(&review->changes, false, &told, &failures);
    print_facts(&review->changes);
    if (diff_regressed(&review->baseline_changes)) {
        print_counts(&review->baseline_changes, "the baseline, ");
        text_list_free(&told); // a row that got better tonight may still be worse than it was then
        FOR_EACH (change, review->changes.changes)
            if (change->regression)
                include_row(&told, &change->subject);
        size_t before = told.count;
        print_entries(&review->baseline_changes, true, &told, &failures);
        if (told.count > before)
            print_facts(&review->baseline_changes);
    }
    print_failures(night, &failures);
    print_problems(review);
    print_reproduce_hint(review);
    text_list_free(&told);
    text_list_free(&failures);
}

// The command that makes the next night green, if all of tonight is as it should be.
static void print_remedy(const Night *night, bool regressed) {
    const Options *options = night->options;
    const char *config = options->words[0];
    const char *named = night->known_path != NULL ? night->known_path : "known-failures.txt";
    bool writes = has_unknown_failure(night->review) && options->write_known_path == NULL;
    Text line = {0};
    if (!regressed && !writes)
        return;
    text_print(&line, "If that is as expected: ulpscope nightly ");
    write_shell_word(&line, config);
    text_print(&line, " --accept%s", writes ? " --write-known-failures " : "");
    if (writes)
        write_shell_word(&line, options->known_path != NULL
                                    ? options->known_path
                                    : USERS_PATH(night->config_folder, named));
    print_line("", &line);
}

static void write_providers(Text *line, const Results *results) {
    bool is_imitated = false;
    FOR_EACH (row, results->rows)
        is_imitated |= was_measured(row) && *fidelity_mark(row) != '\0';
    FOR_EACH (provider, results->environment.providers) {
        Row row = row_of_provider(provider);
        const char *version = named_text(provider, "version");
        text_print(line, "%s%s%s%s",
                   provider == results->environment.providers.items ? ", of " : ", ",
                   provider_label(&row).text, *version != '\0' ? " " : "", version);
    }
    text_print(line, "%s.", is_imitated ? " (AMD's code imitated, not on AMD hardware)" : "");
}

// Lines of the known failures that could go. They are no news, so they take no line of their own.
static void write_stale_lines(Text *line, const Review *review) {
    size_t passing = 0;
    size_t unused = review->known_notes.unused.count;
    FOR_EACH (row, review->results->rows)
        if (!row_fails(row) && row->known_failure != NULL && passing++ == 0)
            text_print(line, " %s of %s now passes", test_label(row).text,
                       provider_label(row).text);
    if (passing > 1)
        text_print(line, ", like %zu more", passing - 1);
    if (passing > 0)
        text_print(line, ": take %s off the known failures.", form_for(passing, "it", "them"));
    if (unused > 0)
        text_print(line, " And %s", review->known_notes.unused.items[0]);
    if (unused > 1)
        text_print(line, ", like %zu more", unused - 1);
    text_print(line, "%s", unused > 0 ? "." : "");
}

static void print_extent(const Review *review) {
    Count inputs = 0;
    Count fresh = 0;
    size_t skipped = 0;
    FOR_EACH (row, review->results->rows) {
        const Tally *tally = row_tally(row, "fresh");
        inputs += row->measures.inputs;
        fresh += tally != NULL ? tally->measures.inputs : 0;
        skipped += row_status(row) == ROW_SKIPPED;
    }
    Text line = {0};
    text_print(&line, "Judged %s outputs", count_text(inputs).text);
    if (fresh > 0)
        text_print(&line, ", %s at new inputs", count_text(fresh).text);
    write_providers(&line, review->results);
    if (skipped > 0)
        text_print(&line, " Skipped %zu %s that a provider lacks.", skipped,
                   form_for(skipped, "test", "tests"));
    write_stale_lines(&line, review);
    print_line("", &line);
}

Status print_night(const Night *night) {
    const Review *review = night->review;
    size_t regressions = count_regressed(review);
    bool regressed = diff_regressed(&review->changes) || diff_regressed(&review->baseline_changes);
    print_headline(night, regressions);
    if (diff_was_made(&review->changes))
        print_counts(&review->changes, "the last run, ");
    else
        printf("There is no earlier run to compare with.\n");
    if (!night->options->summary) {
        print_news(night);
        print_remedy(night, regressed);
    }
    print_extent(review);
    printf("Results: %s\nSite: %s/index.html\n", USERS_PATH(night->config_folder, review->name),
           USERS_PATH(night->config_folder, night->site));
    return !night->complete                           ? STATUS_NOT_RUN
           : regressed || has_unknown_failure(review) ? STATUS_VIOLATION
                                                      : STATUS_PASSED;
}
