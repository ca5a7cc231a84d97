// The summary that ends a run, --exclude, and a library's untested exports.
#include "tests/harness/harness.h"
#include "tests/harness/made_up_rows.h"
#include "tests/harness/own_code.h"
#include "tests/harness/reports.h"
#include "tools/cli/run_summary.h"
#include "tools/results/row_status.h"

#define CHECK_LACKS(text, part) CHECK(strstr(text, part) == NULL, "'%s' in: %s", part, text)

LOOP_TEST(a_summary_is_short_and_never_flatters, 60) {
    static Options options = {.summary = true};
    static char *argv[] = {"ulpscope", NULL};
    options.argv = argv;
    options.command = _i % 2 == 0 ? COMMAND_RUN : COMMAND_SEARCH;
    Results results = random_results((u64)_i);
    results.cut_short = _i % 7 == 0 ? "stopped\nshort" : NULL;
    bool all_pass = results.cut_short == NULL, any_pass = false, fails = false, lacks = false;
    FOR_EACH (row, results.rows) {
        all_pass &= row_status(row) <= ROW_PASS && !may_fail(row);
        any_pass |= row_status(row) == ROW_PASS;
        fails |= row_status(row) == ROW_FAIL;
        lacks |= row_status(row) == ROW_ERROR;
    }
    Text text = {0};
    write_summary(&text, &options, &results, &(TextList){0}, STATUS_PASSED);
    const char *summary = text_string(&text);
    CHECK(occurrences(summary, "\n") <= 40, "%zu lines", occurrences(summary, "\n"));
    CHECK_LACKS(summary, "\x1b");
    CHECK(starts_with(summary, "Summary: PASS") == (all_pass && any_pass), "%.300s", summary);
    CHECK(starts_with(summary, "Summary: FAIL") == fails, "%.300s", summary);
    CHECK((strstr(summary, "INCOMPLETE") != NULL) == (lacks || results.cut_short != NULL), "%.300s",
          summary);
    CHECK((strstr(summary, "not shown: ") != NULL) ==
              (strstr(summary, "To see those not shown") != NULL),
          "%.1500s", summary);
    text_free(&text);
    results_free(&results);
}

// The library has four faults: two of them in two formats.
static void build_library(void) {
    write_c_file("my.c",
                 "double my_cbrt(double x) { return x == 0 ? 0 : cbrt(x); }\n"
                 "float my_cbrtf(float x) { return x == 0 ? 0 : cbrtf(x); }\n"
                 "float my_expf(float x) { return x == 3 ? expf(x) * 1.000001f : expf(x); }\n"
                 "float my_sqrtf(float x) { return x == 2 ? NAN : sqrtf(x); }\n"
                 "float my_fabsf(float x) { return fabsf(x); }\n"
                 "float my_lgammaf(float x) { return lgammaf(x); }\n"
                 "float my_tanf(float x) { if (x == 3) __builtin_trap(); return tanf(x); }\n"
                 "double my_expd64(double x) { return x; }\n"
                 "double my_getpayload(double *x) { return *x; }\n"
                 "float my_cabsf(float x) { return x; }\n"
                 "float fast_logf(float x) { return x; }\n"
                 "int my_list_add(int x) { return x; }\n"
                 "float __kernel_sinf(float x) { return x; }\n");
    CHECK_STATUS(run_shell("cc -c -fPIC my.c && cc -shared my.o -o my.so -lm && ar rcs my.a my.o "
                           "&& printf '%s\\n' -0 1 2 3 >in"),
                 0);
}

#define MINE " --library my.so --symbol 'my_{}' --inputs in "

TEST(the_summary_ends_a_run_and_its_commands_work) {
    build_library();
    const Outcome *outcome = run_shell(
        "ulpscope run cbrtf cbrt expf fabsf sqrtf --provider system" MINE "--summary | tee alone");
    CHECK(starts_with(outcome->out, "Summary: FAIL. Of 10 results, 4 fail (3 causes), 6 pass.\n"),
          "%s", outcome->out);
    const char *const ORDER[] = {
        "Gross errors (1):\n  sqrtf of my.so:cpu: NaN for a number",
        "Broken bounds (1):\n  expf of my.so:cpu: off by 1",
        "Signs of zero (1):\n  cbrtf, cbrt of my.so:cpu: the wrong zero",
        " reproduce results.json sqrtf --provider my.so:cpu\n",
        "Score of system:cpu against my.so:cpu: 4 wins, 1 tie, 0 losses, in 5 tests\n",
        "  system:cpu is clearly better in 4: sqrtf, expf, cbrt",
        "my.so:cpu is clearly better in none\n",
        "10 results are of only some inputs"};
    const char *rest = outcome->out;
    for (size_t i = 0; i < COUNT_OF(ORDER); i++) {
        CHECK_CONTAINS(rest, ORDER[i]);
        rest = strstr(rest, ORDER[i]);
    }
    CHECK_STATUS(run_shell("ulpscope run cbrtf cbrt expf fabsf sqrtf --provider system" MINE
                           ">whole; tail -n $(wc -l <alone) whole | cmp - alone"),
                 0);
    ck_assert_str_eq(run_shell("grep -c '^Score of' whole")->out, "1\n");
    ck_assert_str_eq(run_shell("grep ' fails on ' whole | cut -d' ' -f1 | xargs")->out,
                     "sqrtf expf cbrtf cbrt\n");
    ck_assert_str_eq(run_shell("grep ' eval ' alone | while read -r line; do sh -c \"$line\" "
                               ">/dev/null; printf $?; done")
                         ->out,
                     "111");
}

TEST(names_that_the_summary_cuts_short_stand_above_it) {
    CHECK_STATUS(
        run_shell("for f in acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp2 expm1 "
                  "log log2 log10 log1p sin sinh tan tanh; do echo ${f}f; done >names; "
                  "sed 's/.*/float my_&(float x) { return 7; }/' names >seven.c; "
                  "ulpscope run $(cat names) --provider system --source seven.c --symbol 'my_{}' "
                  "--random 16 >whole"),
        1);
    ck_assert_str_eq(run_shell("grep -c '^Score of' whole")->out, "2\n");
}

static const struct {
    const char *line;
    int status;
    const char *start, *part;
} VERDICTS[] = {
    {"run fabsf" MINE, 0, "PASS. Of 1 result, 1 passes.", "only some inputs"},
    {"run fabsf 'logf*'" MINE, 0, "PASS.", "does not offer them: logf16, logf, logf128\n"},
    {"run fabsf logf" MINE, 3, "INCOMPLETE.", "nothing ran for logf"},
    {"run 'logf*'" MINE, 3, "INCOMPLETE. There are no results.", "nothing ran"},
    {"run lgammaf" MINE, 0, "NOT JUDGED.", "No bound (1; see --max-ulp): lgammaf"},
    {"run fabsf lgammaf" MINE, 0, "NO FAILURE, but not all was judged.", "No bound"},
    {"run fabsf lgammaf --require-bound" MINE, 3, "INCOMPLETE.", "--require-bound"},
    {"run fabsf tanf" MINE, 3, "INCOMPLETE.", "ulpscope eval tanf 0x1.8p+1"},
    {"run sqrtf tanf" MINE, 3, "FAIL, and INCOMPLETE.", "Could not run (1):"},
    {"run fabsf --shard 1/2" MINE, 0, "PARTIAL.", "shard 1 of 2"},
    {"run sqrtf fabsf --known-failures <(echo 'sqrtf *'; echo 'fabsf *')" MINE, 0,
     "NO NEW FAILURE.", "to take off the list (1): fabsf"},
    {"run fabsf --csv /dev/full" MINE, 3, "INCOMPLETE.", "see standard error"},
    {"run sqrtf --json - 2>&1 >/dev/null" MINE, 1, "FAIL.", "Gross errors"},
    {"eval sqrtf 2 --library my.so --symbol 'my_{}'", 1, "FAIL.", "sqrtf(0x1p+1) gave nan"},
    {"search exp --budget 2000", 0, "PASS.", "exp: at least 0."}};

TEST(only_a_whole_and_judged_run_is_called_a_pass) {
    build_library();
    for (size_t i = 0; i < COUNT_OF(VERDICTS); i++) {
        const Outcome *outcome = run_shell(PRINTED("ulpscope %s --summary", VERDICTS[i].line));
        CHECK_STATUS(outcome, VERDICTS[i].status);
        CHECK(starts_with(outcome->out, PRINTED("Summary: %s", VERDICTS[i].start)), "%s: %s",
              VERDICTS[i].line, outcome->out);
        CHECK_CONTAINS(outcome->out, VERDICTS[i].part);
    }
}

TEST(shards_merge_to_the_summary_of_one_run) {
    build_library();
#define RUN                                                                                   \
    "ulpscope run cbrtf expf fabsf sqrtf tanf --exclude 'tan*' --provider a=system,b=system " \
    "--summary" MINE
    CHECK_STATUS(run_shell(RUN ">one; for i in 1 2; do " RUN
                               "--shard $i/2 --json $i.json; done; ulpscope "
                               "merge 1.json 2.json --summary | diff - one"),
                 0);
    CHECK_CONTAINS(run_shell("tr -s ' ' <one")->out,
                   " a:cpu 3 5 0 -\n b:cpu 3 5 0 -\n my.so:cpu 0 2 6 -\n");
}

TEST(a_library_is_held_to_what_it_exports) {
    build_library();
    for (int i = 0; i < 2; i++) {
        const Outcome *outcome =
            run_shell(PRINTED("ulpscope run all --format f32 --exclude 'tan*' "
                              "--random 8 --symbol 'my_{}' --library my=my.%s --markdown md",
                              i == 0 ? "so" : "a"));
        CHECK_CONTAINS(outcome->out,
                       "my:cpu exports 11 math functions, of which 5 went untested:\n"
                       "  1 under other names, for --symbol 'PREFIX{}SUFFIX': fast_logf\n"
                       "  2 left out of this run: my_cbrt, my_tanf\n"
                       "  1 of operations that ulpscope lacks: my_getpayload\n"
                       "  1 in formats that it lacks: my_expd64\n");
        CHECK_CONTAINS(outcome->out,
                       "5 math functions that my:cpu exports went untested: fast_logf, my_cbrt");
        CHECK_LACKS(outcome->out, "acosf");
        CHECK_LACKS(outcome->out, "Skipped");
        CHECK_CONTAINS(run_shell("cat md")->out,
                       "5 of the math functions that my:cpu exports went untested: fast_logf");
    }
}

static const char *functions_run(const char *arguments) {
    return run_shell(PRINTED("ulpscope run %s --random 4 --csv - | sed 1d | cut -d, -f1 | xargs",
                             arguments))
        ->out;
}

TEST(exclude_leaves_functions_out) {
    ck_assert_str_eq(functions_run("'log*' --format f32 --exclude 'log[12aips]*, logbf'"),
                     "logf\n");
    ck_assert_str_eq(functions_run("sincosf cosf --exclude sincosf.cos --exclude cosf"),
                     "sincosf.sin\n");
    ck_assert_str_eq(functions_run("--suite llvm 'cos*' --format f32 --exclude 'cos[hp]*'"),
                     "cosf\n");
    CHECK_STATUS(run_shell("ulpscope run logf expf --exclude logf --random 4"), 0);
    CHECK_CONTAINS(run_shell("ulpscope run logf --exclude expf --random 4")->err,
                   "--exclude expf had no effect");
    CHECK_STATUS(run_shell("ulpscope run logf --exclude 'log*'"), 2);
    const Outcome *outcome = run_shell("ulpscope run logf --exclude lgof");
    CHECK_STATUS(outcome, 2);
    CHECK_CONTAINS(outcome->err, "--exclude: no function matches 'lgof'");
}

TEST(exclude_is_part_of_what_a_run_is) {
#define SINES "ulpscope run sinf cosf tanf --random 64 "
    const Outcome *outcome =
        run_shell(SINES "--exclude tanf --checkpoint c && " SINES
                        "--exclude tanf --checkpoint c && " SINES "--exclude cosf --checkpoint c");
    CHECK_STATUS(outcome, 2);
    CHECK_CONTAINS(outcome->err, "going on from c");
    CHECK_CONTAINS(outcome->err, "--exclude tanf', not '");
    outcome = run_shell(SINES "--exclude tanf --shard 1/2 --json 1.json && " SINES
                              "--shard 2/2 --json 2.json && ulpscope merge 1.json 2.json");
    CHECK_STATUS(outcome, 2);
    CHECK_CONTAINS(outcome->err, "--exclude tanf");
    outcome =
        run_shell("printf 'functions = sinf cosf tanf\\nexclude = cosf\\n  t*\\nbudget = 64\\n' "
                  ">n.ini; ulpscope nightly n.ini >&2 && sed 1d site/results.csv | cut -d, -f1");
    ck_assert_str_eq(outcome->out, "sinf\n");
}

TEST(many_untested_exports_are_counted_by_group) {
    const char *names[] = {"a", "b", "c", "d", "e", "f", "g"};
    Untested untested = {
        .count = 9,
        .names = {[UNTESTED_LEFT_OUT] = {names, 2, 0}, [UNTESTED_FORMAT] = {names, 7, 0}}};
    Text text = {0};
    write_untested(&text, &(Row){.provider = "my", .platform = "cpu"}, &untested);
    CHECK_CONTAINS(text_string(&text),
                   "my:cpu exports went untested: 2 left out, 7 in other formats\n");
    text_free(&text);
}
