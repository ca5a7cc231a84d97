// Ordinary C on an NVIDIA GPU, and what holds it against its build for the CPU.
#include "tests/harness/harness.h"
#include "tests/harness/program.h"
#include "tests/harness/sweeps.h"

#define ON_GPU_AS_JSON "--platform", "cuda", "--json", "-"

static json_int_t of_build(const Outcome *outcome, const char *field) {
    return json_integer_value(
        json_object_get(json_object_get(result_row(outcome, 0), "gpu_build"), field));
}

static const char *build_text(const Outcome *outcome) {
    const json_t *build = json_object_get(result_row(outcome, 0), "gpu_build");
    return build != NULL ? json_dumps(build, 0) : "the row has no gpu_build";
}

TEST(a_library_of_two_files_passes_on_every_input) {
    test_platform(PLATFORM_CUDA);
    const Outcome *outcome = ULPSCOPE(
        "run", "logf", "--source", source_file("tests/fixtures/portable/logf.c"), "--cflags",
        source_file("tests/fixtures/portable/logf_data.c"), "--max-ulp", "0.501", ON_GPU_AS_JSON);
    CHECK_STATUS(outcome, 0);
    ck_assert(json_integer_value(json_object_get(result_row(outcome, 0), "inputs")) == 1LL << 32);
    CHECK(of_build(outcome, "compared") > 1 << 18 && of_build(outcome, "differ") == 0, "%s",
          build_text(outcome));
}

TEST(each_construct_has_its_meaning_in_c) {
    test_platform(PLATFORM_CUDA);
    const Outcome *outcome = ULPSCOPE(
        "run", "sinf", "--random", "9999", "--oracle", "mpfr", "--source",
        source_file("tests/fixtures/portable/constructs.c"), "--symbol", "my_{}", ON_GPU_AS_JSON);
    CHECK_STATUS(outcome, 1); // it is no sine
    CHECK(of_build(outcome, "compared") == 9999 && of_build(outcome, "differ") == 0, "%s",
          build_text(outcome));
}

static const Outcome *run_truncf(const char *code, const char *cflags) {
    test_platform(PLATFORM_CUDA);
    return ULPSCOPE("run", "truncf", "--range", "0x1p30:0x1p31", "--edges", "--oracle", "mpfr",
                    "--source", write_scratch("a.c", code), "--cflags", cflags, ON_GPU_AS_JSON);
}

// At 2^31 a GPU's conversion saturates, and rounds back to the right result. x86's gives -2^31.
TEST(a_pass_that_the_cpu_would_not_have_is_an_error) {
#ifndef __x86_64__
    skip_test(NEED_X86, "other processors saturate too");
#endif
    const Outcome *outcome =
        run_truncf("float truncf(float x) { volatile int n = x; return n; }", "-O2");
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(json_text(result_row(outcome, 0), "reason"),
                   "truncf(0x1p+31) is 0x1p+31 on the GPU and -0x1p+31 on the CPU");
}

TEST(a_crash_of_the_cpus_build_is_named) {
    const Outcome *outcome = run_truncf(
        "float truncf(float x) { volatile int zero = 0, n = 7 / zero; return x; }", "-O2");
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(json_text(result_row(outcome, 0), "reason"), "its build for the CPU");
}

// For x = 1 + 2^-12, x^2 - 1 keeps its last term only in a fused operation.
static const char *const CONTRACTIONS[][2] = {
    {"-O2", "0x1p-11"}, {"-ffp-contract=fast", "0x1.0008p-11"}, {"--fmad=true", "0x1.0008p-11"}};

LOOP_TEST(contraction_is_off_unless_it_is_asked_for, COUNT_OF(CONTRACTIONS)) {
    test_platform(PLATFORM_CUDA);
    const Outcome *outcome =
        ULPSCOPE("eval", "logf", "0x1.001p0", "--source",
                 write_scratch("a.c", "float logf(float x) { return x * x - 1; }"), "--cflags",
                 CONTRACTIONS[_i][0], ON_GPU_AS_JSON);
    ck_assert_str_eq(json_text(result_row(outcome, 0), "got"), CONTRACTIONS[_i][1]);
    ck_assert_int_eq(of_build(outcome, "differ"), _i > 0);
}
