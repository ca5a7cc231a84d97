// Conversions on an NVIDIA GPU: CUDA's own, and a user's, which must get the rows that the CPU
// gives.
#include "tests/harness/harness.h"
#include "tests/harness/program.h"
#include "tests/harness/sweeps.h"

static const char *const OWN[][6] = {
    {"--rounding=nearest", "f32_to_bf16", "f32_to_e4m3", "f64_to_f16", "i64_to_f32", "f32_to_tf32"},
    {"--overflow=saturate", "f32_to_e5m2", "f32_to_i64", "f64_to_u32", "f16_to_e4m3",
     "bf16_to_i32"},
    {"--rounding=up", "f32_to_f16", "u64_to_f64", "f64_to_f32", "i32_to_bf16", "f32_to_u32"}};

LOOP_TEST(cudas_own_are_correctly_rounded, COUNT_OF(OWN)) {
    test_platform(PLATFORM_CUDA);
    const char *const *words = OWN[_i];
    const Outcome *outcome = ULPSCOPE("run", words[0], words[1], words[2], words[3], words[4],
                                      words[5], "--provider", "cuda-math", "--json", "-");
    CHECK_STATUS(outcome, 0);
    for (size_t i = 0; i < 4; i++) // the last needs a newer GPU
        ck_assert_str_eq(json_text(result_row(outcome, i), "verdict"), "pass");
}

static json_t *rows_on(const char *platform, const char *oracle, const char *option) {
    const Outcome *outcome =
        ULPSCOPE("run", "*_to_*", "--source", source_file("tests/fixtures/conversions.c"),
                 "--platform", platform, "--budget", "2^16", oracle, option, "--json", "-");
    CHECK_STATUS(outcome, 1);
    json_t *rows = comparable_rows(outcome);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_object_del(json_array_get(rows, i), "platform");
        json_object_del(json_array_get(rows, i), "reason");
        json_object_del(json_array_get(rows, i), "gpu_build");
    }
    return rows;
}

LOOP_TEST(planted_faults_get_the_rows_that_mpfr_gives, 2) {
    test_platform(PLATFORM_CUDA);
    const char *option = _i == 0 ? "--overflow=saturate" : "--rounding=ties-away";
    json_t *screened = rows_on("cuda", "--oracle=screened", option);
    json_t *exact = rows_on("cpu", "--oracle=mpfr", option);
    for (size_t i = 0; i < json_array_size(exact); i++)
        CHECK(json_equal(json_array_get(screened, i), json_array_get(exact, i)), "%.1800s\n%.1800s",
              json_dumps(json_array_get(screened, i), 0), json_dumps(json_array_get(exact, i), 0));
    json_decref(screened);
    json_decref(exact);
}
