// --library, and the supervision of code that misbehaves.
#include "support/new_file.h"
#include "tests/harness/harness.h"
#include "tests/harness/program.h"

#define LIBRARY "--library", built_file("libfixture.so")
#define SUBNORMAL_RESULTS "--range", "-100:-99.8"

TEST(a_symbol_of_a_dependency_is_not_the_librarys) {
    const Outcome *outcome = ULPSCOPE("run", "expf", "--quick", LIBRARY);
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(outcome->err, "does not define the symbol expf");
    CHECK_CONTAINS(ULPSCOPE("run", "expf", "exp2f", "exp10f", "--quick", LIBRARY)->err,
                   "nothing ran: all 3 tests were skipped. The first: ");
    CHECK_STATUS(ULPSCOPE("run", "expf", "--quick", LIBRARY, "--provider", "system"), 3);
}

TEST(a_file_that_is_no_library_is_a_wrong_call) {
    CHECK_STATUS(ULPSCOPE("run", "expf", "--library", "libm.so.6"), 2);
    const Outcome *outcome =
        ULPSCOPE("run", "expf", "--library", write_scratch("text.so", "no library"));
    CHECK_STATUS(outcome, 2);
    CHECK_CONTAINS(outcome->err, "text.so");
}

static const char *const SYMBOLS[] = {"plain_{}", "meddling_{}"};

// Both return what the system does, so any difference comes from a changed mode.
LOOP_TEST(a_changed_floating_point_mode_disturbs_nothing, COUNT_OF(SYMBOLS)) {
    json_t *expected = comparable_rows(ULPSCOPE("run", "expf", SUBNORMAL_RESULTS, "--json", "-"));
    for (int oracle = 0; oracle < 2; oracle++) {
        const Outcome *outcome = ULPSCOPE("run", "expf", SUBNORMAL_RESULTS, LIBRARY, "--symbol",
                                          SYMBOLS[_i], "--provider", "system", "--oracle",
                                          oracle ? "mpfr" : "screened", "--json", "-");
        CHECK_STATUS(outcome, 0);
        for (size_t row = 0; row < 2; row++) {
            static const char *const FIELDS[] = {"misrounded", "max_ulp", "max_steps", "worst",
                                                 "faults"};
            for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
                CHECK(json_equal(json_object_get(result_row(outcome, row), FIELDS[i]),
                                 json_object_get(json_array_get(expected, 0), FIELDS[i])),
                      "%s of row %zu", FIELDS[i], row);
        }
        ck_assert_int_eq(*json_text(result_row(outcome, 1), "note") != '\0', _i == 1);
    }
    json_decref(expected);
}

#ifdef __x86_64__
TEST(the_mode_that_loading_sets_is_kept_on_request) {
    const Outcome *outcome =
        ULPSCOPE("run", "expf", SUBNORMAL_RESULTS, LIBRARY, "--symbol", "plain_{}", "--keep-mode",
                 "--provider", "system", "--json", "-");
    ck_assert_str_eq(json_text(result_row(outcome, 0), "verdict"), "pass");
    ck_assert_str_eq(json_text(result_row(outcome, 1), "verdict"), "fail");
}
#endif

#if !SANITIZED // the sanitizer forbids the way that this is done
TEST(a_library_calls_its_own_functions) {
    const Outcome *outcome =
        ULPSCOPE("eval", "expf", "8", LIBRARY, "--symbol", "nested_{}", "--json", "-");
    ck_assert_str_eq(json_text(result_row(outcome, 0), "got"), "0x1.5p+5");
}
#endif

TEST(what_a_library_prints_stays_out_of_the_json) {
    const Outcome *outcome =
        ULPSCOPE("run", "expf", "--range", "1:1", LIBRARY, "--symbol", "noisy_{}", "--json", "-");
    ck_assert_str_eq(json_text(result_row(outcome, 0), "verdict"), "pass");
    CHECK_CONTAINS(outcome->err, "chatter");
}

TEST(a_crash_a_hang_or_an_exit_costs_only_its_own_row) {
    static const char *const REASONS[] = {"crashed", "no progress", "ended the process", ""};
    const Outcome *outcome =
        ULPSCOPE("run", "logf", "sinf", "cosf", "tanf", "--range", "1:1.001", "--provider",
                 "system", LIBRARY, "--symbol", "rough_{}", "--timeout", "2", "--json", "-");
    CHECK_STATUS(outcome, 3);
    ck_assert_uint_eq(json_array_size(json_object_get(outcome->json, "results")), 8);
    for (size_t i = 0; i < COUNT_OF(REASONS); i++) {
        ck_assert_str_eq(json_text(result_row(outcome, 2 * i), "verdict"), "pass");
        ck_assert_str_eq(json_text(result_row(outcome, 2 * i + 1), "verdict"),
                         *REASONS[i] != '\0' ? "error" : "pass");
        CHECK_CONTAINS(json_text(result_row(outcome, 2 * i + 1), "reason"), REASONS[i]);
    }
}

// The library's path has a space, a quote and a dollar in it, and the input is a NaN with a
// payload.
TEST(the_replay_line_fails_again_in_a_shell) {
    Text library = {0};
    Error error;
    CHECK_OK(read_file(built_file("libfixture.so"), 1 << 24, &library, &error));
    CHECK_OK(write_file(scratch_file("it's $x.so"), library.bytes, library.size, &error));
    text_free(&library);
    const Outcome *outcome =
        ULPSCOPE("run", "expf", "--quick", "--library", scratch_file("it's $x.so"), "--symbol",
                 "rough_{}", "--max-ulp", "2");
    CHECK_STATUS(outcome, 1);
    const char *start = strstr(outcome->out, "\n    ");
    ck_assert_ptr_nonnull(start);
    Path line;
    PRINT_TO(line, "%.*s", (int)strcspn(start + 1, "\n"), start + 1);
    outcome = run_words("sh", (const char *const[]){"-c", line, NULL});
    CHECK_STATUS(outcome, 1);
    CHECK_CONTAINS(outcome->out, "number-for-nan");
    CHECK_CONTAINS(outcome->out, "2 ulp");
}
