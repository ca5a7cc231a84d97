// clang, as a compiler of freestanding C++ for GPUs.
#pragma once

#include "support/files.h"
#include "support/process.h"

typedef struct {
    Path program;
    char version[128];
} Clang;

// $ULPSCOPE_CLANG, or the newest on the PATH. It must be 20 or later, for gpuintrin.h.
bool clang_open(Clang *clang, Error *error);

#define NVPTX_TARGET "nvptx"

typedef struct {
    const char *target; // NVPTX_TARGET or gfx*
    const Text *source;
    Command flags;
    Command folders; // -I flags, which count only by what is found in them
    bool to_bitcode;
    // Optional bitcode to take what is needed from, and its file.
    const Text *library;
    const char *library_file;
} ClangJob;

// The cache's key is the preprocessed source, so a change to any header is noticed.
bool clang_compile(const Clang *clang, const ClangJob *job, Text *code, Error *error);
