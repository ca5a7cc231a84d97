// NVRTC 12.1, for a GPU of 2014 and for the newest that it knows.
#include "tests/checks/nvrtc_checks.h"
#include "tests/checks/source_checks.h"
#include "tests/harness/compiled.h"
#include "tests/harness/harness.h"
#include "tests/harness/toolchains.h"

LOOP_TEST(each_kind_of_kernel_compiles, 2 * NVRTC_PARTS) {
    use_toolchain("CUDA_HOME", "nvrtc-12");
    check_nvrtc("12.1.105", _i < NVRTC_PARTS ? "sm_52" : "sm_90", _i % NVRTC_PARTS);
}

// The second has all that a part may leave out: rivals, properties and the binary32 filter.
LOOP_TEST(the_checker_compiles_in_parts, 2) {
    use_toolchain("CUDA_HOME", "nvrtc-12");
    Job job = {.function = function_named(_i == 0 ? "pow" : "logf"), .kernel_count = 1 + _i};
    job.task.rule.properties.applied = _i == 0 ? 0 : PARTNER_FAULTS;
    check_checker_parts("sm_90", &job);
}

TEST(a_source_is_compiled_with_the_usual_headers) {
    use_toolchain("CUDA_HOME", "nvrtc-12");
    use_target(PLATFORM_CUDA, "sm_90");
    check_own_function_is_compiled(PLATFORM_CUDA);
    check_usual_headers(PLATFORM_CUDA);
}

// The function, the last GPU that these headers deny it, and the first that has it.
static const char *const FIRST_GPUS[][3] = {
    {"sinf16", "sm_52", "sm_53"}, {"sin_bf16", "sm_75", "sm_80"}, {"add_bf16", "sm_75", "sm_80"}};

LOOP_TEST(what_an_old_gpu_lacks_is_absent, COUNT_OF(FIRST_GPUS)) {
    const ProviderOptions options = {.name = "cuda-math"};
    const Kernel *kernel = NULL;
    Error error;
    use_toolchain("CUDA_HOME", "nvrtc-12");
    use_target(PLATFORM_CUDA, FIRST_GPUS[_i][1]);
    ck_assert(!compiled_kernel(PLATFORM_CUDA, &options, FIRST_GPUS[_i][0], &kernel, &error));
    CHECK(error.kind == ERROR_ABSENT, "%s", error.message);
    use_target(PLATFORM_CUDA, FIRST_GPUS[_i][2]);
    CHECK_OK(compiled_kernel(PLATFORM_CUDA, &options, FIRST_GPUS[_i][0], &kernel, &error));
}
