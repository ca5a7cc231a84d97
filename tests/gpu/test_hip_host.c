// Our HIP host code, run on an NVIDIA GPU through fixtures/hip_on_cuda.c. The kernels are then
// CUDA's, so the results must be those of cuda-math. This says nothing of AMD's library or
// hardware.
#include <stdlib.h>

#include "tests/harness/harness.h"
#include "tests/harness/program.h"
#include "tests/harness/sweeps.h"

static const char *const ORACLES[][3] = {{"screened", "--exhaustive", "--threads=4"},
                                         {"mpfr", "--random=1e5", "--threads=4"}};

LOOP_TEST(the_hip_path_gives_cuda_maths_results, COUNT_OF(ORACLES)) {
    test_platform(PLATFORM_CUDA);
    ck_assert_msg(is_file(built_file("libhip_on_cuda.so")),
                  "the HIP headers were missing at build time");
    setenv("ULPSCOPE_HIP_RUNTIME", built_file("libhip_on_cuda.so"), 1);
    const Outcome *outcome =
        ULPSCOPE("run", "logf", "sincosf", "--provider", "cuda-math:cuda,hip-math:amdgpu",
                 "--oracle", ORACLES[_i][0], ORACLES[_i][1], ORACLES[_i][2], "--json", "-");
    CHECK_STATUS(outcome, 0);
    json_t *rows = comparable_rows(outcome);
    ck_assert_uint_eq(json_array_size(rows), 6);
    for (size_t i = 0; i < 6; i += 2) {
        json_t *forwarded = json_array_get(rows, i + 1);
        ck_assert_str_eq(json_text(forwarded, "platform"), "amdgpu");
        json_set_text(forwarded, "provider", "cuda-math");
        json_set_text(forwarded, "platform", "cuda");
        ck_assert(json_equal(json_array_get(rows, i), forwarded));
    }
    json_decref(rows);
}
