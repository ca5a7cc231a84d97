// clang, as a compiler of C++ for GPUs and for this CPU.
#pragma once

#include "support/files.h"
#include "support/process.h"

typedef struct {
    Path program;
    char version[128];
} Clang;

// $ULPSCOPE_CLANG, or the newest of the PATH's and ROCm's own. It must be 20 or later, for
// gpuintrin.h.
bool clang_open(Clang *clang, Error *error);

// Another of LLVM's programs, of the same release.
bool clang_tool(const Clang *clang, const char *name, Path program, Error *error);

#define NVPTX_TARGET "nvptx"
#define HOST_TARGET "host" // its module is a shared library

typedef struct {
    const char *target; // NVPTX_TARGET, HOST_TARGET or gfx*
    const Text *source;
    Command flags;
    Command folders; // -I flags, which count only by what is found in them
    bool to_bitcode;
    // Optional bitcode to take what is needed from, and its file.
    const Text *library;
    const char *library_file;
} ClangJob;

// The cache's key is the preprocessed source, and that very text is compiled. So a change to any
// header is noticed, even one made meanwhile.
bool clang_compile(const Clang *clang, const ClangJob *job, Text *code, Error *error);
