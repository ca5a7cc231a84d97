// NVRTC and hipRTC as loaded libraries, with what differs between their releases.
#pragma once

#include <pthread.h>

#include "providers/platforms/gpu/rtc.h"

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
    const char *standard;  // the flag for C++17, set if that is not its default
    pthread_mutex_t *lock; // set if it cannot compile on two threads at once
} RtcLibrary;

// Loaded once.
const RtcLibrary *rtc_library(PlatformId platform, Error *error);

// The GPUs that a loaded compiler knows, each after a space; "" if it does not tell. For hipRTC
// this loads LLVM, which aborts beside Debian's PoCL, so ask only in order to compile.
const char *rtc_targets(PlatformId platform);
