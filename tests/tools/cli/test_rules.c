// Unspecified results, flushing, small formats, profiles, flags and errno, as a user meets them.
#include "tests/harness/harness.h"
#include "tests/harness/program.h"

// The class or "fail"/"unrated" that is expected, then the words after `eval`.
static const char *const CLAIMS[][10] = {
    // Every answer that C allows, and none that it does not.
    {"correct", "fmin", "0", "-0", "--got", "0"},
    {"correct", "fmaxf", "-0", "0", "--got", "-0"},
    {"fail", "fmin", "0", "0", "--got", "-0"},
    {"correct", "fminf", "nan:0x7fa00000", "1", "--got", "nan"},
    {"correct", "fminf", "nan:0x7fa00000", "1", "--got", "1"},
    {"fail", "fminf", "nan", "1", "--got", "nan"},
    {"fail", "copysignf", "1", "nan:0x7fa00000", "--got", "nan"},
    {"correct", "copysign", "1", "-nan", "--got", "-1"},
    {"correct", "ilogb", "0", "--got", "-2147483647"},
    {"correct", "ilogb", "0", "--got", "-2147483648"},
    {"correct", "ilogb", "nan", "--got", "2147483647"},
    {"fail", "ilogb", "inf", "--got", "-2147483648"},
    {"correct", "frexp.exponent", "inf", "--got", "77"},
    {"fail", "frexp.exponent", "0", "--got", "77"},
    {"correct", "remquo.quotient", "-1003", "1", "--got", "-1003"},
    {"correct", "remquo.quotient", "-1003", "1", "--got", "-3"},
    {"correct", "remquo.quotient", "16", "1", "--got", "0"},
    {"fail", "remquo.quotient", "-1003", "1", "--got", "5"},
    {"fail", "remquo.quotient", "16", "1", "--got", "-16"},
    // Where MPFR and C differ, or the mode matters.
    {"correct", "rsqrt", "-0", "--got", "-inf"},
    {"correct", "powr", "1", "nan", "--got", "nan"},
    {"correct", "sub", "1", "1", "--got", "-0", "--rounding", "down"},
    {"correct", "fdim", "1", "1", "--got", "0", "--rounding", "down"},
    {"correct", "rint", "0.25", "--got", "1", "--rounding", "up"},
    {"correct", "nextafterf", "0x1.fffffep127", "inf", "--got", "inf", "--rounding", "zero"},
    // The activations' definitions, to five digits.
    {"correct", "sigmoidf16", "1", "--got", "0.73106"},
    {"correct", "siluf16", "-2", "--got", "-0.23841"},
    {"correct", "softplusf16", "1", "--got", "1.31326"},
    {"correct", "geluf16", "-3", "--got", "-0.0040497"},
    {"correct", "gelu_tanhf16", "-3", "--got", "-0.0036374"},
    {"correct", "gelu", "-inf", "--got", "-0"},
    {"correct", "silu", "1e300", "--got", "0x1.7e43c8800759bp+996", "--rounding", "zero"},
    // Formats without infinity.
    {"correct", "exp_e4m3", "7", "--got", "nan"},
    {"fail", "exp_e4m3", "7", "--got", "448"},
    {"correct", "exp_e4m3", "7", "--got", "448", "--overflow", "saturate"},
    {"correct", "log_e5m2fnuz", "0", "--got", "-57344", "--overflow", "saturate"},
    {"correct", "add_e4m3", "448", "16", "--got", "448"},
    {"correct", "mul_e4m3fnuz", "-0x1p-10", "0x1p-10", "--got", "0"},
    {"correct", "exp_e5m2", "12", "--got", "inf", "--overflow", "saturate"},
    // Flushing.
    {"fail", "logf", "0x1p-149", "--got", "-inf"},
    {"flushed", "logf", "0x1p-149", "--got", "-inf", "--ftz"},
    {"flushed", "logf", "-0x1p-140", "--got", "-inf", "--ftz"},
    {"fail", "logf", "0x1p-126", "--got", "-inf", "--ftz"},
    {"flushed", "expf", "-90", "--got", "-0", "--ftz"},
    {"fail", "expf", "-87", "--got", "0", "--ftz"},
    {"flushed", "exp2f", "-126", "--got", "0", "--ftz"},
    {"fail", "mulf", "0x1p-63", "0x1p-63", "--got", "0", "--ftz"},
    {"flushed", "mulf", "0x1p-140", "inf", "--got", "nan", "--ftz"},
    {"flushed", "addf", "0x1p-126", "0x1p-127", "--got", "0x1p-126", "--ftz"},
    {"flushed", "nextafterf", "0", "1", "--got", "0x1p-126", "--ftz"},
    {"fail", "sinf", "0", "--got", "-0", "--ftz"},
    // Profiles.
    {"numeric", "expf", "0x1p-30", "--got", "0x1.000002p0", "--profile", "faithful"},
    {"fail", "expf", "0x1p-30", "--got", "0x1.fffffep-1", "--profile", "faithful"},
    {"fail", "exp2f", "3", "--got", "0x1.fffffep2", "--profile", "faithful"},
    {"fail", "expf", "100", "--got", "0x1.fffffep127", "--profile", "faithful"},
    {"wrong-sign", "sinf", "3.1415", "--got", "-1e-4", "--profile", "opencl-relaxed"},
    {"unrated", "sinf", "4", "--got", "-0.5", "--profile", "opencl-relaxed"},
    {"fail", "logf", "4", "--got", "0x1.62e438p+0", "--profile", "opencl-relaxed"},
    {"numeric", "exp", "-0x1.31000000000dp-6", "--got", "0x1.f68e9226f16dp-1", "--profile", "cuda"},
    {"inf-for-finite", "sinhf", "0x1.63a626p+6", "--got", "inf", "--profile", "sleef"},
    {"fail", "sinhf", "88", "--got", "inf", "--profile", "sleef"},
    {"fail", "sinhf", "0x1.63a626p+6", "--got", "-inf", "--profile", "sleef"},
    {"numeric", "erfcf", "9.5", "--got", "0", "--profile", "sleef"},
    {"fail", "expf", "100", "--got", "0x1.fffffep127", "--profile", "cuda"},
    {"fail", "expf", "1e30", "--got", "0x1.fffffep127", "--profile", "cuda"},
    {"finite-for-inf", "hypotf", "0x1.fffffep+127", "0x1p+116", "--got", "0x1.fffffep+127",
     "--profile", "cuda"},
    {"fail", "ynf", "2", "5", "--got", "1000", "--profile", "cuda"},
    {"numeric", "ynf", "3", "1", "--got", "-0x1.7493cp+2", "--profile", "cuda"},
    {"unrated", "sinpif", "1e8", "--got", "2", "--profile", "sleef"},
    {"unrated", "fmodf", "1e38", "1e-5", "--got", "nan", "--profile", "sleef"},
    {"unrated", "sinf", "100", "--got", "0.01", "--profile", "opencl-relaxed"},
    {"unrated", "powf", "0", "0", "--got", "nan", "--profile", "opencl-relaxed"},
    {"correct", "j1f", "-inf", "--got", "-0"},
    {"fail", "j1f", "-0", "--got", "0"},
    {"correct", "jnf16", "-1", "1", "--got", "-0.44005"},
    {"unrated", "jnf", "-1", "0x1p60", "--got", "0"},
    {"unrated", "lgammaf", "3", "--got", "0.7"},
};

LOOP_TEST(a_claim_gets_its_class_and_verdict, COUNT_OF(CLAIMS)) {
    const char *const *claim = CLAIMS[_i];
    const Outcome *outcome = ULPSCOPE("eval", "--json", "-", claim[1], claim[2], claim[3], claim[4],
                                      claim[5], claim[6], claim[7], claim[8]);
    const json_t *row = result_row(outcome, 0);
    bool by_verdict = list_has("fail unrated", claim[0]);
    CHECK(same_text(json_text(row, by_verdict ? "verdict" : "class"), claim[0]) &&
              outcome->status == same_text(claim[0], "fail"),
          "%s %s %s: %s, %s; correct is %s", claim[1], claim[2], claim[3],
          json_text(row, "verdict"), json_text(row, "class"), json_text(row, "correct"));
}

#define FIXTURE(symbol) "--library", built_file("libfixture.so"), "--symbol", symbol

static json_t *row_by_both_oracles(const char *const *words) {
    const char *all[24] = {"run", "--json", "-", "--oracle", "mpfr"};
    for (size_t i = 0; words[i] != NULL; i++)
        all[5 + i] = words[i];
    json_t *slow = comparable_rows(run_words(NULL, all));
    all[4] = "screened";
    const Outcome *outcome = run_words(NULL, all);
    json_t *fast = comparable_rows(outcome);
    ck_assert(json_equal(slow, fast));
    json_decref(slow);
    json_decref(fast);
    return result_row(outcome, 0);
}
#define BOTH_ORACLES(...) row_by_both_oracles((const char *const[]){__VA_ARGS__, NULL})

TEST(flushing_is_seen_and_allowed_on_request) {
    const json_t *row = BOTH_ORACLES("expf", "--edges", FIXTURE("flushing_{}"));
    ck_assert_str_eq(json_text(row, "verdict"), "fail");
    ck_assert(json_is_true(json_object_get(row, "flushes")));
    row = BOTH_ORACLES("expf", "--edges", "--ftz", FIXTURE("flushing_{}"));
    ck_assert_str_eq(json_text(row, "verdict"), "pass");
    ck_assert_uint_gt(json_count_at(row, "flushed"), 0);
    ck_assert_double_le(json_real_value(json_object_get(row, "max_ulp")), 3);
    ck_assert(json_is_false(json_object_get(
        BOTH_ORACLES("expf", "--edges", "--profile", "correctly-rounded"), "flushes")));
}

static const char *const SOUND[] = {"expf",  "logf",    "sqrt",   "acosh",      "fmodf",  "divf",
                                    "rintf", "tgammaf", "ilogbf", "nextafterf", "sincosf"};

LOOP_TEST(glibc_raises_what_annex_f_asks, COUNT_OF(SOUND)) {
    const json_t *faults =
        json_object_get(BOTH_ORACLES(SOUND[_i], "--edges", "--check", "flags,errno"), "faults");
    static const char *const CLASSES[] = {"missing-flag", "spurious-flag", "missing-errno",
                                          "spurious-errno"};
    for (size_t i = 0; i < COUNT_OF(CLASSES); i++)
        CHECK(json_is_integer(json_object_get(faults, CLASSES[i])) &&
                  json_count_at(faults, CLASSES[i]) == 0,
              "%s: %s", SOUND[_i], CLASSES[i]);
}

// The fixture hides all exceptions for x < 0, and gives false ones for x = 2 and x = 4.
TEST(each_fault_of_flags_and_errno_is_its_own_class) {
    const char *inputs = write_scratch("inputs.txt", "1\n-1\n-3\n0\n2\n4\n");
    const json_t *row = BOTH_ORACLES("logf", "--inputs", inputs, "--check", "flags,errno",
                                     FIXTURE("signalling_{}"));
    const json_t *faults = json_object_get(row, "faults");
    ck_assert_uint_eq(json_count_at(row, "violations"), 4);
    ck_assert_uint_eq(json_count_at(row, "misrounded"), 0);
    ck_assert(json_count_at(faults, "missing-flag") == 2 &&
              json_count_at(faults, "missing-errno") == 2);
    ck_assert(json_count_at(faults, "spurious-flag") == 1 &&
              json_count_at(faults, "spurious-errno") == 1);
    const Outcome *outcome =
        ULPSCOPE("eval", "logf", "-1", "--check", "errno", FIXTURE("signalling_{}"));
    CHECK_STATUS(outcome, 1);
    CHECK_CONTAINS(outcome->out, "missing-errno; EDOM missing");
    CHECK_STATUS(
        ULPSCOPE("eval", "logf", "-1", "--check", "errno", "--no-errno", FIXTURE("signalling_{}")),
        0);
}

TEST(inputs_come_from_a_file_or_a_pipe) {
    Path line;
    PRINT_TO(
        line,
        "printf 'x;y\\r\\n0,1;2\\r\\n3;0x1p-1\\r\\n' | '%s' run powf --inputs=/dev/stdin --json -",
        built_file("../ulpscope"));
    const Outcome *outcome = run_words("sh", (const char *const[]){"-c", line, NULL});
    ck_assert_uint_eq(json_count_at(result_row(outcome, 0), "inputs"), 2);
    CHECK_CONTAINS(outcome->err, "had to be rounded");
    outcome = ULPSCOPE("run", "logf", "--inputs", write_scratch("bad.txt", "1\n2\nthree\n"));
    CHECK_STATUS(outcome, 2);
    CHECK_CONTAINS(outcome->err, "line 3");
}

TEST(a_copy_of_a_built_in_profile_is_the_same) {
    Path copy;
    PRINT_TO(copy, "%s", write_scratch("mine.profile", ULPSCOPE("list", "opencl-relaxed")->out));
    json_t *built_in = comparable_rows(
        ULPSCOPE("run", "logf", "erff", "--edges", "--profile", "opencl-relaxed", "--json", "-"));
    json_t *copied = comparable_rows(
        ULPSCOPE("run", "logf", "erff", "--edges", "--profile", copy, "--json", "-"));
    ck_assert(json_equal(built_in, copied));
    json_decref(built_in);
    json_decref(copied);
    const Outcome *outcome =
        ULPSCOPE("run", "sinf", "--range", "4:4.1", "--profile", copy, "--json", "-");
    ck_assert_str_eq(json_text(result_row(outcome, 0), "verdict"), "unrated");
    outcome = ULPSCOPE("run", "sinf", "--inputs", write_scratch("far.txt", "100\n200\n"),
                       "--profile", copy, "--json", "-");
    ck_assert_str_eq(json_text(result_row(outcome, 0), "verdict"), "unrated");
}
