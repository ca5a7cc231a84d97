// OCML's bitcode, made ready to compile for a CPU or an NVIDIA GPU.
#pragma once

#include "providers/base/provider.h"
#include "providers/ocml/compiler.h"

typedef struct {
    Clang clang;
    const char *target;
    Text library, operations; // bitcode for the target
    // "facts", for the results' environment, and "functions". Each of those, by name, has either
    // "modelled", the approximate instructions that it reaches, or "refused", the reason.
    json_t *manifest;
} Ocml;

// `place` is as for rocm_find_ocml(). Close it even if this fails.
bool ocml_open(Ocml *ocml, const char *place, const char *target, Error *error);
void ocml_close(Ocml *ocml);

// PTX with a kernel for each function, or a shared library with each under its entry_name().
bool ocml_compile(const Ocml *ocml, const Function *const *functions, int count, Text *code,
                  Error *error);

// The same for any C++ that calls the library or the operations.
bool ocml_compile_source(const Ocml *ocml, const Text *source, Text *code, Error *error);

// The code is the same for every push, but for one variable. These set it: in the PTX, and in a new
// copy of the shared library, which is returned for dlsym and dlclose.
bool ocml_push_ptx(Text *ptx, Push push, Error *error);
void *ocml_load(const Text *code, Push push, Error *error);
