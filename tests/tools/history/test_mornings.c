// What a night prints, and how the next one becomes green.
#include "tests/tools/history/planted.h"

#define NIGHT "ulpscope nightly night/n.ini"
#define MINE "library = ../my.so\nsymbol = my_{}\n"

static void start(const char *config) {
    build_planted_library();
    CHECK_STATUS(run_shell("rm -rf night && mkdir night"), 0);
    write_scratch("night/n.ini", config);
}

static int count_lines(const char *text) {
    int count = 0;
    for (; *text != '\0'; text++)
        count += *text == '\n';
    return count;
}

static const Outcome *check_quiet_night(const char *command) {
    const Outcome *outcome = run_shell(command);
    CHECK_STATUS(outcome, 0);
    CHECK(count_lines(outcome->out) == 5, "%s", outcome->out);
    return outcome;
}

#define FAULTY "FAULTS='2 3 1.00000000001 20 21 nan' "

TEST(the_second_morning_is_green_and_a_worse_one_is_not) {
    start(MINE "functions = sqrt sqrtf\nrange = 1:1e3\nbudget = 2000\nsearch = "
               "2000\nknown-failures = known\n");
    const Outcome *outcome = run_shell(FAULTY NIGHT " --write-known-failures night/known");
    CHECK_STATUS(outcome, 1);
    CHECK_CONTAINS(outcome->out,
                   "This is the first run; some results fail. Of 2 results, 2 fail.\n");
    for (int night = 0; night < (thorough() ? 50 : 2); night++)
        CHECK_CONTAINS(check_quiet_night(FAULTY NIGHT)->out,
                       "Nothing got worse. Of 2 results, 2 are known failures.\n");
    outcome = run_shell("FAULTS='2 3 1.000000000011 20 21 nan' " NIGHT);
    CHECK_STATUS(outcome, 1);
    CHECK_CONTAINS(outcome->out, "Something got worse: 1 regression; some results fail. Of 2 "
                                 "results, 1 fails and 1 is a known failure.\n");
    CHECK_CONTAINS(outcome->out, NIGHT " --accept --write-known-failures night/known\n");
    CHECK_STATUS(run_shell(NIGHT " --accept --write-known-failures night/known"), 0);
    check_quiet_night("FAULTS='2 3 1.000000000011 20 21 nan' " NIGHT);
}

// The second fault has one input in 2,500: none of the fixed ones, and some 24 of the fresh.
TEST(a_failure_elsewhere_is_news_even_if_only_fresh_inputs_meet_it) {
    start(
        MINE
        "functions = sqrt\nrange = 1:1024\nrandom = 200\nfresh = 60000\nknown-failures = known\n");
    CHECK_STATUS(run_shell("FAULTS='1 4 nan' " NIGHT " --write-known-failures night/known"), 1);
    const Outcome *outcome = run_shell("FAULTS='1 4 nan 700 702 nan' " NIGHT);
    CHECK_STATUS(outcome, 1);
    CHECK_CONTAINS(outcome->out, "Nothing got worse; some results fail");
    CHECK_CONTAINS(outcome->out, "by where it fails");
}

TEST(a_written_line_is_no_leave_to_get_worse) {
    start(MINE "functions = sqrtf\nrange = 1:1.001\nknown-failures = known\n");
    CHECK_STATUS(run_shell("FAULTS='1 1 nan' " NIGHT " --write-known-failures night/known"), 1);
    const Outcome *outcome = run_shell("FAULTS='1 1 nan 1 2 1.0000001' " NIGHT);
    CHECK_STATUS(outcome, 1);
    CHECK_CONTAINS(outcome->out, "REGRESSION, worse: sqrtf of ");
}

TEST(a_quiet_night_is_five_lines_whatever_it_finds) {
    start("functions = exp log sin cos tan cbrt expm1 log1p atan tanh\nrange = 1:9\nrandom = "
          "1\nfresh = 1\n"
          "max-ulp = 99\nknown-failures = known\n");
    write_scratch("night/known", "exp system\nlog system\nerf system\n");
    check_quiet_night(NIGHT "; sed -i 's/fresh = 1/fresh = 3000/' night/n.ini");
    const char *said = check_quiet_night(NIGHT)->out;
    CHECK_CONTAINS(said, "Nothing got worse. Of 10 results, 10 pass.\n");
    CHECK_CONTAINS(said, "New inputs found more in ");
    CHECK_CONTAINS(said, "now passes, like 1 more");
    CHECK_CONTAINS(said, "line 3 of the known failures, erf of system, matches no result");
}

#define OPEN_PRINTED_PATHS                                                                 \
    " | sed -En 's/^(Results:|Site:|The baseline is now) //p' >paths && test -s paths && " \
    "xargs ls <paths"

TEST(the_paths_that_it_prints_open_where_the_command_was_typed) {
    start("functions = sqrt\nrandom = 9\n");
    CHECK_CONTAINS(run_shell(NIGHT " --accept")->err, "no run in night/history to accept");
    CHECK_STATUS(run_shell(NIGHT OPEN_PRINTED_PATHS), 0);
    CHECK_STATUS(run_shell(NIGHT " --accept" OPEN_PRINTED_PATHS), 0);
    CHECK_CONTAINS(run_shell("cd night && ulpscope nightly n.ini")->out,
                   "\nSite: site/index.html\n");
    CHECK_STATUS(run_shell("cd night && ulpscope nightly <(cat n.ini)" OPEN_PRINTED_PATHS), 0);
    CHECK_STATUS(run_shell("echo \"site = $PWD/far\" >>night/n.ini; " NIGHT OPEN_PRINTED_PATHS), 0);
    const Outcome *outcome = run_shell("echo 'known-failures = absent' >>night/n.ini; " NIGHT);
    CHECK_STATUS(outcome, 2);
    CHECK_CONTAINS(outcome->err, "night/n.ini: cannot read absent");
}

TEST(news_leads_with_the_most_harmful_and_largest_change) {
    start(MINE "functions = sqrtf sqrt\nrange = 1:16\nrandom = 500\n");
    CHECK_STATUS(run_shell(NIGHT), 0);
    const Outcome *outcome = run_shell("FAULTS='1 8 1.000000000000001 9 10 1.0000002' " NIGHT);
    CHECK_STATUS(outcome, 1);
    const char *gross = strstr(outcome->out, "REGRESSION, worse: sqrt of ");
    const char *slight = strstr(outcome->out, "REGRESSION, worse: sqrtf of ");
    CHECK(gross != NULL && slight != NULL && gross < slight, "%s", outcome->out);
    CHECK_CONTAINS(gross, ":cpu: max ulp went from 0.500 to 1.4");
    CHECK_CONTAINS(gross, "on the 500 fixed inputs");
    CHECK_CONTAINS(gross, "e+09 ulp)\n");
    outcome = run_shell("FAULTS='1 8 1.000000000000001 9 10 1.0000002' " NIGHT " --summary");
    CHECK_STATUS(outcome, 1);
    CHECK(count_lines(outcome->out) == 5, "%s", outcome->out);
}

TEST(a_new_fault_beside_a_known_one_leads_to_a_bug_report) {
    start(MINE
          "functions = sqrtf\nrange = 1:64\nrandom = 500\nfresh = 500\nknown-failures = known\n");
    CHECK_STATUS(run_shell("FAULTS='1 4 2 8 16 inf' " NIGHT " --write-known-failures night/known"),
                 1);
    const Outcome *outcome = run_shell("FAULTS='1 4 2 8 16 inf 40 48 inf' " NIGHT);
    CHECK_STATUS(outcome, 1);
    CHECK_CONTAINS(outcome->out, "; not seen before: every x from 40 to 48\n");
    CHECK_CONTAINS(outcome->out, "p+5) gave inf");
    CHECK_CONTAINS(outcome->out, "For a bug report: ulpscope reproduce /");
    const char *index = run_shell("cat night/site/index.html")->out;
    CHECK_CONTAINS(index, "(gross error)");
    CHECK(strstr(index, "to fix") == NULL, "the regression is listed twice");
    CHECK_CONTAINS(index, "href=\"ulpscope-data/failures.json\"");
    CHECK_CONTAINS(index, "ulpscope reproduce failures.json sqrtf<");
    outcome = run_shell("cd night/site/ulpscope-data && ulpscope reproduce failures.json sqrtf");
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->out, "every x from 40 to 48");
    CHECK_STATUS(run_shell(NIGHT " && test ! -e night/site/ulpscope-data"), 0);
}
