// Our declarations of the CUDA driver and NVRTC, against the real headers.
#include "tests/harness/harness.h"

#ifdef HAVE_CUDA_HEADERS
#include <cuda.h>
#include <nvrtc.h>

#include "providers/platforms/gpu/cuda_api.h"
#include "providers/platforms/gpu/rtc.h"

#define SAME_TYPE(name, ...)                                                     \
    CHECK(__builtin_types_compatible_p(__typeof__(name), unsigned(__VA_ARGS__)), \
          #name " is declared otherwise");
#define SAME_RTC_TYPE(name, ...) SAME_TYPE(nvrtc##name, __VA_ARGS__)

TEST(entry_points_have_the_headers_types){
    CUDA_ENTRIES(SAME_TYPE) RTC_ENTRIES(SAME_RTC_TYPE, nvrtcProgram, const char *const *)
        SAME_RTC_TYPE(GetCUBINSize, nvrtcProgram, size_t *)
            SAME_RTC_TYPE(GetCUBIN, nvrtcProgram, char *)}

TEST(constants_have_the_headers_values) {
    ck_assert_int_eq(CUDA_STATUS_NO_DEVICE, CUDA_ERROR_NO_DEVICE);
    ck_assert_int_eq(CUDA_ATTRIBUTE_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
    ck_assert_int_eq(CUDA_ATTRIBUTE_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    ck_assert_int_eq(CUDA_POINTER_ON_DEVICE, CU_POINTER_ATTRIBUTE_DEVICE_POINTER);
    ck_assert_int_eq(CUDA_STREAM_NON_BLOCKING, CU_STREAM_NON_BLOCKING);
    ck_assert_int_eq(CUDA_INPUT_CUBIN, CU_JIT_INPUT_CUBIN);
    ck_assert_int_eq(CUDA_INPUT_PTX, CU_JIT_INPUT_PTX);
    ck_assert_ptr_eq(CUDA_EXTRA_BUFFER, CU_LAUNCH_PARAM_BUFFER_POINTER);
    ck_assert_ptr_eq(CUDA_EXTRA_SIZE, CU_LAUNCH_PARAM_BUFFER_SIZE);
    ck_assert_ptr_eq(CUDA_EXTRA_END, CU_LAUNCH_PARAM_END);
}
#else
TEST(needs_cuda) { skip_test(NEED_CUDA, "the CUDA toolkit's headers were not found"); }
#endif
