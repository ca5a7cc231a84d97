// The run-time compilers, NVRTC and hipRTC. Neither needs a GPU.
#pragma once

#include "providers/platforms/gpu/rtc_library.h"

const RtcInfo *rtc_open(PlatformId platform, Error *error);

// Appends a module for `target` to `code`, from the cache if it is there. `flags` ends with NULL.
// Headers are found by flags of the form -IFOLDER, and then in the toolkit.
bool rtc_compile(PlatformId platform, const char *target, const Text *source,
                 const char *const *flags, Text *code, Error *error);

typedef struct {
    PlatformId platform;
    const char *target;
    const Text *source;
    const char *const *flags;
    const char *file_name; // optional
} RtcJob;

// Without the cache or the toolkit's headers. If the compiler refuses it, `log` gets all
// that it said, and the message only that it failed.
bool rtc_compile_afresh(const RtcJob *job, Text *code, Text *log, Error *error);
