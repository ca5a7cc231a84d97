// hip-math: AMD's OCML, as the installed hipRTC compiles it.
#include "providers/vendor_math.h"

static const char *const FLAGS[] = {"-O3", NULL};

static bool open_hip_math(Provider *provider, Error *error) {
    static const Vendor VENDOR = {describe_plain_call, FLAGS};
    return vendor_open(provider, &VENDOR, error);
}

const ProviderKind HIP_MATH_PROVIDER = {
    .name = "hip-math",
    .summary = "AMD's device math library (OCML), through hipRTC",
    .platform = PLATFORM_AMDGPU,
    .open = open_hip_math,
    .has = vendor_has,
    .compile = vendor_compile,
};
