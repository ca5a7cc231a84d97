// The run-time compilers, NVRTC and hipRTC. Neither needs a GPU.
#pragma once

#include "providers/platforms/base/platform.h"
#include "support/files.h"

// The two have the same calls under their own prefixes. Each returns a status, 0 for success.
// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types
#define RTC_ENTRIES(ENTRY, Program, Strings)                                           \
    ENTRY(Version, int *, int *)                                                       \
    ENTRY(CreateProgram, Program *, const char *, const char *, int, Strings, Strings) \
    ENTRY(CompileProgram, Program, int, Strings)                                       \
    ENTRY(GetProgramLogSize, Program, size_t *)                                        \
    ENTRY(GetProgramLog, Program, char *)                                              \
    ENTRY(DestroyProgram, Program *)
// NOLINTEND(bugprone-macro-parentheses)

typedef struct {
    char name[96]; // "NVRTC 13.0.88"
    char version[64];
    Path file;
    Path headers; // the folder of the CUDA toolkit's, which NVRTC does not find by itself; or empty
    Path note;    // why it is not from the toolkit that the user named; or empty
} RtcInfo;

const RtcInfo *rtc_open(PlatformId platform, Error *error);

// Fails with ERROR_UNAVAILABLE, and advice, if the compiler has no code for this GPU.
bool rtc_knows_target(PlatformId platform, const char *target, Error *error);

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
