// cuda-math: NVIDIA's libdevice, as the installed NVRTC compiles it.
#include "providers/vendor_math.h"

// NVRTC's defaults, spelled out for the record.
static const char *const FLAGS[] = {"--ftz=false", "--prec-div=true", "--prec-sqrt=true",
                                    "--fmad=true", NULL};

static bool open_cuda_math(Provider *provider, Error *error) {
    static const Vendor VENDOR = {describe_plain_call, FLAGS};
    return vendor_open(provider, &VENDOR, error);
}

const ProviderKind CUDA_MATH_PROVIDER = {
    .name = "cuda-math",
    .summary = "NVIDIA's device math library, through NVRTC",
    .platform = PLATFORM_CUDA,
    .open = open_cuda_math,
    .has = vendor_has,
    .compile = vendor_compile,
};
