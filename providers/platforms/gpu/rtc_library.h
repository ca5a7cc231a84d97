// NVRTC and hipRTC as loaded libraries, with what differs between their releases.
#pragma once

#include <pthread.h>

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

#define RTC_POINTER(name, ...) unsigned (*name)(__VA_ARGS__);

typedef struct {
    struct {
        RTC_ENTRIES(RTC_POINTER, void *, const char **)
        unsigned (*GetCodeSize)(void *, size_t *);
        unsigned (*GetCode)(void *, char *);
    } call;
    bool loaded;
    Error error; // if it is not
    RtcInfo info;
    Text identity;         // the start of a cache's key
    const char *own_flag;  // for every compilation, if set
    const char *lean_flag; // if set, it leaves out declarations that our own kernels do not need
    const char *standard;  // the flag for C++17, set if that is not its default
    pthread_mutex_t *lock; // set if it cannot compile on two threads at once
} RtcLibrary;

// Loaded once.
const RtcLibrary *rtc_library(PlatformId platform, Error *error);

// The GPUs that a loaded compiler knows, each after a space; "" if it does not tell. For hipRTC
// this loads LLVM, which aborts beside Debian's PoCL, so ask only in order to compile.
const char *rtc_targets(PlatformId platform);
