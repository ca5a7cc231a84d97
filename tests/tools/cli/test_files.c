// No output is lost to another, to a closed stream or to a fork; and a file that cannot be used is
// refused with the real cause.
#include <signal.h>

#include "tests/harness/harness.h"
#include "tests/harness/same_run.h"

#define RUN "ulpscope run sqrtf --range 1:1 "
#define FRESH                                                                                  \
    "rm -rf here; mkdir here; cd here; "                                                       \
    "nightly() { { echo functions=sqrtf; echo range=1:1; echo $1; } >n.ini; ulpscope nightly " \
    "n.ini; }; "

static const char *const CLASHES[] = {
    RUN "--json q --csv q",
    RUN "--markdown q --junit ../here/./q",
    "ln -s . link; " RUN "--json q --csv link/q",
    "ln -s q link; " RUN "--csv link --json q",
    "ln kept link; " RUN "--json kept --csv link",
    RUN "--json - --csv kept >>kept",
    RUN "--checkpoint q --json ./q",
    RUN "--html site --json site/index.html",
    RUN "--html site --csv ./site/fn-sqrtf.html",
    RUN "--replay kept --csv ./kept",
    RUN "--source my.c --cflags '-O1 kept' --json kept",
    "mkdir runs; ln -s ../kept runs/1.json; ulpscope report runs --csv runs/1.json",
    "ulpscope diff kept kept --json q --markdown q",
    "nightly baseline=n.ini",
    "mkdir site; k=site/summary.md; echo >$k; nightly known-failures=$k"};

LOOP_TEST(two_names_of_one_file_are_refused, COUNT_OF(CLASHES)) {
    const Outcome *outcome = run_formatted(
        FRESH RUN "--json kept >/dev/null; cp kept copy; %s; status=$?; cmp kept copy "
                  "&& ! test -e q && exit $status",
        CLASHES[_i]);
    CHECK_STATUS(outcome, 2);
    CHECK(strstr(outcome->err, "overwrit") != NULL || strstr(outcome->err, "a page of") != NULL,
          "%s", outcome->err);
}

TEST(a_device_may_be_written_twice_and_a_run_may_replace_what_it_replays) {
    CHECK_STATUS(run_shell(FRESH RUN "--json /dev/null --csv /dev/null && " RUN "--json r && " RUN
                                     "--replay r --json r --html site --csv site/r.csv"),
                 0);
}

static const char *const WRITERS[] = {
    (RUN "--json out"),
    "ulpscope eval sqrtf 2 --json out",
    "ulpscope search sqrt --budget 99 --json out",
    "ulpscope merge 1.json --json out",
    "ulpscope diff 1.json 1.json --json out; test $? = 3",
    "ulpscope report 1.json --csv out",
    "ulpscope generate sqrtf --random 9 --output out",
    "ulpscope list formats --json out",
    "nightly && ! test -s history/.lock && cp history/*.json out"};

LOOP_TEST(closed_streams_cost_no_file, COUNT_OF(WRITERS)) {
    CHECK_STATUS(
        run_formatted(FRESH RUN
                      "--shard 1/1 --json 1.json; { %s; } <&- >&- 2>&- && test -s out && ! grep -a "
                      "'note:' out",
                      WRITERS[_i]),
        0);
}

TEST(an_answer_with_nowhere_to_go_is_no_success) {
    CHECK_STATUS(run_shell(RUN "--json - >&-"), 3);
    CHECK_STATUS(run_shell(RUN "--json /dev/stdout >&-"), 3);
    CHECK_STATUS(run_shell("ulpscope list >&-"), 3);
}

static const char *const FORKS[] = {
    "float my_sqrtf(float x) { if (x == 1) fork(); return sqrtf(x); }",
    "#include <sys/wait.h>\nfloat my_sqrtf(float x) { if (x == 1 && _Fork() > 0) wait(NULL); "
    "return sqrtf(x); }",
    "__attribute__((constructor)) static void start(void) { fork(); }\n"
    "float my_sqrtf(float x) { return sqrtf(x); }"};

LOOP_TEST(code_that_forks_has_one_row, COUNT_OF(FORKS)) {
    write_c_file("forks.c", FORKS[_i]);
    const Outcome *outcome =
        run_shell("set -o pipefail; ulpscope run sqrtf --source forks.c --cflags -D_GNU_SOURCE "
                  "--symbol my_{} --range 1:1.01 --rounding nearest,up --json - 2>&1 | cat");
    CHECK_STATUS(outcome, 0);
    ck_assert_uint_eq(json_array_size(json_at(outcome->json, "results")), 2);
    ck_assert_double_eq(number_at(outcome->json, "results/0/inputs"), 83887);
}

// As a library does that logs to a descriptor that it never opened.
TEST(code_that_writes_to_the_workers_channel_keeps_its_row) {
    write_c_file("logs.c", "float my_sqrtf(float x) { return sqrtf(x); }\n"
                           "double my_sqrt(double x) { return write(3, \"log\", 3); }");
    const Outcome *outcome = run_shell(
        "ulpscope run 'sqrt*' --format f32,f64 --source logs.c --symbol my_{} --range 1:1");
    CHECK_STATUS(outcome, 1);
    CHECK_CONTAINS(outcome->out, "1 pass, 1 fail");
}

TEST(a_signal_leaves_no_copy_of_a_pipe) {
    CHECK_STATUS(run_shell(FRESH
                           "mkdir tmp; mkfifo pipe; TMPDIR=$PWD/tmp ulpscope report pipe & exec "
                           "9>pipe; kill $!; wait $!; status=$?; rmdir tmp && exit $status"),
                 128 + SIGTERM);
}

// Root may write anywhere, so it first gives up that right.
TEST(a_folder_that_may_not_be_written_is_named_so) {
    const Outcome *outcome =
        run_shell(FRESH "mkdir -m 555 locked; $([ $UID != 0 ] || echo setpriv --bounding-set "
                        "-dac_override) " RUN "--html locked/site");
    CHECK_STATUS(outcome, 2);
    CHECK_CONTAINS(outcome->err, "locked/site: Permission denied");
}

TEST(a_library_for_another_machine_is_named_so) {
    const Outcome *outcome =
        run_shell(FRESH "cc -shared -o other.so -x c /dev/null; printf '\\363' | dd of=other.so "
                        "bs=1 seek=18 conv=notrunc status=none; " RUN "--library other.so");
    CHECK_STATUS(outcome, 2);
    CHECK_CONTAINS(outcome->err, "it is built for RISC-V");
}
