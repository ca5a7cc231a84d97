// NVRTC 11.8, for a GPU of 2016 and for the newest that it knows. Its package has no headers.
#include "tests/checks/nvrtc_checks.h"
#include "tests/harness/compiled.h"
#include "tests/harness/harness.h"
#include "tests/harness/toolchains.h"

LOOP_TEST(each_kind_of_kernel_compiles, 2 * NVRTC_PARTS) {
    use_toolchain("CUDA_HOME", "nvrtc-11");
    check_nvrtc("11.8.89", _i < NVRTC_PARTS ? "sm_60" : "sm_90", _i % NVRTC_PARTS);
}

TEST(a_gpu_that_it_does_not_know_gets_advice) {
    use_toolchain("CUDA_HOME", "nvrtc-11");
    check_unknown_target(PLATFORM_CUDA, "sm_120", "sm_90");
}
