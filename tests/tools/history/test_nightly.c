// nightly: luck, baselines, broken providers, and a history that stays whole.
#include <signal.h>
#include <stdlib.h>

#include "tests/harness/harness.h"
#include "tests/harness/own_code.h"

#define NIGHT "ulpscope nightly night/n.ini"
#define LATEST "night/history/$(ls -v night/history | tail -1)"
#define OWN_CODE "functions = sqrt\nsource = my.c\nsymbol = my_{}\nrange = 1:2\n"

static void start(const char *config) {
    CHECK_STATUS(run_shell("rm -rf night && mkdir night"), 0);
    write_scratch("night/n.ini", config);
}

static void set_root(const char *expression) {
    char text[512];
    PRINT_TO(text, "double my_sqrt(double x) { double y = sqrt(x); return %s; }", expression);
    write_c_file("night/my.c", text);
}

static int count_runs(void) {
    return (int)strtol(run_shell("ls night/history | wc -l")->out, NULL, 10);
}

TEST(luck_is_no_regression_and_no_fix) {
    start("functions = cbrt, exp10 powf\nbudget = 300\nmax-ulp = 100\n");
    int nights = thorough() ? 12 : 5;
    for (int night = 1; night <= nights; night++) {
        const Outcome *outcome = run_shell(NIGHT);
        CHECK_STATUS(outcome, 0);
        CHECK(strstr(outcome->out, "worse:") == NULL && strstr(outcome->out, "better") == NULL &&
                  strstr(outcome->out, "changed") == NULL,
              "%s", outcome->out);
    }
    ck_assert_int_eq(count_runs(), nights);
    CHECK_STATUS(run_shell("set -e; for a in night/history/*; do ulpscope diff $a " LATEST
                           " --strict; ulpscope diff " LATEST " $a --strict; done"),
                 0);
    const json_t *row = result_row(run_shell("cat " LATEST), 0);
    ck_assert_double_eq(number_at(row, "tallies/fresh/inputs"), 300);
    ck_assert_uint_ge(json_array_size(json_at(row, "tallies/replay/cases")), (size_t)nights - 2);
    ck_assert_double_eq(number_at(row, "inputs"), number_at(row, "tallies/fixed/inputs") + 300 +
                                                      number_at(row, "tallies/replay/inputs"));
}

// One input in 2^12 is wrong: no fixed one, and some of the first night's fresh ones.
#define RARELY(factor) \
    "fmod(x * 0x1p40, 4096) >= 1 || x * 0x1p30 == floor(x * 0x1p30) ? y : y * " factor

static void find_a_rare_fault(void) {
    start(OWN_CODE "random = 4\nfresh = 2^17\n");
    set_root(RARELY("(1 + 0x1p-40)"));
    CHECK_STATUS(run_shell(NIGHT), 1);
    write_scratch("night/n.ini", OWN_CODE "random = 4\nfresh = 0\n");
}

TEST(a_fault_that_luck_found_stays_found_until_it_is_mended) {
    find_a_rare_fault();
    for (int night = 0; night < 2; night++) {
        const Outcome *outcome = run_shell(NIGHT);
        CHECK_STATUS(outcome, 1);
        CHECK_CONTAINS(outcome->out, "Nothing got worse; some results fail");
    }
    const json_t *row = result_row(run_shell("cat " LATEST), 0);
    ck_assert_str_eq(text_at(row, "tallies/fixed/verdict"), "pass");
    ck_assert_str_eq(text_at(row, "tallies/replay/verdict"), "fail");
    set_root("y");
    const Outcome *outcome = run_shell(NIGHT);
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->out,
                   "better: sqrt of my.c:cpu: an input that was found before now passes");
    set_root(RARELY("(1 + 0x1p-40)"));
    outcome = run_shell(NIGHT);
    CHECK_STATUS(outcome, 1);
    CHECK_CONTAINS(outcome->out,
                   "REGRESSION, worse: sqrt of my.c:cpu: an input that was found before now fails");
}

// `device = all` makes it a divided run, whose inputs the supervisor must count.
TEST(a_divided_night_replays_what_was_found) {
    find_a_rare_fault();
    write_scratch("night/n.ini", OWN_CODE "random = 4\nfresh = 0\ndevice = all\n");
    CHECK_STATUS(run_shell(NIGHT), 1);
    const json_t *row = result_row(run_shell("cat " LATEST), 0);
    ck_assert_str_eq(text_at(row, "tallies/replay/verdict"), "fail");
}

TEST(a_night_without_the_provider_forgets_nothing) {
    find_a_rare_fault();
    write_scratch("night/n.ini", OWN_CODE "random = 4\nfresh = 0\nprovider = system\n");
    write_scratch("night/my.c", "this is not C");
    const Outcome *outcome = run_shell(NIGHT);
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(outcome->out, "my.c:cpu could not run");
    CHECK_CONTAINS(outcome->out, "new: sqrt of system:cpu");
    CHECK_STATUS(run_shell("grep -q 'this is not C' night/site/index.html"), 0);
    CHECK_STATUS(run_shell("rm night/my.c; " NIGHT), 3);
    set_root(RARELY("(1 + 0x1p-30)"));
    outcome = run_shell(NIGHT " | head -3");
    CHECK_CONTAINS(outcome->out, "REGRESSION, worse: sqrt of my.c:cpu: max ulp");
}

TEST(a_regression_stays_red_until_it_is_accepted) {
    start(OWN_CODE "budget = 100\nmax-ulp = 9\n");
    set_root("y");
    CHECK_STATUS(run_shell(NIGHT " && cp -rp night/history first"), 0);
    set_root("nextafter(y, 9)");
    CHECK_STATUS(run_shell(NIGHT), 1);
    const Outcome *outcome = run_shell(NIGHT);
    CHECK_STATUS(outcome, 1);
    CHECK_CONTAINS(outcome->out, "Since the baseline");
    CHECK_STATUS(run_shell("cmp first/.baseline night/history/.baseline && " NIGHT " --accept"), 0);
    ck_assert_int_eq(count_runs(), 3);
    CHECK_STATUS(run_shell(NIGHT " && cmp first/*.json night/history/$(ls first)"), 0);
    outcome = run_shell("rm night/history/$(cat night/history/.baseline); " NIGHT);
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(outcome->out, "--accept");
}

static void check_two_nights(int status) {
    CHECK_STATUS(run_shell(NIGHT), status);
    CHECK_STATUS(run_shell(NIGHT), status);
}

TEST(a_row_that_the_baseline_lacks_is_held_to_its_first_measurement) {
    start(OWN_CODE "budget = 100\nmax-ulp = 9\nprovider = system\n");
    CHECK_STATUS(run_shell(NIGHT), 3);
    set_root("y");
    CHECK_STATUS(run_shell(NIGHT), 0);
    set_root("nextafter(y, 9)");
    check_two_nights(1);
    write_scratch("night/n.ini", "functions = sqrt\nrange = 1:2\nbudget = 100\nmax-ulp = 9\n");
    check_two_nights(1);
    CHECK_STATUS(run_shell(NIGHT " --accept && " NIGHT " && " NIGHT), 0);
}

TEST(an_input_found_after_the_baseline_is_held_to_what_it_gave) {
    char expression[128];
    start(OWN_CODE "random = 4\nfresh = 999\n");
    set_root("y");
    check_two_nights(0);
    PRINT_TO(expression, "x == %s ? nextafter(nextafter(y, 9), 9) : y",
             text_at(run_shell("cat " LATEST)->json, "results/0/tallies/fresh/worst/args/0"));
    set_root(expression);
    write_scratch("night/n.ini", OWN_CODE "random = 4\nfresh = 999\n");
    check_two_nights(1);
    CHECK_CONTAINS(run_shell(NIGHT)->out, "REGRESSION, worse");
}

TEST(a_known_failure_may_not_grow_unseen) {
    start(OWN_CODE "budget = 100\nknown-failures = known\n");
    write_scratch("night/known", "sqrt my.c");
    set_root("y");
    CHECK_STATUS(run_shell(NIGHT), 0);
    set_root("x < 1.5 ? y : y * (1 + 0x1p-50)");
    check_two_nights(0);
    set_root("NAN + y");
    check_two_nights(1);
    write_scratch("night/known", "* my.c\nsqrt my.c max-ulp=9");
    CHECK_CONTAINS(run_shell(NIGHT)->out, "by nan-for-number");
    CHECK_STATUS(run_shell(NIGHT), 1);
    write_scratch("night/known", "sqrt my.c max-ulp=9 nan-for-number");
    CHECK_STATUS(run_shell(NIGHT), 0);
}

TEST(a_crash_that_luck_found_stays_found) {
    start(OWN_CODE "random = 4\nfresh = 0\nmax-ulp = 3\n");
    set_root(RARELY("(abort(), 1)"));
    CHECK_STATUS(run_shell(NIGHT " && sed -i 's/fresh = 0/fresh = 2^17/' night/n.ini"), 0);
    for (int night = 0; night < 2; night++) {
        const Outcome *outcome =
            run_shell(NIGHT "; s=$?; sed -i 's/fresh = .*/fresh = 0/' night/n.ini; exit $s");
        CHECK_STATUS(outcome, 3);
        CHECK_CONTAINS(
            outcome->out,
            "found: sqrt of my.c:cpu: on an input that the old run never tried, it crashed");
    }
    set_root(RARELY("(1 + 0x1p-52)")); // worse than any fixed input, and better than a crash
    CHECK_STATUS(run_shell(NIGHT), 0);
}

static const char *const INTERRUPTIONS[] = {
    "sed -i.whole s/1:2/1:1.0001/ night/n.ini; " NIGHT "; mv night/n.ini.whole night/n.ini",
    "cd night; ulpscope run sqrt --source my.c --symbol 'my_{}' --range 1:2 --random 4 --json "
    "history/own.json",
    "cd night; ulpscope run sqrt --source my.c --symbol 'my_{}' --range 1:2 --random 4 --json - | "
    "sed 's/\"date\": \"20/\"date\": \"21/' >history/own.json"};

LOOP_TEST(another_kind_of_run_in_between_forgets_nothing, COUNT_OF(INTERRUPTIONS)) {
    find_a_rare_fault();
    run_shell(INTERRUPTIONS[_i]);
    check_two_nights(1);
    ck_assert_ptr_null(strstr(run_shell(NIGHT)->out, "own.json"));
}

TEST(the_baseline_outlives_its_file_and_is_never_an_old_run_overwritten) {
    start(OWN_CODE "budget = 100\nmax-ulp = 9\n");
    set_root("nextafter(y, 9)");
    CHECK_STATUS(run_shell(NIGHT), 0);
    set_root("y");
    CHECK_STATUS(run_shell(NIGHT " && " NIGHT " --accept"), 0);
    set_root("nextafter(y, 9)");
    CHECK_STATUS(run_shell(NIGHT "; rm night/history/.baseline; " NIGHT), 1);
    CHECK_STATUS(
        run_shell("echo baseline = history/$(ls night/history | head -1) >> night/n.ini; " NIGHT
                  " --accept"),
        2);
}

#define SMALL "functions = logf expf log\nbudget = 2000\n"

TEST(a_damaged_or_newer_file_is_named_and_passed_over) {
    start(SMALL);
    CHECK_STATUS(run_shell(NIGHT " && " NIGHT " && " NIGHT " && ls -v night/history > names"), 0);
    const Outcome *outcome = run_shell(
        "truncate -s 999 " LATEST "; printf '{' | dd of=night/history/$(sed -n 2p names) bs=1 "
        "seek=1 conv=notrunc status=none;"
        "for s in night/history/.summaries/$(head -1 names)*; do echo '{}' > $s; done; " NIGHT
        " > said &&"
        "grep -c 'passed over' said && grep -q \"Since the last run, $(head -1 names)\" said && "
        "grep -q $(sed -n 2p names) night/site/index.html");
    CHECK_STATUS(outcome, 0);
    ck_assert_str_eq(outcome->out, "2\n");
    outcome = run_shell(
        "echo '{\"format\": \"ulpscope-results\", \"version\": 7}' > night/history/0.json; " NIGHT);
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(outcome->out, "0.json: its format version is 7");
}

#define ALL_ARE_WHOLE "for f in night/history/*; do ulpscope diff $f $f >/dev/null || exit 9; done"

TEST(kills_and_rivals_leave_the_history_whole) {
    start(SMALL);
    CHECK_STATUS(
        run_shell("for i in 1 2 3; do " NIGHT
                  " & p+=($!); done; for i in ${p[@]}; do wait $i || exit; done; " ALL_ARE_WHOLE),
        0);
    ck_assert_int_eq(count_runs(), 3);
    const Outcome *outcome =
        run_shell("export TMPDIR=$PWD; for i in $(seq 12); do timeout -s KILL $((i * i))e-3 " NIGHT
                  "; done >/dev/null 2>&1;"
                  "touch night/history/2026Z.json.1-0.tmp; " NIGHT " && " ALL_ARE_WHOLE);
    CHECK_STATUS(outcome, 0);
    ck_assert_ptr_null(strstr(outcome->out, "passed over"));
}

TEST(a_full_disk_leaves_the_history_whole) {
    start(SMALL);
    CHECK_STATUS(run_shell(NIGHT), 0);
    const Outcome *outcome = run_shell("ulimit -f 8; " NIGHT);
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(outcome->out, "this run is not in the history");
    ck_assert_int_eq(count_runs(), 1);
    CHECK_STATUS(run_shell(NIGHT " && " ALL_ARE_WHOLE), 0);
}

TEST(a_config_may_be_written_in_many_ways) {
    start("\xef\xbb\xbf; ours\r\n[nightly]\r\n  Functions = 'logf', # more\r\n      expf\r\n  "
          "Providers = a=system,\r\n    b=system\r\n"
          "  input_budget = 1e2\r\n  history = \"runs #1\"\r\n  site = out\r\n  ftz = no\r\n  "
          "title = Ann's run ; really\r\n");
    CHECK_STATUS(run_shell(NIGHT " && test $(wc -l < night/out/results.csv) = 5 && ls 'night/runs "
                                 "#1'/*.json && ! grep -q really night/out/summary.md"),
                 0);
}

static const char *const BAD_CONFIGS[][2] = {
    {"functions = logf\nbudgit = 9", "line 2: unknown key 'budgit'"},
    {"functions = logf\nbudget = many", "line 2: --budget: expected a whole number"},
    {"budget = 9", "names no functions"},
    {"functions logf", "line 1: expected KEY = VALUE"},
    {"functions = lgof", "unknown function 'lgof'"},
    {"functions = logf\nproviders = sytsem", "unknown provider"},
    {"functions = logf\nsite = a\nsite = b", "given twice"},
    {"functions = logf\nftz = maybe", "yes or no"},
    {"functions = logf\nknown-failures = none", "cannot read none"}};

LOOP_TEST(a_bad_config_is_named_before_anything_is_written, COUNT_OF(BAD_CONFIGS)) {
    start(BAD_CONFIGS[_i][0]);
    const Outcome *outcome = run_shell(NIGHT);
    CHECK_STATUS(outcome, 2);
    CHECK_CONTAINS(outcome->err, BAD_CONFIGS[_i][1]);
    ck_assert_str_eq(run_shell("ls night")->out, "n.ini\n");
}

TEST(files_with_no_row_in_common_are_one_report) {
    const Outcome *outcome = run_shell(
        "for f in logf expf; do ulpscope run $f --range 1:1 --json $f.json >/dev/null; done;"
        "ulpscope report logf.json expf.json --csv - | wc -l; ulpscope report logf.json <(cat "
        "logf.json) --csv - | wc -l");
    ck_assert_str_eq(outcome->out, "3\n2\n");
}

TEST(so_are_those_of_a_folder_and_each_keeps_its_own_replay) {
    write_c_file("a.c", "float my_logf(float x) { return x; }");
    write_c_file("b.c", "float my_sinf(float x) { return x; }");
    const Outcome *outcome = run_shell(
        "mkdir parts; go() { ulpscope run $2 --source mine=$3 --symbol my_{} --range 3:3 --json "
        "parts/$1.json >/dev/null; }; go 1 sinf b.c; go 2 logf a.c; ulpscope report parts;"
        "go 3 logf a.c; ulpscope report parts --csv - >&2");
    CHECK(strstr(outcome->out, "regression") == NULL, "%s", outcome->out);
    CHECK_CONTAINS(outcome->out, "2 results fail");
    CHECK_CONTAINS(outcome->err, "eval sinf 0x1.8p+1 --source mine=b.c");
    CHECK_CONTAINS(outcome->err, "eval logf 0x1.8p+1 --source mine=a.c");
}

TEST(nights_that_share_no_row_are_still_nights) {
    start("functions = sqrtf\nrange = 1:1\n");
    CHECK_STATUS(run_shell(NIGHT "; sed -i s/sqrtf/sqrt/ night/n.ini; " NIGHT), 1);
    CHECK_CONTAINS(run_shell("ulpscope report night/history")->out, "1 regression");
}

LOOP_TEST(an_interrupted_night_leaves_the_history_as_it_was, 3) {
    char expression[256];
    int number = (const int[]){SIGTERM, SIGINT, SIGHUP}[_i];
    signal(number, SIG_DFL);
    start(OWN_CODE "random = 100000\nfresh = 0\noracle = mpfr\nthreads = 1\n");
    PRINT_TO(expression,
             "({ static int calls; if (calls++ == 0) kill(getppid(), %d), usleep(300000); }), y",
             number);
    set_root(expression);
    const Outcome *outcome = run_shell("mkdir night/tmp; TMPDIR=$PWD/night/tmp " NIGHT);
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(outcome->err, "interrupted");
    CHECK_CONTAINS(outcome->err, "the partial results are in night/history/.interrupted.json");
    ck_assert_int_eq(count_runs(), 0);
    CHECK_STATUS(run_shell("rmdir night/tmp && ulpscope report night/history/.interrupted.json"),
                 0);
    start(OWN_CODE "random = 9\n");
    set_root("y");
    CHECK_CONTAINS(run_shell(NIGHT)->out, "This is the first run.");
}

TEST(so_does_one_that_waits_for_another) {
    start("functions = sqrt\n");
    const Outcome *outcome = run_shell(
        "mkdir night/history night/tmp; mkfifo night/said; exec 9>night/history/.lock; flock 9;"
        "TMPDIR=$PWD/night/tmp " NIGHT
        " 2>night/said 9>&- & { read -r; kill $!; cat; } <night/said;"
        "wait $!; status=$?; rmdir night/tmp && exit $status");
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(outcome->out, "interrupted while waiting");
}

// The first line comes after 5 s.
TEST(a_long_night_logs_its_progress) {
    start(OWN_CODE "random = 9\nfresh = 0\nthreads = 1\n");
    set_root(thorough() ? "({ static int calls; if (calls++ == 0) sleep(6); }), y" : "y");
    const Outcome *outcome = run_shell(NIGHT);
    CHECK_STATUS(outcome, 0);
    ck_assert_ptr_null(strpbrk(outcome->err, "\r\033"));
    if (thorough())
        CHECK_CONTAINS(outcome->err, "progress: sqrt");
}

TEST(what_a_night_leaves_unjudged_is_said) {
    start("functions = sqrt sqrtf* \nproviders =\nprofile = opencl-half\nrange = 1:1\nseed = 3\n");
    const Outcome *outcome = run_shell(NIGHT);
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->out, "had no bound to be judged by");
    CHECK_CONTAINS(outcome->err, "provider has no value");
    CHECK_CONTAINS(outcome->err, "--seed had no effect");
    CHECK(strstr(outcome->err, "--fresh") == NULL && strstr(outcome->err, "--replay") == NULL, "%s",
          outcome->err);
}
