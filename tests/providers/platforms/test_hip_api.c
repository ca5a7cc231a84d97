// Our declarations of HIP, against the real headers and the real runtime.
#include "providers/platforms/gpu/rtc.h"
#include "tests/harness/harness.h"
#include "tests/harness/program.h"

#ifdef HAVE_HIP_HEADERS
// With an AMD GPU it must pass; without one, say why it cannot run.
TEST(the_real_runtime_runs_or_says_that_there_is_no_gpu) {
    const Outcome *outcome = ULPSCOPE("run", "logf", "--quick", "--provider", "hip-math:amdgpu");
    bool has_driver = is_folder("/sys/class/kfd");
    CHECK_STATUS(outcome, has_driver ? 0 : 3);
    CHECK_CONTAINS(outcome->out, has_driver ? "pass" : "finds no AMD GPU");
}

// After the test above, which needs const, and before our declarations, which it renames as HIP's.
#include "tests/fixtures/hip_headers.h"
// clang-format off
#include "providers/platforms/gpu/hip_api.h"
// clang-format on

#define SAME_TYPE(Result, name, ...)                                           \
    CHECK(__builtin_types_compatible_p(__typeof__(name), Result(__VA_ARGS__)), \
          #name " is declared otherwise");
#define SAME_RTC_TYPE(name, ...) SAME_TYPE(unsigned, hiprtc##name, __VA_ARGS__)

TEST(entry_points_have_the_headers_types){
    HIP_ENTRIES(SAME_TYPE) RTC_ENTRIES(SAME_RTC_TYPE, hiprtcProgram, const char **)
        SAME_RTC_TYPE(GetCodeSize, hiprtcProgram, size_t *)
            SAME_RTC_TYPE(GetCode, hiprtcProgram, char *)}

TEST(constants_have_the_headers_values) {
    ck_assert_int_eq(HIP_STATUS_NO_DEVICE, hipErrorNoDevice);
    ck_assert_int_eq(HIP_STREAM_NON_BLOCKING, hipStreamNonBlocking);
    ck_assert_ptr_eq(HIP_EXTRA_BUFFER, HIP_LAUNCH_PARAM_BUFFER_POINTER);
    ck_assert_ptr_eq(HIP_EXTRA_SIZE, HIP_LAUNCH_PARAM_BUFFER_SIZE);
    ck_assert_ptr_eq(HIP_EXTRA_END, HIP_LAUNCH_PARAM_END);
    ck_assert_uint_lt(sizeof(hipDeviceProp_t), HIP_PROPERTIES_ROOM);
    ck_assert_uint_eq(offsetof(hipDeviceProp_t, name) + sizeof((hipDeviceProp_t *)NULL)->name,
                      HIP_NAME_SIZE);
}
#else
TEST(needs_hip) {
    skip_test(NEED_PACKAGE, "the HIP headers were not found (Debian: libamdhip64-dev)");
}
#endif
