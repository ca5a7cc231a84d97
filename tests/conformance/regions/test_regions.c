// Faults are planted in known places, and a run must say where they are, and no more.
#include <math.h>
#include <stdlib.h>

#include "generators/generator.h"
#include "tests/harness/harness.h"
#include "tests/harness/reports.h"
#include "tests/harness/same_run.h"

static void build_library(void) {
    if (is_file(scratch_file("my.so")))
        return;
    write_c_file(
        "my.c",
        "#include <string.h>\n#include <unistd.h>\n"
        "static unsigned bits(float x) { unsigned b; memcpy(&b, &x, 4); return b; }\n"
        "static float low, high;\n"
        "__attribute__((constructor)) static void read_ends(void) {\n"
        "  if (getenv(\"LOW\")) low = atof(getenv(\"LOW\")), high = atof(getenv(\"HIGH\")); }\n"
        "float my_fabsf(float x) { return x >= low && x <= high ? -1 : fabsf(x); }\n"
        "float my_logf(float x) { return x > 0 && x < 0x1p-126f ? -1 : logf(x); }\n"
        "double my_log(double x) { return x > 0 && x < 0x1p-1022 ? -1 : log(x); }\n"
        "float my_cbrtf(float x) { return cbrtf(x) * (fabsf(x) >= 2 && fabsf(x) <= 128 ? 2 : 1); "
        "}\n"
        "float my_expm1f(float x) { return x == 0 ? 0 : expm1f(x); }\n"
        "float my_atanf(float x) {\n"
        "  return atanf(x) * (x >= 1 && x < 16 && bits(x) % 7 == 0 ? 1.00001f : 1); }\n"
        "float my_sqrtf(float x) { return x == 2 || x == 0x1p100f ? NAN : sqrtf(x); }\n"
        "float my_floorf(float x) { return x >= 1 && x < 2 && x != 0x1.2346p0f ? 7 : floorf(x); }\n"
        "float my_fmaxf(float x, float y) {\n"
        "  return fpclassify(x) == FP_SUBNORMAL || fabsf(y) >= 0x1p100f ? 0x1.234p9f : fmaxf(x, "
        "y); }\n"
        "float my_atan2f(float y, float x) { return y >= 1 && y <= 2 ? 9 : atan2(y, x); }\n"
        "float my_tanhf(float x) { return x > -1 && x < INFINITY ? NAN : tanh(x); }\n"
        "float my_erff(float x) { return erf(x) * (x < 0x1p-60 ? 1 : x < 4 ? 1.0002 : x < 8 ? 2 : "
        "1); }\n"
        "float my_expf(float x) { return x > 88.72283f ? 0x1.fffffep127f : x < -9 ? 1 : exp(x); }\n"
        "float my_truncf(float x) { return x > 2.02f ? 9 : x == 0x1.fe1234p0f ? 1.0001f :\n"
        "  x == 0x1.005678p1f ? 2.0001f : truncf(x); }\n"
        "float my_asinhf(float x) { return fabsf(x) < 0x1p-126f ? 0 * x : x == 3 ? NAN : asinh(x); "
        "}\n"
        "float my_copysignf(float x, float y) { return y < 0 ? -fabsf(x) : fabsf(x); }\n"
        "int my_ilogbf(float x) { return x > 0 && x < 0x1p-126f ? -127 : ilogbf(x); }\n"
        "float my_sinhf(float x) { if (x > 3 && x < 4) abort(); return x == 3 ? 0 : sinhf(x); }\n"
        "float my_coshf(float x) { if (x > 3 && x < 4) pause(); return x == 3 ? 0 : coshf(x); }\n");
    CHECK_STATUS(run_shell("cc -shared -fPIC my.c -o my.so -lm && printf '%s\\n' 1 2 3 >in"), 0);
}

#define MINE " --library my.so --symbol 'my_{}' --max-ulp 4 "
#define SAMPLE "--edges --random 20000"

static void check_places(const Outcome *outcome, const char *expected) {
    Text places = {0};
    size_t index = 0;
    const json_t *region = NULL;
    CHECK_STATUS(outcome, 1);
    json_array_foreach(json_at(outcome->json, "results/0/regions"), index, region)
        text_print(&places, "%s: %s\n", json_text(region, "kind"), json_text(region, "where"));
    ck_assert_str_eq(text_string(&places), expected);
    text_free(&places);
}

static const char *const PLACES[][2] = {
    {"logf " SAMPLE, "gross: every positive subnormal x\n"},
    {"log " SAMPLE, "gross: every positive subnormal x\n"},
    {"cbrtf " SAMPLE, "gross: every |x| from 2 to 128\n"},
    {"cbrtf --range 4:1000 " SAMPLE, "gross: every x from 4 to 128\n"},
    {"expm1f " SAMPLE, "zero-sign: only at -0\n"},
    {"atanf " SAMPLE, "bound: some x from 1 to 16\n"},
    {"sqrtf " SAMPLE, "nan-for-number: at 2\nnan-for-number: at 2^100\n"},
    {"atan2f --range 0.5:4 --range -inf:inf " SAMPLE, "gross: every y from 1 to 2\n"},
    {"tanhf " SAMPLE, "nan-for-number: every finite x from above -1 up\n"},
    {"copysignf " SAMPLE,
     "gross: every nonzero x, with y = -0 or -NaN\nzero-sign: at |x| = 0, y = -0 or -NaN\n"},
    // One input passes, which only the sweep's counts can show.
    {"floorf --range 1.125:1.25", "gross: most x from 1.12 to 1.25\n"},
};

LOOP_TEST(a_planted_fault_is_named_by_its_place, COUNT_OF(PLACES)) {
    build_library();
    check_places(run_formatted("ulpscope run %s" MINE "--json -", PLACES[_i][0]), PLACES[_i][1]);
}

// An end that is given as "above" or "below" a number is the float next to that.
static double read_end(const char *words, char **rest) {
    bool above = starts_with(words, "above "), below = starts_with(words, "below ");
    double end = strtod(words + (above || below ? strlen("above ") : 0), rest);
    return above || below ? nextafterf((float)end, above ? INFINITY : 0) : end;
}

LOOP_TEST(the_ends_of_a_failing_interval_are_exact, thorough() ? 200 : 6) {
    build_library();
    u64 state = random_state(random_key(7), (u64)_i);
    u64 first = 0x1000000 + random_next(&state) % 0x70000000;
    Format format = format_of(FORMAT_F32);
    double ends[] = {format_value(format, first),
                     format_value(format, first + 0x800000 + random_next(&state) % 0x8000000)};
    const Outcome *outcome = run_formatted(
        "LOW=%a HIGH=%a ulpscope run fabsf " SAMPLE MINE "--json -", ends[0], ends[1]);
    const json_t *regions = json_at(outcome->json, "results/0/regions");
    ck_assert_uint_eq(json_array_size(regions), 1);
    ck_assert_str_eq(text_at(regions, "0/share"), "every");
    ck_assert_double_eq(strtod(text_at(regions, "0/bounds/0/0/0"), NULL), ends[0]);
    ck_assert_double_eq(strtod(text_at(regions, "0/bounds/0/0/1"), NULL), ends[1]);
    // The words round inward.
    char *rest = NULL;
    const char *words = text_at(regions, "0/where");
    CHECK(starts_with(words, "every x from "), "%s", words);
    double low = read_end(words + strlen("every x from "), &rest);
    double high = read_end(rest + strlen(" to "), NULL);
    CHECK((float)low >= ends[0] && (float)high <= ends[1] && low < 1.01 * ends[0] &&
              high > 0.99 * ends[1],
          "%s", words);
}

TEST(the_summary_joins_formats_and_parts_causes) {
    build_library();
    const char *out = run_shell("ulpscope run logf log fmaxf " SAMPLE MINE)->out;
    CHECK_CONTAINS(out, "\n  where: large errors: every positive subnormal x (1,024 of 1,024 ");
    out = strstr(out, "Summary");
    CHECK_CONTAINS(out, "Gross errors (3):");
    CHECK_CONTAINS(out, "logf, log of my.so:cpu: ");
    CHECK_CONTAINS(out, "; every positive subnormal x (1,024 probes)");
    CHECK_CONTAINS(out, " subnormal x (1,024 probes)\n");
    CHECK_CONTAINS(out, " |y| from 2^100 up");
}

TEST(a_wide_failure_is_no_fringe_of_a_narrow_one) {
    build_library();
    const char *out = run_shell("ulpscope run erff --range 0:9 --summary " SAMPLE MINE)->out;
    CHECK_CONTAINS(out, "; every x from 4 to below 8 ");
    CHECK_CONTAINS(out, "; every x from 2^-60 to below 4 ");
}

// At its second input the function gives the largest number for a result that only just overflows.
TEST(a_forgiven_fault_is_not_shown_as_a_failure) {
    build_library();
    const Outcome *outcome = run_shell(
        "printf '%s\\n' -10 0x1.62e43p6 >near; printf 'forgive = overflow\\n*: 99 ulp\\n' >p; "
        "ulpscope run expf --inputs near --library my.so --symbol 'my_{}' --profile p");
    CHECK_CONTAINS(outcome->out, "fails on 1 of 2 inputs");
    CHECK(strstr(outcome->out, "expf(0x1.62e43p+6)") == NULL, "%s", outcome->out);
    for (int i = 0; i < 2; i++)
        CHECK_CONTAINS(
            run_formatted("ulpscope run expf --inputs near --library my.so --symbol 'my_{}' %s",
                          i == 0 ? "--max-ulp 99" : "--max-rel 1e-3")
                ->out,
            "first finite-for-inf: expf(0x1.62e43p+6)");
}

// The second failure is no example, and is known only from the count of its binade.
TEST(an_error_with_no_bound_makes_no_region_gross) {
    build_library();
    const Outcome *outcome =
        run_shell("echo '*: 1 ulp if x in [0, 2.02]' >p; ulpscope run truncf --range 1.98:2.03 "
                  "--library my.so --symbol 'my_{}' --profile p");
    CHECK_CONTAINS(outcome->out, "fails on 2 of ");
    CHECK(strstr(outcome->out, "large errors") == NULL, "%s", outcome->out);
}

TEST(flushing_is_named_once_and_only_where_it_is_the_cause) {
    build_library();
    const char *out = run_shell("ulpscope run asinhf ilogbf --edges --summary" MINE)->out;
    CHECK_CONTAINS(out, "(3 causes)");
    CHECK_CONTAINS(out, "; every subnormal |x| from 2^-137 up (1,024 probes); it flushes ");
    CHECK_CONTAINS(out, "NaN for a number; only at 3\n");
}

TEST(shards_and_threads_find_the_same_regions) {
    build_library();
#define RUN "ulpscope run atanf sqrtf fmaxf " SAMPLE MINE
    json_t *whole = essence_of(run_shell(RUN "--threads 1 --json -"));
    ck_assert_uint_gt(json_array_size(json_at(whole, "results/2/regions")), 1);
    check_same_essence(whole, run_shell("for i in 1 2 3; do " RUN "--shard $i/3 --json $i.json "
                                        ">/dev/null; done; ulpscope merge 3.json 1.json 2.json "
                                        "--json -"));
}

LOOP_TEST(a_crash_or_a_hang_beside_a_failure_changes_no_count, 2) {
    build_library();
    const Outcome *outcome = run_formatted("ulpscope run %s logf --inputs in" MINE "--json -",
                                           _i == 0 ? "sinhf" : "coshf --timeout 2");
    check_places(outcome, "gross: only at 3\n");
    ck_assert_double_eq(number_at(outcome->json, "results/0/inputs"), 3);
    ck_assert_double_eq(number_at(outcome->json, "results/0/violations"), 1);
    CHECK_CONTAINS(text_at(outcome->json, "results/0/note"), "crashed");
    ck_assert_str_eq(text_at(outcome->json, "results/1/verdict"), "pass");
}

TEST(pow_of_llvm_22_is_two_defects) {
    const Outcome *outcome =
        run_shell("ulpscope run pow --provider llvm-libm:cpu " SAMPLE " --summary");
    if (strstr(outcome->out, "llvm-libm:cpu 22.") == NULL)
        skip_test(NEED_PACKAGE, "llvm-libm 22 is not installed");
    CHECK_CONTAINS(outcome->out, "Gross errors (2):");
    ck_assert_uint_eq(occurrences(outcome->out, "  pow of llvm-libm"), 2);
    CHECK_CONTAINS(outcome->out, "subnormal x");
    CHECK_CONTAINS(outcome->out, "|y| from 2^");
}
