// One compilation by NVRTC or hipRTC, in this process or in another.
#pragma once

#include "providers/platforms/gpu/rtc_library.h"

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

// NVRTC's front end holds a lock for much of a short compilation, so threads gain little by
// themselves. In a program that allows it, one that finds NVRTC busy starts the program again:
//
//     PROGRAM COMPILER_FLAG FOLDER TARGET FILE_NAME FLAG...
//
// Its main() gives that to compiler_main(), which compiles FOLDER/source, and writes either
// FOLDER/code or FOLDER/log.
#define COMPILER_FLAG "--compiler"
void allow_compiler_processes(void);
bool compiler_main(char **argv);
