// Range, monotonicity, symmetry, quiet NaNs and tininess: against a plain loop, against the oracle,
// and as a user meets them.
#include <math.h>

#include "conformance/oracle/numbers.h"
#include "device_code/check/property_faults.h"
#include "tests/harness/blocks.h"
#include "tests/harness/harness.h"
#include "tests/harness/reproducers.h"
#include "tests/harness/same_run.h"
#include "tests/harness/samples.h"
#include "tests/harness/sloppy.h"
#include "tests/harness/sweeps.h"

#define ALL "range,monotonic,symmetry,nan"
#define CHECKED "check = " ALL "\n"

float my_tanhf(float x); // fixtures/rough.c

static bool fill_with_rough(void *context, const BatchCall *call, Error *error) {
    (void)context, (void)error;
    for (u32 at = 0; at < call->count; at++)
        ((float *)call->results)[at] = my_tanhf(((const float *)call->arguments[0])[at]);
    return true;
}

// With every width of vector, as a function and in batches, and in spans of any size.
TEST(the_counts_are_those_of_a_plain_loop) {
    const float low = 8.49F, high = SANITIZED ? 8.51F : 8.6F;
    u64 above = 0, falls = 0, uneven = 0, any = 0, first_fall = 0;
    for (u32 bits = float_bits(low); bits <= float_bits(high); bits++) {
        float x = bits_float(bits), y = my_tanhf(x);
        bool fell = y < my_tanhf(bits_float(bits - 1));
        first_fall = fell && falls == 0 ? bits : first_fall;
        above += y > 1;
        falls += fell;
        uneven += my_tanhf(-x) != -y;
        any += y > 1 || fell || my_tanhf(-x) != -y;
    }
    ck_assert(above > 0 && falls > 0 && uneven > 0);
    const CpuVariant *variants[MAX_CPU_VARIANTS];
    for (int i = 0, count = screening_variants(variants); i < count; i++) {
        Platform cpu = *test_platform(PLATFORM_CPU);
        cpu.state = (void *)variants[i];
        cpu.span_size = 777 + 9000 * (u32)i;
        Job job = test_job(function_named("tanhf"), ROUND_NEAREST, CHECKED "*: 100 ulp");
        job.kernels[0].address = (void *)my_tanhf;
        job.kernels[job.kernel_count++] =
            (Kernel){.kind = KERNEL_BATCH, .batch = {fill_with_rough, .size = 5000}};
        InputPlan plan = test_plan(job.function, PRINTED("%a:%a", low, high), 0);
        const Result *results = sweep_job(&cpu, &job, &plan, 1 + i).results;
        for (const Result *result = results; result < results + job.kernel_count; result++) {
            ck_assert_uint_eq(result->faults[CLASS_OUT_OF_RANGE], above);
            ck_assert_uint_eq(result->faults[CLASS_NON_MONOTONIC], falls);
            ck_assert_uint_eq(result->faults[CLASS_ASYMMETRIC], uneven);
            ck_assert_uint_eq(result->violations, any);
            ck_assert_uint_eq(result->wrong_values, 0);
            ck_assert_uint_eq(result->fault_examples[CLASS_NON_MONOTONIC].first->input.bits[0],
                              first_fall);
        }
    }
}

// The formats, the modes and the profiles take turns, or if thorough() each function is tried.
LOOP_TEST(screened_and_mpfr_agree, tested_function_count()) {
    static const char *const PROFILES[] = {
        CHECKED "*: 2 ulp", CHECKED "subnormals = may-flush\n*: 1e-3 relative",
        CHECKED "*: undefined if x in [-1, 0]\n*: 1 ulp", CHECKED "tininess = after\n*: 1 ulp"};
    const Function *function = tested_function(_i);
    bool has_range_of_pairs = list_has("atan2f atan2 hypotf16", function->name);
    if (!function->operation->has_screen ||
        (!thorough() && !has_range_of_pairs && _i % (SANITIZED ? 37 : 13) != 0))
        return;
    Job job = test_job(function, (Rounding)(_i / 3 % ROUNDING_COUNT),
                       PROFILES[_i / 5 % COUNT_OF(PROFILES)]);
    job.kernels[0] = sloppy_kernel(&job);
    InputPlan plan = plan_awkward(function, 300);
    check_screen_agrees(test_platform(PLATFORM_CPU), &job, &plan);
    input_plan_free(&plan);
    if (function->signature.arity > 1)
        return;
    plan = plan_around(function, _i % 2 == 0 ? 0.7 : -2, 1100);
    check_screen_agrees(test_platform(PLATFORM_CPU), &job, &plan);
}

static u64 correct_at(Oracle *oracle, u64 argument) {
    oracle_set_input(oracle, &(Input){{argument}});
    return oracle->correct.reference.correct;
}

static void check_correct_result(Oracle *oracle, u64 x) {
    const Task *task = oracle->task;
    u64 partners[PARTNER_COUNT];
    for (int i = 0; i < PARTNER_COUNT; i++)
        partners[i] = correct_at(oracle, partner_argument(format_of(task->signature.arguments[0]),
                                                          &task->rule.properties, x, i));
    u32 faults = property_faults(setup_of(task), (Input){{x}}, correct_at(oracle, x), partners);
    CHECK(faults == 0, "%s, rounding %s, has the faults %#x",
          input_text(oracle->exact.function, &(Input){{x}}).text, rounding_name(task->rounding),
          faults);
}

// At and beside the zeros, the infinities, and the places where a function turns or has a pole.
LOOP_TEST(a_correctly_rounded_function_has_no_fault, tested_function_count()) {
    static const double PLACES[] = {0,      INFINITY, 0.5,  1,        1.5,        2,     1001.5,
                                    M_PI_2, M_PI,     1.46, 3 * M_PI, 1e4 * M_PI, 0x1p52};
    const Function *function = tested_function(_i);
    Format format = format_of(function->format);
    for (int mode = 0; mode < ROUNDING_COUNT && function->properties != NULL; mode++) {
        if (!thorough() && (_i + _i / 8 + mode) % (SANITIZED ? 16 : 4) != 0)
            continue;
        Job job = test_job(function, (Rounding)mode, CHECKED "*: correctly rounded");
        job.task.rule.saturates = _i / 8 % 2 == 0;
        Oracle oracle;
        oracle_init(&oracle, function, &job.task);
        for (size_t i = 0; i < 8 * COUNT_OF(PLACES); i++) {
            u64 near =
                encoding_toward_zero(format, i / 4 % 2 == 0 ? PLACES[i / 8] : -PLACES[i / 8]);
            check_correct_result(&oracle, (near + i % 4 - 1) & format_all_bits(format));
        }
        for (u64 x = 0; thorough() && format.bits <= 16 && x <= format_all_bits(format); x++)
            check_correct_result(&oracle, x);
        oracle_clear(&oracle);
    }
}

// The pole at 1/2 is a subnormal of these formats.
LOOP_TEST(a_pole_among_the_subnormals_is_no_fault, 2) {
    const Function *function = function_named(_i == 0 ? "tanpi_e2m1" : "tanpi_e2m3");
    Job job = test_job(function, ROUND_NEAREST, CHECKED "*: correctly rounded");
    Oracle oracle;
    oracle_init(&oracle, function, &job.task);
    for (u64 x = 0; x <= format_all_bits(format_of(function->format)); x++)
        check_correct_result(&oracle, x);
    oracle_clear(&oracle);
}

// Every pair of binary16 numbers with no turn of the sine between them is held to its direction.
TEST(a_periodic_function_is_checked_in_every_half_period) {
    Format format = format_of(FORMAT_F16);
    Job job = test_job(function_named("sinf16"), ROUND_NEAREST, CHECKED);
    for (u64 position = 2; position < position_of(format, format_largest(format)); position++) {
        double before = format_value(format, encoding_at(format, position - 1));
        double x = format_value(format, encoding_at(format, position));
        Slope slope = slope_before(format, &job.task.rule.properties, x);
        bool turns = x - before > M_PI || (cos(before) > 0) != (cos(x) > 0);
        CHECK(slope.rises == (!turns && cos(x) > 0) && slope.falls == (!turns && cos(x) < 0),
              "at %a", x);
    }
}

#define ROUGH "tanhf --library %s --symbol my_tanhf --max-ulp 100 "

TEST(shards_and_mpfr_alone_give_the_same_row) {
    const char *line = PRINTED("ulpscope run " ROUGH "--check " ALL " --range 8.499:8.503",
                               built_file("libfixture.so"));
    json_t *whole = essence_of(run_formatted("%s --json -", line));
    ck_assert_double_gt(number_at(whole, "results/0/faults/non-monotonic"), 0);
    check_same_essence(json_incref(whole), run_formatted("%s --oracle mpfr --json -", line));
    check_same_essence(whole, run_formatted("for i in 1 2 3; do %s --shard $i/3 --json $i.json; "
                                            "done >log; ulpscope merge [123].json --json -",
                                            line));
}

// Each fault is at one input. The root falls at 3, and may not be called below 2.
static const char FAULTY[] =
    "#include <string.h>\n"
    "float my_sqrtf(float x) { if (x < 2) abort(); return sqrtf(x) * (x == 3 ? 1 - 2e-7f : 1); }\n"
    "float my_sinf(float x) { return sinf(x) * (x == 100 ? 1 + 1e-4f : 1); }\n"
    "float my_cosf(float x) { return x == 0x1p-20f ? 1 + 0x1p-23f : cosf(x); }\n"
    "double my_exp(double x) { return x != x ? x : exp(x); }\n";

static const struct {
    const char *run, *class, *shown;
} FAULTS[] = {
    {"sqrtf --range 2:3.1 --check monotonic", "non-monotonic", "monotonic: 0x1.7ffffep+1 gave "},
    {"sinf --inputs x --check monotonic", "non-monotonic", "monotonic: 0x1.8ffffep+6 gave "},
    {"sinf --inputs x --profile mine", "asymmetric", "asymmetric: -0x1.9p+6 gave "},
    {"cosf --inputs x --check range", "out-of-range", "out-of-range: beyond 0x1p+0"},
    {"exp --inputs x --check nan", "signalling-nan", "gave nan:0x7ff0000000000001 (signal"},
};

LOOP_TEST(a_fault_is_counted_replayed_excused_and_reproduced, COUNT_OF(FAULTS)) {
    write_c_file("my.c", FAULTY);
    write_scratch("x", _i == 4 ? "nan:0x7ff0000000000001\nnan\n1\n" : "100\n0x1p-20\n7\n");
    write_scratch("mine", "check = symmetry\n*: 1e4 ulp\n");
    const char *run = PRINTED("ulpscope run %s --source my.c --symbol 'my_{}' %s", FAULTS[_i].run,
                              _i == 2 ? "" : "--max-ulp 1e4");
    const Outcome *outcome = run_formatted(
        "rm -f known; %s --json r.json --write-known-failures known >out; cat out known", run);
    CHECK_CONTAINS(outcome->out, PRINTED("; 1 %s\n", FAULTS[_i].class));
    CHECK_CONTAINS(outcome->out, FAULTS[_i].shown);
    CHECK_CONTAINS(outcome->out, PRINTED("violations=1 %s=1", FAULTS[_i].class));
    if (!thorough() && _i != 0) // each step takes a compiler
        return;
    CHECK_STATUS(run_formatted("%s --known-failures known", run), 0);
    CHECK_CONTAINS(run_formatted("%s --summary", run)->out, "Broken properties (1):");
    outcome = run_shell("eval \"$(grep -m1 'ulpscope eval' out)\"");
    CHECK_STATUS(outcome, 1);
    CHECK_CONTAINS(outcome->out, FAULTS[_i].class);
    CHECK_STATUS(run_shell(WRITE_PROGRAM("") " && " RUN_PROGRAM), 1);
    write_c_file("my.c", "float my_sqrtf(float x) { return sqrtf(x); }\n"
                         "float my_sinf(float x) { return sinf(x); }\n"
                         "float my_cosf(float x) { return cosf(x); }\n"
                         "double my_exp(double x) { return exp(x); }\n");
    CHECK_STATUS(run_shell(RUN_PROGRAM), 0);
    outcome = run_formatted("%s --json mended.json >out; ulpscope diff mended.json r.json", run);
    CHECK_CONTAINS(outcome->out, "violations went from 0 to 1");
}

// The product of the first pair is 2^-126 (1 - 2^-46), which is tiny only before rounding. That of
// the second is 2^-126 (1 - 2^-24), which is tiny after it too, though it rounds up to 2^-126.
#define MUL(raises) "--source mul.c --symbol " raises " --max-ulp 1 "
#define JUST_BELOW "mulf 0x1.000002p-63 0x1.fffffcp-64 "
#define FURTHER_BELOW "mulf 0x1p-63 0x1.fffffep-64 "

// What follows `eval`, its status, and a part of its output.
static const struct {
    const char *words;
    int status;
    const char *shown;
} CLAIMS[] = {
    {JUST_BELOW MUL("raising") "--check flags", 0, "correct"},
    {JUST_BELOW MUL("silent") "--check flags", 0, "correct"},
    {JUST_BELOW MUL("raising") "--tininess before", 0, "correct"},
    {JUST_BELOW MUL("silent") "--tininess before", 1, "underflow missing"},
    {JUST_BELOW MUL("raising") "--tininess after", 1, "underflow spurious"},
    {JUST_BELOW MUL("silent") "--tininess after", 0, "correct"},
    {JUST_BELOW MUL("silent") "--tininess after --rounding up", 0, "correct"},
    {FURTHER_BELOW MUL("silent") "--tininess after", 1, "underflow missing"},
    {FURTHER_BELOW MUL("raising") "--tininess after", 0, "correct"},
    {"expf nan:0x7fa00000 --source mul.c --symbol quiet --check flags", 0, "correct"},
    {"expf nan:0x7fa00000 --source mul.c --symbol quiet --check nan,flags", 1, "invalid missing"},
    {"expf nan:0x7fa00000 --check nan,flags,errno", 0, "correct"},
    {"fabsf nan:0x7fa00000 --check nan", 0, "correct"},
    // Eigen 3.3.7's tanh, which is within the bound.
    {"tanhf -0x1.105936p+3 --got -0x1.000002p+0", 0, "numeric"},
    {"tanhf -0x1.105936p+3 --got -0x1.000002p+0 --check range", 1, "beyond -0x1p+0"},
    // Pi is rounded outward, which in binary32 is to nearest.
    {"atan2f 0 -1 --got 0x1.921fb6p+1 --check range", 0, "correct"},
    {"atan2f 0 -1 --got 0x1.921fb8p+1", 0, "numeric"},
    {"atan2f 0 -1 --got 0x1.921fb8p+1 --check range", 1, "beyond 0x1.921fb6p+1"},
    {"tanhf 1 --got 1 --check symmetry 2>&1", 2, "needs a provider to call"},
    {"tanhf 1 --check odd 2>&1", 2, "symmetry or nan, not 'odd'"},
    {"tanhf 1 --tininess never 2>&1", 2, "before or after"},
    {"expf 1 --check symmetry 2>&1", 0, "--check symmetry does not apply to expf"},
    {"expf 1 --check symmetry --rounding all 2>&1", 0, "does not apply to expf\n"},
    {"sinf 1 --check symmetry --rounding all 2>&1", 0, "does not apply to sinf up, sinf down\n"},
    {"j0f 5 --check monotonic 2>&1", 0, "past their first turns"},
};

LOOP_TEST(one_result_is_held_to_what_is_asked, COUNT_OF(CLAIMS)) {
    write_c_file(
        "mul.c",
        "#include <fenv.h>\n"
        "float silent(float x, float y) { feraiseexcept(FE_INEXACT); return 0x1p-126f; }\n"
        "float raising(float x, float y) { feraiseexcept(FE_UNDERFLOW); return silent(x, y); }\n"
        "float quiet(float x) { return NAN; }\n");
    const Outcome *outcome = run_formatted("ulpscope eval %s", CLAIMS[_i].words);
    CHECK_STATUS(outcome, CLAIMS[_i].status);
    CHECK_CONTAINS(outcome->out, CLAIMS[_i].shown);
}
