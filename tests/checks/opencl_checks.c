#include "tests/checks/opencl_checks.h"

#include <stdlib.h>

#include "tests/harness/harness.h"
#include "tests/harness/program.h"
#include "tests/harness/sweeps.h"

#define JSON "--json", "-"

void use_opencl(void) {
    setenv("POCL_CACHE_DIR", built_file("pocl"), 0);
    test_platform(PLATFORM_OPENCL);
}

static const char *field(const Outcome *outcome, size_t row, const char *key) {
    return json_text(result_row(outcome, row), key);
}

// One of each signature that is not C's, or has a pointer or an integer. The count is no whole
// number of work groups.
static void screens_and_threads_agree_with_mpfr(void) {
#define RUN                                                                                       \
    "run", "sincosf.cos", "pownf", "frexp.exponent", "--random", "20011", "--provider", "opencl", \
        JSON
    const Outcome *outcome = ULPSCOPE(RUN, "--threads", "3");
    CHECK_STATUS(outcome, 0);
    json_t *screened = comparable_rows(outcome);
    ck_assert_uint_eq(json_array_size(screened), 3);
    const json_t *facts = json_object_get(
        json_object_get(json_object_get(outcome->json, "environment"), "platforms"), "opencl");
    CHECK(*json_text(facts, "device") != '\0' && *json_text(facts, "driver") != '\0' &&
              json_is_boolean(json_object_get(json_object_get(facts, "subnormals"), "f32")),
          "facts are missing");
    ck_assert_str_eq(json_text(facts, "device"),
                     json_text(test_platform(PLATFORM_OPENCL)->facts, "device"));
    outcome = ULPSCOPE(RUN, "--threads", "1", "--oracle", "mpfr");
    static const char *const FIELDS[] = {"verdict", "inputs", "misrounded", "max_ulp", "worst"};
    for (size_t row = 0; row < 3; row++)
        for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
            CHECK(json_equal(json_object_get(json_array_get(screened, row), FIELDS[i]),
                             json_object_get(result_row(outcome, row), FIELDS[i])),
                  "%s of row %zu", FIELDS[i], row);
    json_decref(screened);
}

// Side by side, and with the checker beside them, which must still see the subnormals.
static void only_the_flushing_variant_flushes(void) {
    const Outcome *outcome =
        ULPSCOPE("run", "mulf", "--range", "1e-20:2e-20", "--range", "1e-20:2e-20", "--random",
                 "2^15", "--provider", "opencl-ftz,opencl,system", JSON);
    for (size_t row = 0; row < 3; row++)
        ck_assert_uint_eq(json_count_at(result_row(outcome, row), "misrounded"),
                          row == 0 ? 1 << 15 : 0);
}

static const char *write_project(const char *header) {
    static Path file;
    Error error;
    CHECK_OK(make_folders(scratch_file("it's $x"), &error));
    write_scratch("it's $x/terms.h", header);
    PRINT_TO(file, "%s",
             write_scratch("it's $x/my \"own\" >.cl",
                           "#include \"terms.h\"\n"
                           "// double sin(double x) is not here.\n"
                           "double log(double x) { return sin(0 * x) + TERM + FLAG; }\n"
                           "double exp(double x) { return x; }\n"
                           "void my_sincosf(float x, float *s, float *c) { *s = x; }\n"));
    return file;
}

static void a_source_is_never_stale(void) {
    static const char *const CASES[][2] = {{"#define TERM 1\n", "0x1.8p+1"},
                                           {"#define TERM 2\n", "0x1p+2"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        ck_assert_str_eq(field(ULPSCOPE("eval", "log", "1", "--source", write_project(CASES[i][0]),
                                        "--cflags", "-DFLAG=2", JSON),
                               0, "got"),
                         CASES[i][1]);
}

static void no_built_in_stands_in_and_no_result_is_made_up(void) {
    const char *file = write_project("#define TERM 1\n#define FLAG 0\n");
    const Outcome *outcome = ULPSCOPE("eval", "sin", "1", "--source", file, JSON);
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(field(outcome, 0, "reason"), "does not define the function sin");
    outcome = ULPSCOPE("run", "sincosf.cos", "--random", "999", "--source", file, "--symbol",
                       "my_{}", JSON);
    ck_assert_uint_eq(json_count_at(json_object_get(result_row(outcome, 0), "faults"), "unwritten"),
                      999);
}

static void other_types_are_not_converted(void) {
    const char *file = write_scratch("wide.cl", "double my_expf(double x) { return exp(x); }");
    const Outcome *outcome =
        ULPSCOPE("eval", "expf", "1", "--source", file, "--symbol", "my_{}", JSON);
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(field(outcome, 0, "reason"), "conflicting types");
}

static void a_compiler_error_names_the_line_and_costs_one_row(void) {
    const char *file =
        write_scratch("$broken.cl", "\n\nfloat mulf(float x, float y) { return z9; }");
    const Outcome *outcome =
        ULPSCOPE("eval", "mulf", "2", "3", "--provider", "opencl", "--source", file, JSON);
    CHECK_STATUS(outcome, 3);
    size_t broken = same_text(field(outcome, 0, "provider"), "opencl");
    ck_assert_str_eq(field(outcome, !broken, "verdict"), "pass");
    ck_assert_str_eq(field(outcome, broken, "verdict"), "error");
    CHECK_CONTAINS(field(outcome, broken, "reason"), "$broken.cl:3:");
    CHECK_CONTAINS(field(outcome, broken, "reason"), "z9");
}

// A changed mode would get a note, and a launch for each input.
static void a_directed_conversion_leaves_the_mode_alone(void) {
    const Outcome *outcome = ULPSCOPE("run", "f32_to_i32", "--provider", "opencl", "--rounding",
                                      "up", "--range", "1:1.0001");
    CHECK_STATUS(outcome, 0);
    CHECK(strstr(outcome->out, "floating-point mode") == NULL, "%s", outcome->out);
}

void check_opencl(int which) {
    static void (*const CHECKS[OPENCL_CHECK_COUNT])(void) = {
        screens_and_threads_agree_with_mpfr,
        only_the_flushing_variant_flushes,
        a_source_is_never_stale,
        no_built_in_stands_in_and_no_result_is_made_up,
        a_compiler_error_names_the_line_and_costs_one_row,
        other_types_are_not_converted,
        a_directed_conversion_leaves_the_mode_alone};
    use_opencl();
    CHECKS[which]();
}
