// Code under test that uses MPFR, GMP or the locale gets the verdict that it deserves.
#include <locale.h>
#include <math.h>

#include "conformance/include/ulpscope.h"
#include "conformance/oracle/reference.h"
#include "tests/harness/harness.h"
#include "tests/harness/same_run.h"

// Binary32 by MPFR's exponent range, which `range` sets for each call, or `on_load` once.
static void build_library(const char *range, const char *on_load) {
    Text code = {0};
    text_print(
        &code,
        "#include <mpfr.h>\n"
        "static void range(int emin) { mpfr_set_emin(emin); mpfr_set_emax(128); "
        "mpfr_set_default_prec(24); }\n"
        "static void *tagged(size_t n) { return (char *)malloc(n + 16) + 16; }\n"
        "static void *retagged(void *p, size_t o, size_t n) { return (char *)realloc((char *)p - "
        "16, n + 16) + 16; }\n"
        "static void untagged(void *p, size_t n) { free((char *)p - 16); }\n"
        "__attribute__((constructor)) static void on_load(void) { %s; }\n"
        "#define BODY(call) { %s; mpfr_t r; mpfr_init(r); mpfr_set_flt(r, x, MPFR_RNDN); \\\n"
        "  mpfr_subnormalize(r, call, MPFR_RNDN); x = mpfr_get_flt(r, MPFR_RNDN); mpfr_clear(r); "
        "\\\n"
        "  mpfr_free_cache(); return x; }\n"
        "float my_expf(float x) BODY(mpfr_exp(r, r, MPFR_RNDN))\n"
        "float my_jnf(int n, float x) BODY(mpfr_jn(r, n, r, MPFR_RNDN))\n",
        on_load, range);
    write_c_file("my.c", text_string(&code));
    text_free(&code);
    CHECK_STATUS(run_shell("cc -shared -fPIC my.c -o my.so -lmpfr -lgmp"), 0);
}

#define MINE " --library my.so --symbol 'my_{}' --json - "

static const char *const CORRECT[][2] = {
    {"range(-148)", ""},
    {"", "range(-148)"},
    {"range(-148)", "mp_set_memory_functions(tagged, retagged, untagged)"}};

LOOP_TEST(a_correct_library_passes, COUNT_OF(CORRECT)) {
    const char *run =
        "ulpscope run expf --range -104:-86 --edges --random 9000 --profile correctly-rounded" MINE
        "%s";
    build_library(CORRECT[_i][0], CORRECT[_i][1]);
    const Outcome *outcome = run_formatted(run, "--threads 3");
    CHECK_STATUS(outcome, 0);
    check_same_essence(essence_of(outcome), run_formatted(run, "--oracle mpfr"));
}

// Its results are subnormal, and its range has none.
TEST(a_wrong_exponent_range_is_not_taken_for_ours) {
    build_library("range(-125)", "");
    const Outcome *outcome = run_shell(
        "ulpscope run jnf --range 10:10 --range 0.0005:0.001 --random 200 --max-ulp 1" MINE);
    CHECK_STATUS(outcome, 1);
    ck_assert(number_at(outcome->json, "results/0/violations") > 150);
}

static mpfr_exp_t emin_seen;
static float careful_expf(float x) {
    emin_seen = mpfr_get_emin();
    return (float)exp((double)x);
}

TEST(the_c_library_leaves_its_callers_state_alone) {
    ulpscope_run *run = NULL;
    mpfr_exp_t emin = mpfr_get_emin();
    mpfr_set_emin(-20);
    mpfr_clear_flags();
    ck_assert_int_eq(ulpscope_run_new("expf",
                                      "--range -100:-1e-9 --edges --threads 1 --max-ulp 0.6", &run,
                                      NULL),
                     ULPSCOPE_PASS);
    ulpscope_status status = ulpscope_run_function(run, (ulpscope_function)careful_expf);
    bool kept = mpfr_get_emin() == -20 && emin_seen == -20 && mpfr_flags_save() == 0;
    mpfr_set_emin(emin);
    CHECK(status == ULPSCOPE_PASS && kept, "%s", ulpscope_run_summary(run));
    CHECK_CONTAINS(ulpscope_run_json(run), "-0x1.12e0bep-30");
    ulpscope_run_free(run);
}

TEST(a_decimal_comma_changes_nothing) {
    if (run_shell("localedef -i de_DE -f UTF-8 ./comma")->status != 0)
        skip_test(NEED_PACKAGE, "there is no German locale (Debian: locales)");
    write_c_file("comma.c", "#include <locale.h>\n"
                            "__attribute__((constructor)) static void on_load(void) { if "
                            "(getenv(\"COMMA\") && !setlocale(LC_ALL, \"comma\")) abort(); }\n"
                            "float my_logf(float x) { return logf(x) * 1.000001f; }");
    const char *run = "LOCPATH=$PWD %s ulpscope run logf --range 1.5:1.51 --max-ulp 2.5 --source "
                      "comma.c --symbol my_logf --json -";
    json_t *plain = essence_of(run_formatted(run, ""));
    ck_assert(number_at(plain, "status") == 1);
    check_same_essence(plain, run_formatted(run, "COMMA=1"));
}
