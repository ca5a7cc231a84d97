// Interruptions, and --checkpoint. The code under test sends the signals, so they come at a known
// place.
#include <signal.h>

#include "tests/harness/harness.h"
#include "tests/harness/same_run.h"

// Without the screen, 2,048 inputs are in a span.
#define RUN                                                                                    \
    "ulpscope run logf expf --source my.c --symbol 'my_{}' --provider system --range 1:1.003 " \
    "--oracle mpfr --threads 1 "
#define KEPT "--checkpoint kept.json "

// After the signal it dawdles, so that the run cannot end before it is halted.
static void arm_with_signal(const char *send) {
    char action[512];
    PRINT_TO(action,
             "if (armed && calls == 5000) %s; if (armed && calls >= 5000 && calls %% 2048 == 0) "
             "usleep(300000);"
             "if (getenv(\"RESUMED\") && x == 1) abort(); if (getenv(\"BROKEN\")) abort()",
             send);
    write_scripted_library(action);
    signal(SIGINT, SIG_DFL);
    remove(scratch_file("kept.json"));
}

// As from a terminal, to the worker too; and to the program alone.
static const char *const SIGNALS[] = {"{ kill(getppid(), SIGINT); raise(SIGINT); }",
                                      "kill(getppid(), SIGTERM)"};

LOOP_TEST(an_interrupted_run_shows_what_it_has_and_goes_on_from_there, COUNT_OF(SIGNALS)) {
    arm_with_signal(SIGNALS[_i]);
    json_t *whole = essence_of(run_shell(RUN "--json -"));
    const Outcome *outcome = run_shell("ARMED=1 " RUN KEPT "--json -");
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(text_at(outcome->json, "cut_short"), "interrupted");
    ck_assert(json_is_true(json_at(outcome->json, "results/1/complete")));
    ck_assert(json_is_false(json_at(outcome->json, "results/3/complete")));
    ck_assert_str_eq(text_at(outcome->json, "results/3/verdict"), "partial");
    ck_assert(number_at(outcome->json, "results/3/inputs") > 5000);
    check_same_essence(whole, run_shell("RESUMED=1 " RUN KEPT "--json -"));
}

TEST(without_a_checkpoint_it_still_prints_and_no_report_calls_it_a_pass) {
    arm_with_signal(SIGNALS[1]);
    const Outcome *outcome = run_shell("ARMED=1 " RUN "--max-ulp 9 --json cut.json");
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(outcome->out, "2 pass, 2 partial");
    CHECK_CONTAINS(run_shell("ulpscope report cut.json --markdown -")->out,
                   "cut short: interrupted");
}

// The sleep ends a chunk. The kill waits until that is on the disk.
TEST(after_sigkill_it_goes_on_from_the_last_chunk) {
    write_scripted_library(
        "if (armed && calls == 3000) usleep(1100000); if (getenv(\"RESUMED\") && x == 1) abort();"
        "if (armed && calls == 9000) { while (system(\"grep -q expf/ kept.json\")) usleep(10000); "
        "kill(getppid(), SIGKILL); pause(); }");
    json_t *whole = essence_of(run_shell("rm -f kept.json; " RUN "--json -"));
    CHECK_STATUS(run_shell("ARMED=1 " RUN KEPT "; exit $?"), 128 + SIGKILL);
    check_same_essence(json_deep_copy(whole), run_shell("RESUMED=1 " RUN KEPT "--json -"));
    check_same_essence(whole, run_shell("RESUMED=1 " RUN KEPT "--json -"));
}

TEST(a_passing_failure_does_not_spoil_the_checkpoint) {
    arm_with_signal(SIGNALS[1]);
    json_t *whole = essence_of(run_shell(RUN "--json -"));
    run_shell("ARMED=1 " RUN KEPT);
    const Outcome *outcome = run_shell("BROKEN=1 " RUN KEPT "--json -");
    CHECK_STATUS(outcome, 3);
    ck_assert_str_eq(text_at(outcome->json, "results/3/verdict"), "error");
    check_same_essence(whole, run_shell("RESUMED=1 " RUN KEPT "--json -"));
}

// b crashes in the first chunk, which the first sleep ends. The signal comes in the second.
TEST(beside_a_provider_that_crashes_the_others_go_on_and_it_is_tried_again) {
    const char *run = "ulpscope run expf --source a=my.c --source b=my.c --cflags b=-DB --symbol "
                      "'my_{}' --range 1:1.003 --oracle mpfr --threads 1 --json - ";
    write_scripted_library(
        "\n#ifdef B\nif (getenv(\"BROKEN\") && x == 0x1.00001p0f) abort();\n#else\n"
        "if (armed && x == 0x1.001p0f) usleep(1100000);"
        "if (armed && x == 0x1.006p0f) { kill(getppid(), SIGTERM); usleep(300000); }"
        "\n#endif\n");
    json_t *sound = essence_of(run_formatted("rm -f kept.json; %s", run));
    json_t *broken = essence_of(run_formatted("BROKEN=1 %s", run));
    CHECK_STATUS(run_formatted("BROKEN=1 ARMED=1 %s" KEPT, run), 3);
    json_t *kept = json_load_file(scratch_file("kept.json"), 0, NULL);
    ck_assert(number_at(json_object_get(json_at(kept, "steps"), "expf//0"), "left/0/0") > 0x3000);
    json_decref(kept);
    check_same_essence(broken, run_formatted("BROKEN=1 %s" KEPT, run));
    check_same_essence(sound, run_formatted("%s" KEPT, run));
}

TEST(a_search_goes_on_from_its_last_whole_restart) {
    const char *search = "ulpscope search expf --source my.c --symbol 'my_{}' --budget 16000 "
                         "--expeditions 4 --threads 1 --json -";
    write_scripted_library(
        "if (armed && calls == 1) usleep(1100000);"
        "if (armed && calls == 6000) { kill(getppid(), SIGTERM); usleep(500000); }");
    json_t *whole = essence_of(run_formatted("rm -f kept.json; %s", search));
    const Outcome *outcome = run_formatted("ARMED=1 %s " KEPT, search);
    CHECK_STATUS(outcome, 3);
    ck_assert(number_at(outcome->json, "results/0/inputs") > 4000);
    json_t *kept = json_load_file(scratch_file("kept.json"), 0, NULL);
    ck_assert(number_at(json_object_get(json_at(kept, "steps"), "expf//0"), "left/0/0") == 4000);
    json_decref(kept);
    check_same_essence(whole, run_formatted("%s " KEPT, search));
}

static const char *const REFUSALS[][2] = {
    {"go --rounding up", "Its rules"},
    {"go --random 5", "Its inputs"},
    {"go sinf", "Its functions"},
    {"go --shard 1/2", "Its shard"},
    {"go --provider musl", "Its providers"},
    {"echo '//' >>my.c; go", "another build of my.c"},
    {"echo 'float shift = 2;' >shift.h; go", "another build of my.c"},
    {"echo 'float more = 2;' >more.c; go", "another build of the library"},
    {"go --replay out.json", "would be overwritten"},
    {"seq 2 10 >in.txt; go", "has other inputs"},
    {"seq 10 >in.txt; go", "has other inputs"},
    {"sed -i 's/\"misrounded\": 9/\"misrounded\": 0/' kept.json; go", "is damaged"},
    {"truncate -s 900 kept.json; go", "is damaged"},
    {"sed -i 's/\"version\": 1,/\"version\": 2,/' kept.json; go", "version 2, newer"},
    {"echo notes >kept.json; go", "is not ulpscope-checkpoint"},
    {"go --csv ./kept.json", "is the checkpoint"},
};

TEST(that_of_another_command_or_build_is_refused_and_left_alone) {
    static const char START[] =
        "put() { [ \"$(cat $1 2>&1)\" = \"$2\" ] || echo \"$2\" >$1; }; seq 9 >in.txt; put shift.h "
        "'float shift = 1;';"
        "put more.c 'float more = 1;'; put my.c '#include \"shift.h\"\nfloat my_expf(float x) { "
        "return x + shift; }'; echo old "
        ">out.json; cp first.json kept.json;"
        "go() { cp kept.json before.json; ulpscope run expf --source my.c --symbol 'my_{}' "
        "--cflags more.c --inputs in.txt " KEPT "--json out.json \"$@\"; };";
    CHECK_STATUS(
        run_formatted(": >first.json; %s go; go; status=$?; cp kept.json first.json; exit $status",
                      START),
        1);
    for (size_t i = 0; i < COUNT_OF(REFUSALS); i++) {
        const Outcome *outcome = run_formatted(
            "%s %s; status=$?; cmp kept.json before.json && grep -qx old out.json && exit $status",
            START, REFUSALS[i][0]);
        CHECK_CONTAINS(outcome->err, REFUSALS[i][1]);
        CHECK_STATUS(outcome, 2);
        ck_assert_str_eq(outcome->out, "");
    }
}
