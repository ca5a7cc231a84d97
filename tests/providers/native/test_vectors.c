// --library with vector entry points.
#include <stdlib.h>

#include "providers/native/vector_abi.h"
#include "tests/harness/harness.h"
#include "tests/harness/same_rows.h"
#include "tests/harness/same_run.h"

#ifdef HAVE_VECTOR_FIXTURE
#define LIBRARY "--library", built_file("libvectors.so")
#define SSE(symbol) LIBRARY, "--symbol", symbol, "--json", "-", "--vector"
// No whole number of vectors.
#define SAMPLE "--random", "1003", "--provider", "system", "--json", "-"

// A process is slow to start under the sanitizers, so there only the first few cases run.
#define CASES(count, sanitized) (SANITIZED ? (sanitized) : (count))

static const InstructionSet SETS[] = {SET_SSE2, SET_AVX, SET_AVX2, SET_AVX512};

// The lanes are for the sets b, c, d and e.
static const struct {
    const char *function, *parameters, *masks;
    int lanes[4], rows;
} MANGLED[] = {
    {"expf", "v", "NM", {4, 8, 8, 16}, 1},     {"pow", "vv", "NM", {2, 4, 4, 8}, 1},
    {"fmaf", "vvv", "N", {4, 8, 8, 16}, 1},    {"ldexpf", "vv", "NM", {4, 8, 8, 16}, 1},
    {"ldexp", "vv", "N", {2, 4, 4, 8}, 1},     {"ilogb", "v", "NM", {4, 4, 8, 16}, 1},
    {"sincosf", "vvv", "N", {4, 8, 8, 16}, 2}, {"sincos", "vl8l8", "NM", {2, 4, 4, 8}, 2},
    {"frexp", "vl4", "N", {2, 4, 4, 8}, 2},    {"remquof", "vvv", "N", {4, 8, 8, 16}, 2},
};

LOOP_TEST(mangled_names_give_the_scalar_results, COUNT_OF(MANGLED)) {
    for (size_t set = SANITIZED; set < CASES(COUNT_OF(SETS), 2); set++) // AVX's take most registers
        for (const char *mask = MANGLED[_i].masks; *mask != '\0'; mask += CASES(1, strlen(mask))) {
            char symbol[64];
            PRINT_TO(symbol, "_ZGV%c%c%d%s_abi_{}", "bcde"[set], *mask, MANGLED[_i].lanes[set],
                     MANGLED[_i].parameters);
            const Outcome *outcome = ULPSCOPE("run", MANGLED[_i].function, SAMPLE, LIBRARY,
                                              "--symbol", symbol, "--vector", "mixed");
            if (cpu_has(SETS[set]))
                check_pairs_agree(outcome, (size_t)MANGLED[_i].rows);
            else
                CHECK_CONTAINS(json_text(result_row(outcome, 1), "reason"), "this CPU lacks");
        }
}

static const struct {
    const char *option, *symbol, *file;
    InstructionSet set;
} PLAIN[] = {
    {"sse", "v128_{}", "libvectors.so", SET_SSE2},
    {"128,mixed", "v128_{}", "libvectors_static.a", SET_SSE2},
    {"avx,alone", "v256_{}", "libvectors.so", SET_AVX},
    {"avx2", "v256_{}", "libvectors_static.a", SET_AVX2},
    {"mixed,256", "v256_{}", "libvectors.so", SET_AVX2},
    {"avx512", "v512_{}", "libvectors.so", SET_AVX512},
    {"512,mixed", "v512_{}", "libvectors_static.a", SET_AVX512},
};

LOOP_TEST(plain_vectors_give_the_scalar_results, CASES(COUNT_OF(PLAIN), 2)) {
    const Outcome *outcome = ULPSCOPE("run", "expf", "pow", "ldexpf", "modff", "sincos", SAMPLE,
                                      "--library", built_file(PLAIN[_i].file), "--symbol",
                                      PLAIN[_i].symbol, "--vector", PLAIN[_i].option);
    if (cpu_has(PLAIN[_i].set)) {
        check_pairs_agree(outcome, 7);
    } else {
        CHECK_STATUS(outcome, 3);
        CHECK_CONTAINS(json_text(result_row(outcome, 1), "reason"), "this CPU lacks");
    }
}

TEST(a_mangled_name_needs_no_option_even_in_an_archive) {
    check_pairs_agree(ULPSCOPE("run", "expf", SAMPLE, "--library",
                               built_file("libvectors_static.a"), "--symbol", "_ZGVbN4v_abi_{}"),
                      1);
}

TEST(lanes_may_be_binary16) {
    CHECK_STATUS(
        ULPSCOPE("run", "sqrtf16", "--profile", "correctly-rounded", SSE("v128_{}"), "sse"), 0);
}

TEST(every_lane_is_tested_on_every_input) {
    int lanes = cpu_has(SET_AVX512) ? 16 : cpu_has(SET_AVX) ? 8 : 4;
    for (int lane = 0; lane < CASES(lanes, 1); lane++) {
        char number[8];
        PRINT_TO(number, "%d", lane);
        setenv("FAULTY_LANE", number, 1);
        const Outcome *outcome = ULPSCOPE("run", "expf", "--range", "1.4999:1.5",
                                          SSE(lane < 4   ? "v128_{}"
                                              : lane < 8 ? "v256_{}"
                                                         : "v512_{}"),
                                          lane < 4   ? "sse"
                                          : lane < 8 ? "avx"
                                                     : "avx512");
        ck_assert_uint_eq(json_count_at(result_row(outcome, 0), "violations"), 1);
        ck_assert_str_eq(first_argument(result_row(outcome, 0), "first_violation"), "0x1.8p+0");
    }
}

static const char *const COMPANIES[] = {"sse", "sse,alone", "sse,mixed"};

LOOP_TEST(a_slow_path_for_all_lanes_disturbs_nothing, CASES(COUNT_OF(COMPANIES), 1)) {
#define RUN "run", "expf", "--random", "30011", SSE("slow_path_{}"), COMPANIES[_i]
    json_t *screened = comparable_rows(ULPSCOPE(RUN, "--threads", "1"));
    json_t *threaded = comparable_rows(ULPSCOPE(RUN, "--threads", "3"));
    ck_assert(json_equal(screened, threaded));
    const json_t *row = json_array_get(screened, 0);
    const json_t *exact = result_row(ULPSCOPE(RUN, "--oracle", "mpfr"), 0);
    ck_assert_uint_eq(json_count_at(exact, "misrounded"), json_count_at(row, "misrounded"));
    ck_assert(json_equal(json_object_get(exact, "worst"), json_object_get(row, "worst")));
    // Only `alone` never meets the slow path.
    ck_assert_int_eq(json_real_value(json_object_get(row, "max_ulp")) > 0.9, _i != 1);
    const Outcome *replay =
        ULPSCOPE("eval", "expf", first_argument(row, "worst"), SSE("slow_path_{}"), COMPANIES[_i]);
    ck_assert_str_eq(json_text(result_row(replay, 0), "got"),
                     json_text(json_object_get(row, "worst"), "got"));
    json_decref(screened);
    json_decref(threaded);
}

static const char *const MEDDLERS[] = {"swapping_{}", "infectious_{}"};

LOOP_TEST(lanes_that_disturb_each_other_fail_and_replay, CASES(COUNT_OF(MEDDLERS), 1)) {
    CHECK_STATUS(ULPSCOPE("run", "expf", "--range", "1:1.001", SSE(MEDDLERS[_i]), "sse,alone"), 0);
    const Outcome *outcome =
        ULPSCOPE("run", "expf", "--range", "1:1.001", SSE(MEDDLERS[_i]), "sse");
    CHECK_STATUS(outcome, 1);
    char input[32];
    PRINT_TO(input, "%s", first_argument(result_row(outcome, 0), "first_violation"));
    CHECK_STATUS(ULPSCOPE("eval", "expf", input, SSE(MEDDLERS[_i]), "sse"), 1);
}

// However many lanes are wrong, and whichever.
LOOP_TEST(the_worst_lane_counts, CASES(15, 2)) {
    const char *run = "WRONG_LANES=%d ulpscope %s --library %s --symbol 'some_lanes_{}' --vector "
                      "sse,alone --json - %s";
    Path library;
    ck_assert_ptr_nonnull(realpath(built_file("libvectors.so"), library));
    const Outcome *outcome = run_formatted(run, _i + 1, "run logf --range 2:2.001", library, "");
    const json_t *row = result_row(outcome, 0);
    ck_assert_uint_eq(json_count_at(row, "violations"), json_count_at(row, "inputs"));
    ck_assert_uint_eq(json_count_at(row, "max_steps"), 9 + (31 - __builtin_clz(_i + 1)));
    check_same_essence(essence_of(outcome), run_formatted(run, _i + 1, "run logf --range 2:2.001",
                                                          library, "--oracle mpfr"));
    CHECK_STATUS(run_formatted(run, _i + 1, "eval logf 2", library, ""), 1);
}

// Each is wrong at one edge, and only beside other values: in the last lane, or in any.
static const char *const LONELY_FAULTS[][3] = {{"logf", "infinity_{}", "inf"},
                                               {"logf", "last_zero_{}", "0x0p+0"},
                                               {"expf", "threshold_{}", "0x1.62e42ep+6"}};

LOOP_TEST(edges_are_tried_beside_other_values, CASES(COUNT_OF(LONELY_FAULTS), 1)) {
    const char *const *fault = LONELY_FAULTS[_i];
    CHECK_STATUS(ULPSCOPE("run", fault[0], "--edges", SSE(fault[1]), "sse,alone"), 0);
    const json_t *row = result_row(ULPSCOPE("run", fault[0], "--edges", SSE(fault[1]), "sse"), 0);
    ck_assert_uint_eq(json_count_at(row, "violations"), 1);
    ck_assert_str_eq(first_argument(row, "first_violation"), fault[2]);
    CHECK_STATUS(ULPSCOPE("eval", fault[0], fault[2], SSE(fault[1]), "sse"), 1);
}

// It is wrong at each of the 129 multiples of 2^-10, and right there among strangers.
TEST(probing_hides_no_fault_of_the_fast_path) {
    const Outcome *outcome =
        ULPSCOPE("run", "expf", "--range", "64:64.125", SSE("fast_fault_{}"), "sse");
    ck_assert_uint_eq(json_count_at(result_row(outcome, 0), "violations"), 129);
}

TEST(a_lane_that_is_never_written_is_seen) {
    const Outcome *outcome =
        ULPSCOPE("run", "sincosf", "--range", "1:1.0001", SSE("lazy_{}"), "sse");
    ck_assert_str_eq(json_text(result_row(outcome, 0), "verdict"), "pass");
    const json_t *row = result_row(outcome, 1);
    ck_assert_uint_eq(json_count_at(json_object_get(row, "faults"), "unwritten"),
                      json_count_at(row, "inputs"));
}

LOOP_TEST(strangers_raise_no_flag_and_set_no_errno, CASES(COUNT_OF(COMPANIES), 1)) {
    check_pairs_agree(ULPSCOPE("run", "logf", SAMPLE, "--check", "flags,errno", LIBRARY, "--symbol",
                               "v128_{}", "--vector", COMPANIES[_i]),
                      1);
}

TEST(wrong_options_are_refused) {
    static const char *const WRONG[] = {"", "neon", "64", "sse,avx", "sse,", "mixed", "sse mixed"};
    for (size_t i = 0; i < CASES(COUNT_OF(WRONG), 1); i++) {
        const Outcome *outcome = ULPSCOPE("run", "expf", SSE("v128_{}"), WRONG[i]);
        CHECK_STATUS(outcome, 2);
        CHECK_CONTAINS(outcome->err, "--vector");
    }
}

TEST(names_that_do_not_fit_are_refused) {
    static const char *const WRONG[][2] = {
        {"expf", "_ZGVnN4v_expf"},
        {"expf", "_ZGVbN3v_expf"},
        {"expf", "_ZGVbN8v_expf"},
        {"expf", "_ZGVbN4vv_powf"},
        {"expf", "_ZGVbN4u_expf"},
        {"powf", "_ZGVbN4v_expf"},
        {"expf", "_ZGVbN999999999999999999999v_"},
        {"expf", "_ZGV"},
        {"expf", "_ZGVbN4"},
        {"sincos.sin", "_ZGVbN2vl16l16_sincos"},
        {"sincos.sin", "_ZGVbN2v"},
    };
    for (size_t i = 0; i < COUNT_OF(WRONG); i++) {
        VectorCall call;
        Error error;
        CHECK(!describe_by_name(&call, function_named(WRONG[i][0]), WRONG[i][1], &error), "%s",
              WRONG[i][1]);
    }
}
#else
TEST(needs_gcc_on_x86_64) { skip_test(NEED_X86, "the vector fixture is for gcc on x86-64"); }
#endif
