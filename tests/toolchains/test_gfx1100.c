// HIP 6.3.3 for RDNA 3.
#include "tests/checks/hip_6_checks.h"
#include "tests/harness/harness.h"
#include "tests/harness/toolchains.h"

LOOP_TEST(each_kind_of_kernel_compiles, HIP_6_PARTS) {
    use_toolchain("ROCM_PATH", "hip-6");
    check_hip_6("gfx1100", 0, _i);
}
