// NVIDIA's OpenCL.
#include "tests/checks/opencl_checks.h"
#include "tests/harness/harness.h"
#include "tests/harness/same_rows.h"
#include "tests/harness/sweeps.h"

static void use_nvidia(void) {
    test_platform(PLATFORM_CUDA);
    CHECK_CONTAINS(json_text(test_platform(PLATFORM_OPENCL)->facts, "implementation"), "NVIDIA");
    static bool program_agrees;
    if (!program_agrees)
        CHECK_CONTAINS(
            provider_fact(ULPSCOPE("eval", "addf", "1", "2", "--provider", "opencl", "--json", "-"),
                          0, "version"),
            "NVIDIA");
    program_agrees = true;
}

LOOP_TEST(it_works_as_on_any_device, OPENCL_CHECK_COUNT) {
    use_nvidia();
    check_opencl(_i);
}

// Both take logf from libdevice, but one is screened on the GPU and the other on the host.
TEST(all_of_logf_is_as_cuda_math_has_it) {
    use_nvidia();
    const Outcome *outcome =
        ULPSCOPE("run", "logf", "--provider", "opencl,cuda-math:cuda", "--json", "-");
    CHECK_STATUS(outcome, 0);
    static const char *const FIELDS[] = {"inputs", "misrounded", "max_ulp", "worst"};
    for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
        CHECK(json_equal(json_object_get(result_row(outcome, 0), FIELDS[i]),
                         json_object_get(result_row(outcome, 1), FIELDS[i])),
              "%s", FIELDS[i]);
}

TEST(the_rough_variants_are_rougher) {
    use_nvidia();
    const Outcome *outcome = ULPSCOPE("run", "sinf", "--range", "3:3.2", "--provider",
                                      "opencl,opencl-fast,opencl-native", "--json", "-");
    for (size_t row = 0; row < 3; row++)
        ck_assert_str_eq(json_text(result_row(outcome, row), "verdict"),
                         row == 0 ? "pass" : "fail");
}
