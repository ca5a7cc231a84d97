// diff, and known failures.
#include "tests/harness/harness.h"
#include "tests/harness/same_run.h"

// A run on 1 to 1000 of a sqrtf that is `steps` too high where `up` holds.
static void record(const char *name, const char *up, int steps) {
    char text[512];
    PRINT_TO(text,
             "float my_sqrtf(float x) { float y = sqrtf(x); for (int i = 0; (%s) && i < %d; i++) y "
             "= nextafterf(y, 99); return y; }",
             up, steps);
    write_c_file("my.c", text);
    PRINT_TO(text,
             "ulpscope run sqrtf --source my.c --symbol 'my_{}' --inputs <(seq 1000) --json %s",
             name);
    ck_assert_int_le(run_shell(text)->status, 1);
}

static const struct {
    const char *old, *new;
    int old_steps, new_steps, status;
    const char *change, *why, *input;
} CHANGES[] = {
    {"0", "x == 9", 0, 2, 1, "worse", "max ulp went from 0.498 to 2.000", "0x1.2p+3"},
    {"x == 9", "0", 2, 0, 0, "better", "max ulp went from 2.000 to 0.498", "0x1.2p+3"},
    {"x == 9", "x == 9", 2, 4, 1, "worse", "violations went from 0 to 1, at 2^3 <= x < 2^4",
     "0x1.2p+3"},
    {"x == 9", "x == 9 || x == 100", 2, 2, 1, "worse",
     "misrounded results went from 1 to 2, at 2^6 <= x < 2^7", NULL},
    {"x == 9 || x == 81", "x == 9 || x == 100", 2, 2, 0, "changed", "output bits changed", NULL},
    {"x == 9 || x == 81", "x == 9", 4, 5, 1, "worse", "max ulp went from 4.000 to 5.000",
     "0x1.2p+3"},
};

LOOP_TEST(a_change_is_named_with_its_input, COUNT_OF(CHANGES)) {
    record("old.json", CHANGES[_i].old, CHANGES[_i].old_steps);
    record("new.json", CHANGES[_i].new, CHANGES[_i].new_steps);
    const Outcome *outcome = run_shell("ulpscope diff old.json new.json --json -");
    CHECK_STATUS(outcome, CHANGES[_i].status);
    ck_assert_str_eq(text_at(outcome->json, "changes/0/change"), CHANGES[_i].change);
    CHECK_CONTAINS(text_at(outcome->json, "changes/0/why"), CHANGES[_i].why);
    ck_assert_pstr_eq(json_string_value(json_at(outcome->json, "changes/0/example/args/0")),
                      CHANGES[_i].input);
    ck_assert_str_eq(text_at(outcome->json, "environment/0/what"), "my.c:cpu file_checksum");
    CHECK_STATUS(run_shell("ulpscope diff old.json new.json --strict"),
                 !same_text(CHANGES[_i].change, "better"));
    outcome = run_shell("ulpscope diff new.json new.json --strict");
    CHECK_STATUS(outcome, 0);
    ck_assert_str_eq(outcome->out, "Since new.json: 1 same\n");
}

TEST(a_missing_result_is_a_regression_and_a_new_one_is_not) {
    CHECK_STATUS(run_shell("ulpscope run logf --range 1:1 --json one.json && ulpscope run logf "
                           "expf --range 1:1 --json two.json"),
                 0);
    const Outcome *outcome = run_shell("ulpscope diff two.json one.json");
    CHECK_STATUS(outcome, 1);
    CHECK_CONTAINS(outcome->out, "REGRESSION, missing: expf of system:cpu");
    outcome = run_shell("ulpscope diff one.json two.json");
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->out, "new: expf of system:cpu");
}

static const char *const OTHER_RUNS[][2] = {
    {"--random 99 --seed 7", "other seeds"},     {"--random 98", "other numbers"},
    {"--random 99 --range 1:2", "other ranges"}, {"--inputs <(seq 99)", "other kinds"},
    {"--random 99 --max-ulp 9", "other rules"},  {"--random 99 --check errno", "other rules"}};

LOOP_TEST(runs_that_are_not_comparable_are_no_pass, COUNT_OF(OTHER_RUNS)) {
    char line[256];
    PRINT_TO(line,
             "ulpscope run logf --random 99 --json old.json; ulpscope run logf %s --json new.json; "
             "ulpscope diff old.json new.json",
             OTHER_RUNS[_i][0]);
    const Outcome *outcome = run_shell(line);
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(outcome->out, OTHER_RUNS[_i][1]);
}

TEST(other_files_of_one_length_are_not_comparable) {
    CHECK_STATUS(run_shell("for i in 1 2; do ulpscope run logf --inputs <(echo $i) --json $i.json; "
                           "done; ulpscope diff 1.json 2.json"),
                 3);
}

static const struct {
    const char *old, *new, *known;
    int status;
    const char *said;
} EXCUSES[] = {
    {"good", "bad", "sqrtf my.c # ours", 0, "(a known failure)"},
    {"good", "bad", "\xef\xbb\xbf# ours\r\nsqrt*\t\"my.c:cpu\" all\r\n", 0, "(a known failure)"},
    {"good", "bad", "sqrtf system", 1, "matches no result"},
    {"good", "bad", "sqrtf my.c up", 1, "matches no result"},
    {"bad", "bad", "logf my.c", 1, "fails on 1 of "},
    {"bad", "worse", "sqrtf my.c", 1, "REGRESSION"},
    {"bad", "worse", "sqrtf my.c max-ulp=9", 0, "(a known failure)"},
    {"good", "worse", "sqrtf my.c max-ulp=5 violations=1", 1, "past the limits"},
    {"bad", "good", "sqrtf my.c", 0, "now passes"},
};

LOOP_TEST(a_known_failure_excuses_itself_alone, COUNT_OF(EXCUSES)) {
    char line[256];
    if (!is_file(scratch_file("worse"))) {
        record("good", "0", 0);
        record("bad", "x == 9", 4);
        record("worse", "x == 9", 8);
    }
    write_scratch("known", EXCUSES[_i].known);
    PRINT_TO(line, "ulpscope diff %s %s --known-failures known", EXCUSES[_i].old, EXCUSES[_i].new);
    const Outcome *outcome = run_shell(line);
    CHECK_STATUS(outcome, EXCUSES[_i].status);
    CHECK_CONTAINS(outcome->out, EXCUSES[_i].said);
}

TEST(a_run_takes_known_failures_too) {
    write_c_file("my.c",
                 "float my_logf(float x) { return x; }\nfloat my_expf(float x) { return x; }");
    CHECK_STATUS(run_shell("ulpscope run logf --source my.c --symbol 'my_{}' --range 3:3 "
                           "--known-failures <(echo logf my.c)"),
                 0);
    CHECK_STATUS(run_shell("ulpscope run logf expf --source my.c --symbol 'my_{}' --range 3:3 "
                           "--known-failures <(echo logf my.c)"),
                 1);
}

// sqrtf on -0, 1, 4 and 9, with the faults that the letters of $FAULTS name.
static const struct {
    const char *faults, *options, *known, *unlisted;
} CLASSES[] = {
    {"z", "", "sqrtf my.so zero-sign", NULL},
    {"n", "", "sqrtf my.so zero-sign", "nan-for-number"},
    {"zn", "", "sqrtf my.so zero-sign violations=9", "nan-for-number"},
    {"zn", "", "sqrtf my.so zero-sign\n* my.so nan-for-number", NULL},
    {"zn", "", "sqrtf my.so zero-sign\n* my.so", NULL},
    {"ze", "", "sqrtf my.so zero-sign", "numeric"},
    {"ze", "", "sqrtf my.so zero-sign max-ulp=9", NULL},
    {"zs", "", "sqrtf my.so zero-sign", NULL},
    {"ze", "--profile forgiving", "sqrtf my.so zero-sign", "numeric"},
    {"zn", "--profile forgiving", "sqrtf my.so nan-for-number", NULL},
    {"fs", "--check flags", "sqrtf my.so spurious-flag", NULL},
    {"fe", "--check flags", "sqrtf my.so spurious-flag", "numeric"},
    {"fz", "--check flags", "sqrtf my.so zero-sign", "spurious-flag"},
};

LOOP_TEST(a_line_that_names_classes_excuses_only_those, COUNT_OF(CLASSES)) {
    write_c_file("classes.c",
                 "#include <fenv.h>\n#include <string.h>\n"
                 "#define HAS(letter) (strchr(getenv(\"FAULTS\"), letter) != NULL)\n"
                 "float my_sqrtf(float x) { if (x == 9 && HAS('f')) feraiseexcept(FE_OVERFLOW);"
                 "return x == 0 && HAS('z') ? 0 : x == 4 && HAS('n') ? NAN : x == 9 && HAS('e') ? "
                 "0x1.80001p1f : x == 9 && HAS('s') ? 0x1.800002p1f : sqrtf(x); }");
    write_scratch("forgiving", "forgive = zero-sign\n[f32]\nsqrt: 3 ulp\n");
    write_scratch("known", CLASSES[_i].known);
    const Outcome *outcome = run_formatted(
        "test -f my.so || cc -shared -fPIC -o my.so classes.c -lm; FAULTS=%s ulpscope run sqrtf "
        "--library my.so --symbol my_{} --inputs <(printf '%%s\\n' -0 1 4 9) %s --known-failures "
        "known --json r.json --junit r.xml",
        CLASSES[_i].faults, CLASSES[_i].options);
    int status = CLASSES[_i].unlisted != NULL;
    CHECK_STATUS(outcome, status);
    if (CLASSES[_i].unlisted != NULL)
        CHECK_CONTAINS(strstr(outcome->out, "is not excused"), CLASSES[_i].unlisted);
    CHECK_STATUS(run_shell("ulpscope diff r.json r.json --known-failures known"), status);
    CHECK_STATUS(run_shell("grep -q '<failure' r.xml"), !status);
}

static const char *const BAD_FILES[][2] = {
    {"<(sed '0,/\"version\": 1/s//\"version\": 2/' x.json)", "version is 2, newer than"},
    {"<(head -c 900 x.json)", "damaged"},
    {"<(echo '[]')", "not ulpscope-results"},
    {"<(ulpscope eval logf 1 --json -)", "but ulpscope-eval"},
    {"<(grep -v '\"violations\"' x.json)", "result 1 has no valid \"violations\""},
    {"none.json", "cannot read none.json"},
    {"x.json --known-failures <(echo logf)", "line 1: expected a function and a provider"},
    {"x.json --known-failures <(echo; echo lgof system)", "line 2: no function is called 'lgof'"},
    {"x.json --known-failures <(echo logf system it is bad)", "not 'it'"},
    {"", "two results files"},
};

LOOP_TEST(a_bad_file_is_a_wrong_call, COUNT_OF(BAD_FILES)) {
    char line[256];
    PRINT_TO(line, "ulpscope run logf --range 1:1 --json x.json && ulpscope diff x.json %s",
             BAD_FILES[_i][0]);
    const Outcome *outcome = run_shell(line);
    CHECK_STATUS(outcome, 2);
    CHECK_CONTAINS(outcome->err, BAD_FILES[_i][1]);
}

TEST(a_file_that_powershell_saved_is_read) {
    CHECK_STATUS(run_shell("ulpscope run logf --range 1:1 --json x.json && ulpscope diff x.json "
                           "<(sed 's/$/\\r/' x.json | iconv -t UTF-16)"),
                 0);
}
