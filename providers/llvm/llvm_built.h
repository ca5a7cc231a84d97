// Kernels from the library that a GPU build of LLVM libc makes: libm.a, whose members are bitcode,
// or the same linked into libm.bc.
#pragma once

#include "providers/base/provider.h"

typedef struct LlvmBuilt LlvmBuilt;

// Notes version and compiler in `facts`.
LlvmBuilt *llvm_built_open(const char *file, TextMap *facts, Error *error);
void llvm_built_close(LlvmBuilt *built);

bool llvm_built_has(const LlvmBuilt *built, const Function *function);

// `target` is as for llvm_source_compile().
bool llvm_built_compile(const LlvmBuilt *built, const Function *function, const char *target,
                        Text *code, Error *error);
