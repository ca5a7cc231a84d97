// Who is tested. Each provider is one file, with one row in provider.c.
#pragma once

#include "providers/platforms/platform.h"
#include "support/files.h"

// What the user said about where providers come from. Any may be NULL.
typedef struct {
    const char *library;     // a file to test
    const char *symbol;      // its name for a function; {} stands for ours
    bool no_errno;           // that file never sets errno
    bool keep_mode;          // call it in the floating-point mode that loading it sets
    bool native_bf16;        // it takes __bf16, rather than the bits in an integer
    const char *llvm_source; // a checkout of LLVM
} ProviderOptions;

typedef struct ProviderKind ProviderKind;

typedef struct {
    const ProviderKind *kind;
    PlatformId platform;
    const ProviderOptions *options;
    char name[256];
    json_t *facts;         // version, compiler, flags, ...: for the results' environment
    const FloatMode *mode; // to call it in, if not the default
    void *state;
} Provider;

// open() needs no GPU. A CPU provider has address(), a GPU provider compile().
struct ProviderKind {
    const char *name, *summary;
    PlatformId platform;
    bool (*open)(Provider *provider, Error *error);
    void (*close)(Provider *provider); // optional; also called after a failed open()
    // Fails with ERROR_ABSENT if the provider lacks the function. On a GPU, each rounding mode is a
    // function of its own.
    bool (*has)(Provider *provider, const Function *function, Rounding rounding, Error *error);
    void *(*address)(Provider *provider, const Function *function);
    // One module with a kernel for each function. May be called from many threads at once.
    bool (*compile)(Provider *provider, const Function *const *functions, int count,
                    Rounding rounding, const char *target, Text *code, Error *error);
};

// Rows of one name stand together, the best platform first. Ends with NULL.
extern const ProviderKind *const PROVIDER_KINDS[];

extern const ProviderKind SYSTEM_PROVIDER, LIBRARY_PROVIDER, CUDA_MATH_PROVIDER, HIP_MATH_PROVIDER,
    LLVM_LIBM_CPU_PROVIDER, LLVM_LIBM_CUDA_PROVIDER, LLVM_LIBM_AMDGPU_PROVIDER;

bool provider_open(Provider *provider, const ProviderKind *kind, const ProviderOptions *options,
                   Error *error);
void provider_close(Provider *provider);

// `target` is ignored on a CPU.
bool provider_kernel(Provider *provider, const Function *function, Rounding rounding,
                     const char *target, Kernel *kernel, Error *error);

void provider_note(Provider *provider, const char *key, const char *value);
bool provider_lacks(const Provider *provider, const Function *function, Rounding rounding,
                    Error *error);
