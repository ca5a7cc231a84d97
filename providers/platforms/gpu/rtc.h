// The run-time compilers, NVRTC and hipRTC. Neither needs a GPU.
#pragma once

#include "providers/platforms/gpu/rtc_job.h"

const RtcInfo *rtc_open(PlatformId platform, Error *error);

// Appends a module for `target` to `code`, from the cache if it is there. `flags` ends with NULL.
// Headers are found by flags of the form -IFOLDER, and then in the toolkit.
bool rtc_compile(PlatformId platform, const char *target, const Text *source,
                 const char *const *flags, Text *code, Error *error);

// What hipRTC's built-in header declares, which differs between releases.
typedef enum {
    HIPRTC_HALF,                 // __half, which every release has
    HIPRTC_HALF_EXTREMA,         // __hmax and __hmin
    HIPRTC_BFLOAT16,             // __hip_bfloat16, with hsin and the rest
    HIPRTC_OLD_BFLOAT16,         // hip_bfloat16
    HIPRTC_FP8,                  // __hip_fp8_e4m3 and its like
    HIPRTC_BFLOAT16_CONVERSIONS, // __float2bfloat16
    HIPRTC_FP8_CONVERSIONS,      // __hip_cvt_float_to_fp8
    HIPRTC_COMPLEX,              // hipFloatComplex, with its arithmetic
    HIPRTC_FEATURE_COUNT,        // which none has
} HiprtcFeature;

bool hiprtc_has(HiprtcFeature feature);
