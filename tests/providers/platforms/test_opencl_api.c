// Our declarations of OpenCL, against the real headers.
#include "tests/harness/harness.h"

#ifdef HAVE_OPENCL_HEADERS
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "providers/platforms/opencl/opencl_api.h"

#define SAME_TYPE(Result, name, ...)                                           \
    CHECK(__builtin_types_compatible_p(__typeof__(name), Result(__VA_ARGS__)), \
          #name " is declared otherwise");
#define SAME_VALUE(name, value) ck_assert_int_eq(OPENCL_##name, CL_##name);

TEST(entry_points_have_the_headers_types){OPENCL_ENTRIES(SAME_TYPE)}

TEST(constants_have_the_headers_values) {
    OPENCL_CONSTANTS(SAME_VALUE)
    ck_assert_uint_eq(OPENCL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_ALL);
}
#else
TEST(needs_opencl) {
    skip_test(NEED_PACKAGE, "the OpenCL headers were not found (Debian: opencl-c-headers)");
}
#endif
