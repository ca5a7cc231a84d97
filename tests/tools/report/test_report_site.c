// The site's folder and plots, and the sizes of reports.
#include <string.h>

#include "tests/harness/harness.h"
#include "tests/harness/program.h"
#include "tests/harness/reports.h"

TEST(only_its_own_old_pages_are_removed) {
    json_t *night = sample_night();
    write_all_forms(night, NULL, "kept");
    write_scratch("kept/fn-copy.html", scratch_text("kept/fn-pow.html"));
    write_scratch("kept/fn-mine.html", "mine");
    write_scratch("kept/notes.txt", "mine");
    json_array_remove(night_rows(night), 2);
    json_array_remove(night_rows(night), 2);
    write_all_forms(night, NULL, "kept");
    ck_assert(!is_file(scratch_file("kept/fn-pow.html")));
    ck_assert(is_file(scratch_file("kept/fn-logf.html")));
    ck_assert(is_file(scratch_file("kept/fn-copy.html")));
    ck_assert_str_eq(scratch_text("kept/fn-mine.html"), "mine");
    ck_assert_str_eq(scratch_text("kept/notes.txt"), "mine");
    json_decref(night);
}

LOOP_TEST(a_file_of_the_user_is_never_overwritten, 2) {
    const char *folder = _i == 0 ? "a" : "b";
    const char *theirs = _i == 0 ? "a/index.html" : "b/fn-pow.html";
    Error error;
    CHECK_OK(make_folders(scratch_file(folder), &error));
    write_scratch(theirs, "mine");
    json_t *night = sample_night();
    Report report = night_report(night);
    ck_assert(!write_html(&report, scratch_file(folder), &error));
    CHECK_CONTAINS(error.message, theirs);
    ck_assert_str_eq(scratch_text(theirs), "mine");
    ck_assert(!is_file(scratch_file(_i == 0 ? "a/fn-logf.html" : "b/fn-logf.html")));
    json_decref(night);
}

TEST(a_place_that_cannot_be_written_is_named) {
    bool (*const writers[])(const Report *, const char *, Error *) = {write_html, write_markdown,
                                                                      write_csv, write_junit};
    write_scratch("plain", "");
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        Error error;
        ck_assert(!writers[i](
            &(Report){.results = &(Results){.environment = {.ulpscope = "", .date = ""}}},
            scratch_file("plain/below"), &error));
        CHECK_CONTAINS(error.message, "plain");
    }
}

TEST(names_that_look_alike_get_pages_of_their_own) {
    static const char *const NAMES[] = {"a/b", "a b", "A-B"};
    json_t *night = sample_night();
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        json_set_text(json_array_get(night_rows(night), i), "function", NAMES[i]);
    write_all_forms(night, NULL, "alike");
    ck_assert(strstr(scratch_text("alike/fn-a-b.html"), ">a/b</h1>") != NULL);
    ck_assert(strstr(scratch_text("alike/fn-a-b.2.html"), ">a b</h1>") != NULL);
    ck_assert(strstr(scratch_text("alike/fn-a-b.3.html"), ">A-B</h1>") != NULL);
    json_decref(night);
}

// The text of the column that has the first `value`.
static const char *column_with(const char *plots, const char *value) {
    const char *values = between(plots, "data-values=\"", value);
    size_t column = occurrences(values, " ");
    const char *name = strstr(plots, "data-names=\"") + strlen("data-names=\"");
    while (column-- > 0)
        name = strchr(name, '|') + 1;
    return between(name, "", "|");
}

TEST(a_page_plots_each_error_at_its_input_and_has_its_tables) {
    json_t *night = sample_night();
    write_all_forms(night, NULL, "plots");
    const char *page = scratch_text("plots/fn-logf.html");
    ck_assert_str_eq(column_with(page, "1.204"), "2^0 to 2^1");
    CHECK_CONTAINS(between(page, "<figure", "</figure>"), "bound: 3 ulp");
    ck_assert(strstr(between(page, "id=\"tallies\"", "</table>"), ">397<") != NULL);
    CHECK_CONTAINS(between(page, "id=\"spread\"", "</table>"), "3.250");
    CHECK_CONTAINS(between(page, "id=\"differences\"", "</table>"), ">197<");
    // Of two columns and six lines, the violation is on the left and second from the top.
    page = scratch_text("plots/fn-pow.html");
    CHECK_CONTAINS(between(page, "<svg class=\"map\"", "</figure>"),
                   "class=\"h6\" d=\"M0 1h1v1h-1z\"");
    json_decref(night);
}

TEST(a_real_run_gives_every_plot) {
    const Outcome *outcome =
        ULPSCOPE("run", "logf", "powf", "--random", "2^12", "--max-ulp", "0.25", "--provider",
                 "system", "--json", "-", "--html", scratch_file("real"));
    CHECK_STATUS(outcome, 1);
    CHECK_CONTAINS(between(scratch_text("real/index.html"), "<h1>", "</h1>"), "2 results fail");
    const char *page = scratch_text("real/fn-logf.html");
    CHECK_CONTAINS(between(page, "<figure", "</figure>"), "violations of system:cpu");
    CHECK_CONTAINS(between(page, "id=\"histogram\"", "</table>"), "0 to 0.5");
    CHECK_CONTAINS(between(page, "id=\"inputs\"", "</ul>"),
                   first_argument(result_row(outcome, 0), "worst"));
    ck_assert(strstr(scratch_text("real/fn-powf.html"), "class=\"cross\" d=\"M") != NULL);
}

TEST(a_damaged_old_file_or_a_spare_known_failure_breaks_no_junit_case) {
    Error error;
    CHECK_OK(make_folders(scratch_file("history"), &error));
    write_scratch("history/damaged.json", "{");
    const Outcome *outcome =
        ULPSCOPE("run", "logf", "--random", "100", "--json", scratch_file("history/run.json"));
    CHECK_STATUS(outcome, 0);
    outcome = ULPSCOPE("report", scratch_file("history"), "--junit", "-", "--known-failures",
                       write_scratch("known.txt", "expf system\n"));
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->out, "tests=\"3\" failures=\"0\" errors=\"0\"");
    CHECK_CONTAINS(outcome->out, "damaged.json");
}

static const size_t HISTORIES[][2] = {{2, 0},     {120, 7},     {121, 119},   {365, 0},
                                      {365, 200}, {3650, 1777}, {3650, 3648}, {3650, 3649}};

LOOP_TEST(a_long_trend_is_thinned_but_keeps_its_spike, COUNT_OF(HISTORIES)) {
    size_t runs = HISTORIES[_i][0];
    json_t *night = sample_night();
    Trends trends = steady_trends(night, runs, HISTORIES[_i][1]);
    write_all_forms(night, &trends, "trend");
    const char *trend = between(scratch_text("trend/fn-logf.html"), "id=\"trend\"", "</figure>");
    CHECK(strlen(trend) < 8000, "%zu bytes", strlen(trend));
    CHECK_CONTAINS(trend, "failed in 1 run");
    const char *values = between(trend, "data-values=\"", "\"");
    ck_assert_uint_eq(occurrences(values, "77/"), 1);
    CHECK(ends_with(values, "77/2 ") == (HISTORIES[_i][1] == runs - 1), "%s", values);
    trends_free(&trends);
    json_decref(night);
}

LOOP_TEST(markdown_fits_a_comment_and_says_what_it_left_out, 2) {
    json_t *night = sample_night();
    if (_i == 1)
        make_hostile(night);
    json_t *changes = json_object_get(json_object_get(night, "changes"), "changes");
    for (int i = 0; i < 1500; i++) {
        json_t *copies[] = {json_copy(json_array_get(night_rows(night), 2)),
                            json_copy(json_array_get(changes, 0))};
        for (size_t k = 0; k < COUNT_OF(copies); k++) {
            json_object_set_new(copies[k], "variant", json_sprintf("%d", i));
            json_array_append_new(k == 0 ? night_rows(night) : changes, copies[k]);
        }
    }
    Error error;
    Report report = night_report(night);
    CHECK_OK(write_markdown(&report, scratch_file("long.md"), &error));
    const char *text = scratch_text("long.md");
    CHECK(strlen(text) < 65536 && strlen(text) > 50000, "%zu bytes", strlen(text));
    ck_assert(strstr(text, "it crashed") != NULL);
    char note[100];
    PRINT_TO(note, ":** %zu of 1502 under \"Regressions",
             1502 - occurrences(text, "- **worse**") - occurrences(text, "- **missing**"));
    CHECK_CONTAINS(between(text, "**Left out", "\n"), note);
    CHECK_CONTAINS(between(text, "**Left out", "\n"), "under \"Largest error\"");
    json_decref(night);
}
