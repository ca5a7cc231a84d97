// What hipRTC's built-in header declares, which differs between releases.
#pragma once

#include <stdbool.h>

typedef enum {
    HIPRTC_HALF,          // __half, which every release has
    HIPRTC_HALF_EXTREMA,  // __hmax and __hmin
    HIPRTC_BFLOAT16,      // __hip_bfloat16, with hsin and the rest
    HIPRTC_OLD_BFLOAT16,  // hip_bfloat16
    HIPRTC_FP8,           // __hip_fp8_e4m3 and its like
    HIPRTC_FEATURE_COUNT, // which none has
} HiprtcFeature;

bool hiprtc_has(HiprtcFeature feature);
