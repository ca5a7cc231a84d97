// One run of clang on the way from OCML's bitcode to code, through the cache.
#pragma once

#include "providers/toolchain/clang.h"

// Beside NVPTX_TARGET: this CPU as any of its architecture, and as one with FMA and F16C.
#define PLAIN_CPU_TARGET "cpu"
#define FMA_CPU_TARGET "cpu-fma"
#define AMD_TARGET "amdgcn"

// The best that this CPU can run.
const char *cpu_target(void);

typedef enum {
    STAGE_DISASSEMBLE, // bitcode to IR as text
    STAGE_ASSEMBLE,    // and back
    STAGE_LIBRARY,     // C++ to bitcode
    STAGE_SIMPLIFY,    // C++ to IR as text, without what constants make unreachable
    STAGE_CODE,        // C++ to PTX or a shared library
} Stage;

enum { MAX_LIBRARIES = 2 };

typedef struct {
    Stage stage;
    const char *target;
    const Text *input;
    const Text *libraries[MAX_LIBRARIES]; // bitcode to take what is needed from, in order
} Pass;

bool run_pass(const Clang *clang, const Pass *pass, Text *output, Error *error);
