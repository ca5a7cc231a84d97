// A printed command tests the same code again, from any folder and with no variable set.
#include "tests/harness/harness.h"
#include "tests/harness/same_run.h"

// Each makes project/n.ini, and gives what goes before the night's command.
static const char *const NIGHTS[] = {
    "echo 'source = my.c' >>n.ini; cp wrong.c my.c",
    "echo \"source = $PWD/my.c\" >>n.ini; echo '#include <wrong.c>' >my.c; echo 'cflags = -I.' "
    ">>n.ini",
    "echo \"source = $PWD/my.c\" >>n.ini; echo '#include <wrong.c>' >my.c; export CPATH=$PWD",
    "printf '[f32]\\nsqrt: 0.1 ulp\\n' >strict; echo 'profile = strict' >>n.ini;"
    "echo \"source = $PWD/wrong.c\" >>n.ini",
    "mkdir lib; cc -shared -fPIC -Dsqrtf=inner -o lib/libinner.so wrong.c; echo 'float "
    "inner(float);"
    "float sqrtf(float x) { return inner(x); }' >my.c; cc -shared -fPIC -o my.so my.c -Llib "
    "-linner;"
    "echo \"library = $PWD/my.so\" >>n.ini; export LD_LIBRARY_PATH=/usr/share:$PWD/lib"};

LOOP_TEST(the_commands_of_a_night_replay_anywhere, COUNT_OF(NIGHTS)) {
    const Outcome *outcome = run_formatted(
        "rm -rf 'a project'; mkdir 'a project'; (cd 'a project'; printf 'functions = "
        "sqrtf\\nrange = 2:2\\n' >n.ini; echo 'float sqrtf(float x) { return x; }' >wrong.c; %s;"
        "cd ..; ulpscope nightly 'a project/n.ini') >said; ulpscope report 'a project/history' "
        ">>said; grep -o 'env .*ulpscope eval [^`]*' said >commands; wc -l <commands; ! grep "
        "/usr/share commands && cd / && while read -r line; do (eval \"$line\" >/dev/null); echo "
        "$?; done <\"$OLDPWD/commands\"",
        NIGHTS[_i]);
    CHECK(same_text(outcome->out, "2\n1\n1\n"), "%s%s", outcome->out, outcome->err);
}

TEST(a_run_names_its_folder_only_for_other_places) {
    write_c_file("my.c", "float my_sqrtf(float x) { return x; }");
    const Outcome *outcome = run_shell(
        "unset CC; ulpscope run sqrtf --source my.c --symbol my_{} --range 2:2 --json new.json");
    CHECK_CONTAINS(outcome->out, "ulpscope eval sqrtf");
    CHECK(strstr(outcome->out, "env -C") == NULL, "%s", outcome->out);
    outcome = run_shell("ulpscope run sqrtf --range 2:2 --json old.json; cp \"$(command -v "
                        "ulpscope)\" program; mkdir other; cd other; ../program diff ../old.json "
                        "../new.json | grep -o 'env -C.*my.c.*' >command; . ./command");
    CHECK_STATUS(outcome, 1);
    CHECK_CONTAINS(outcome->out, "my.c");
}

TEST(a_recorded_result_that_went_missing_replays_with_what_it_was) {
    const Outcome *outcome = run_shell(
        "ulpscope run sqrtf --inputs <(echo 4) --outputs <(echo 2) --json old.json;"
        "ulpscope run sqrtf --range 4:4 --json new.json; ulpscope diff old.json new.json");
    CHECK_CONTAINS(outcome->out, "eval sqrtf 0x1p+2 --got 0x1p+1");
}
