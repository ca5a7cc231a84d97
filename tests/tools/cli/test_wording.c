// What a run says must be what happened: what was not judged, what flushes, and how a result fails.
#include "tests/harness/harness.h"
#include "tests/harness/same_run.h"

#define MINE " --source my.c --symbol 'my_{}' "

// The bound holds 4 floats of 16,777,217, and the undivided run and its shards must count the same.
TEST(rated_inputs_are_counted_exactly) {
    const char *run = "ulpscope run logf --range 1:4 --profile narrow %s";
    write_scratch("narrow", "log: 1 ulp if x in [1.0000002, 1.0000006]\n");
    const Outcome *outcome = run_formatted(run, "--json whole.json");
    CHECK_CONTAINS(outcome->out, "only 4 of 16777217 inputs have a bound");
    outcome = run_shell("ulpscope report whole.json --markdown -");
    CHECK_CONTAINS(outcome->out, "**partly rated** `logf`");
    CHECK_CONTAINS(outcome->out, "only 4 of 16,777,217 inputs have a bound");
    outcome = run_shell("cat whole.json");
    ck_assert_str_eq(text_at(outcome->json, "results/0/verdict"), "pass");
    ck_assert(number_at(outcome->json, "results/0/rated") == 4);
    json_t *whole = essence_of(outcome);
    run_formatted(run, "--shard 1/2 --json 1.json");
    run_formatted(run, "--shard 2/2 --json 2.json");
    check_same_essence(whole, run_shell("ulpscope merge 2.json 1.json --json -"));
    outcome = run_shell("ulpscope merge 2.json 1.json --require-bound");
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(outcome->err, "no bound for some inputs of logf");
    CHECK_STATUS(
        run_shell(
            "ulpscope run logf --range 0x1.000004p0:0x1.000008p0 --profile narrow --require-bound"),
        0);
    outcome =
        run_shell("ulpscope run logf --range 1:1.00001 --profile narrow --oracle mpfr --json -");
    ck_assert(number_at(outcome->json, "results/0/rated") == 4);
    outcome = run_shell("ulpscope run logf --range 2:2.001 --profile narrow --json -");
    ck_assert_str_eq(text_at(outcome->json, "results/0/verdict"), "unrated");
}

TEST(an_unrated_error_is_said_not_to_be_judged) {
    write_c_file("my.c", "float my_logf(float x) { return 100; }");
    const Outcome *outcome = run_shell("ulpscope run logf --range 2:2.001 --rounding up" MINE);
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->out, "its error of 1.67e+09 ulp was not judged");
    CHECK_CONTAINS(outcome->out, "--max-ulp");
    CHECK_STATUS(run_shell("ulpscope run logf --range 2:2.001 --rounding up --require-bound" MINE),
                 3);
    CHECK_STATUS(
        run_shell(
            "ulpscope search logf --range 2:4 --budget 9999 --rounding up --require-bound" MINE),
        3);
    CHECK_STATUS(run_shell("ulpscope eval logf 2 --rounding up --require-bound" MINE), 3);
    CHECK_STATUS(run_shell("ulpscope eval logf 2 --rounding up --require-bound --got 5"), 3);
    CHECK_STATUS(run_shell("ulpscope run logf --range 2:2.001 --require-bound"), 0);
    write_scratch("n.ini", "functions = logf\nrange = 2:2.001\nrounding = up\n");
    CHECK_STATUS(run_shell("ulpscope nightly n.ini"), 0);
    CHECK_STATUS(run_shell("ulpscope nightly n.ini --require-bound"), 3);
}

static const char FLUSHERS[] =
    "static float flush(float x) { return fabsf(x) < 0x1p-126f ? x * 0 : x; }\n"
    "float all_fmodf(float x, float y) { return flush(fmodf(flush(x), flush(y))); }\n"
    "float results_expf(float x) { return flush(expf(x)); }\n"
    "float huge_fmodf(float x, float y) { return isinf(x / y) ? NAN : fmodf(x, y); }\n";

TEST(only_a_provider_that_flushes_is_said_to) {
    const char *run = "ulpscope run %s --edges --source my.c --symbol '%s_{}' --json - %s";
    const char *huge_quotients = "--ftz --range 1:1e30 --range 0x1p-149:0x1p-127";
    write_c_file("my.c", FLUSHERS);
    ck_assert(
        json_is_true(json_at(run_formatted(run, "fmodf", "all", "")->json, "results/0/flushes")));
    ck_assert(json_is_true(
        json_at(run_formatted(run, "expf", "results", "")->json, "results/0/flushes")));
    ck_assert(
        json_is_false(json_at(run_formatted(run, "fmodf", "huge", "")->json, "results/0/flushes")));
    CHECK_STATUS(run_formatted(run, "fmodf", "all", "--ftz"), 0);
    CHECK_STATUS(run_formatted(run, "fmodf", "all", huge_quotients), 0);
    CHECK_STATUS(run_formatted(run, "fmodf", "huge", huge_quotients), 1);
    CHECK_STATUS(
        run_shell("ulpscope eval fmodf 1e30 0x1p-140 --ftz --source my.c --symbol 'huge_{}'"), 1);
}

// The flags are wrong from the first input on, and the values only from 1.5.
TEST(wrong_values_come_before_wrong_flags) {
    const char *run =
        "ulpscope run sqrtf --range 1.4999:0x1.800004p0 --check flags --max-ulp 1" MINE "%s";
    write_c_file("my.c", "float my_sqrtf(float x) { volatile float zero = 0, pole = 1 / zero; "
                         "return sqrtf(x) + (x >= 1.5f) * 0x1p-20f; }");
    const Outcome *outcome = run_formatted(run, "");
    CHECK_CONTAINS(
        outcome->out,
        "; 3 wrong values; 842 spurious-flag\n  first wrong value: sqrtf(0x1.8p+0) gave");
    outcome = run_formatted(run, "--json -");
    check_same_essence(essence_of(outcome), run_formatted(run, "--json - --oracle mpfr"));
}

// Near 0, cos x is just under 1. So the result above 1 is just over 2 ulp off.
TEST(a_failing_row_shows_an_input_that_fails_and_by_how_much) {
    write_c_file("my.c",
                 "float my_cosf(float x) { return x == 0x1.000004p-60f ? 1 + 0x1p-23f : 1; }\n"
                 "float my_sqrtf(float x) { return x == 0x1.000002p0f ? x : sqrtf(x); }");
    const Outcome *outcome =
        run_shell("ulpscope run cosf --range 0x1p-60:0x1.00001p-60 --max-ulp 2" MINE);
    CHECK_CONTAINS(outcome->out, " 2.001 ");
    CHECK_CONTAINS(outcome->out, "0x1.000004p-60 (2 + 6.3e-30 ulp)\n");
    // The root of 1 + 2^-23 is 1 + 2^-24 - 2^-49, just under a midpoint; that of 1 - 2^-24 is
    // likewise.
    outcome = run_shell(
        "ulpscope run sqrtf --range 0x1.fffffep-1:0x1.000002p0 --profile correctly-rounded" MINE);
    CHECK_CONTAINS(outcome->out, " 0.501 ");
    CHECK_CONTAINS(outcome->out, "0x1.000002p+0 (0.5 + 1.5e-08 ulp)\n");
}

TEST(a_function_that_a_provider_lacks_is_named_once) {
    write_c_file("my.c", "float my_sqrtf(float x) { return sqrtf(x); }");
    const char *run = "ulpscope run 'sqrt*' 'cbrt*' --format f32 --random 9 --rounding %s" MINE;
    const char *out = run_formatted(run, "all")->out;
    CHECK_CONTAINS(out, "lacks these, which were skipped\n  cbrtf\n");
    CHECK(strstr(out, "in a directed mode") == NULL, "%s", out);
    CHECK_CONTAINS(run_formatted(run, "up")->out, "lacks these in a directed mode\n  cbrtf\n");
}

TEST(a_failure_reads_the_same_everywhere) {
    write_c_file("my.c", "float my_sinf(float x) { return sinf(x) + 0; }");
    write_scratch(
        "zero.ini",
        "functions = sinf\nrange = -0:0\nsource = my.c\nsymbol = my_{}\nhistory = zeros\n");
    static const char *const COMMANDS[] = {("ulpscope run sinf --range -0:0 --json zero.json" MINE),
                                           "ulpscope nightly zero.ini",
                                           "ulpscope report zero.json --junit -"};
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        const char *out = run_shell(COMMANDS[i])->out;
        CHECK_CONTAINS(out, "fails on 1 of 2 inputs (opencl: 4 ulp); 1 zero-sign");
        CHECK_CONTAINS(out, "sinf(-0x0p+0) gave 0x0p+0, not -0x0p+0 (zero-sign)");
    }
}
