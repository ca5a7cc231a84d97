// llvm-libm on a GPU: compiled from the checkout or the library that the user names, or read from a
// bundle.
#include <stdlib.h>

#include "providers/llvm/llvm_built.h"
#include "providers/llvm/llvm_bundle.h"
#include "providers/llvm/llvm_place.h"
#include "providers/llvm/llvm_source.h"
#include "providers/toolchain/clang.h"
#include "support/json.h"

typedef struct {
    LlvmSource *source; // or else:
    LlvmBuilt *built;   // or else:
    Path bundle;
    json_t *manifest;
} GpuLibm;

static bool open_bundle(Provider *provider, GpuLibm *libm, Error *error) {
    libm->manifest = llvm_bundle_manifest(libm->bundle, error);
    if (libm->manifest == NULL)
        return false;
    static const char *const FACTS[] = {"version", "compiler", "flags"};
    for (size_t i = 0; i < COUNT_OF(FACTS); i++)
        provider_note(provider, FACTS[i], json_text(libm->manifest, FACTS[i]));
    return true;
}

static bool open_libm(Provider *provider, Error *error) {
    GpuLibm *libm = provider->state = calloc(1, sizeof *libm);
    if (libm == NULL)
        return fail_for_memory(error);
    LlvmPlace place = {.kind = LLVM_BUNDLE};
    if (provider->options.path == NULL)
        llvm_bundle_folder(place.path);
    else if (!llvm_place_find(provider->options.path, provider->platform, &place, error))
        return false;
    provider_note(provider, "file", place.path);
    if (place.kind == LLVM_BUNDLE)
        return PRINT_TO(libm->bundle, "%s", place.path) && open_bundle(provider, libm, error);
    if (place.kind == LLVM_CHECKOUT)
        libm->source = llvm_source_open(place.path, false, provider->facts, error);
    else
        libm->built = llvm_built_open(place.path, provider->facts, error);
    return libm->source != NULL || libm->built != NULL;
}

static void close_libm(Provider *provider) {
    GpuLibm *libm = provider->state;
    llvm_source_close(libm->source);
    llvm_built_close(libm->built);
    json_decref(libm->manifest);
    free(libm);
}

static bool has(Provider *provider, const Function *function, Rounding rounding, Error *error) {
    const GpuLibm *libm = provider->state;
    bool found = libm->source != NULL ? llvm_source_has(libm->source, function)
                 : libm->built != NULL
                     ? llvm_built_has(libm->built, function)
                     : json_has_text(json_object_get(libm->manifest, "functions"), function->name);
    return (found && rounding == ROUND_NEAREST) ||
           provider_lacks(provider, function, rounding, error);
}

static bool compile(Provider *provider, const Function *const *functions, int count,
                    Rounding rounding, const char *target, Text *code, Error *error) {
    (void)rounding;
    const GpuLibm *libm = provider->state;
    if (count != 1)
        return fail(error, ERROR_USAGE, "llvm-libm has a module for each function");
    if (provider->platform == PLATFORM_CUDA)
        target = NVPTX_TARGET;
    if (libm->source != NULL)
        return llvm_source_compile(libm->source, functions[0], target, code, error);
    if (libm->built != NULL)
        return llvm_built_compile(libm->built, functions[0], target, code, error);
    return llvm_bundle_read(libm->bundle, libm->manifest, functions[0], target, code, error);
}

static bool suits_cuda(const ProviderOptions *options) {
    return llvm_place_suits(options->path, PLATFORM_CUDA);
}

static bool suits_amdgpu(const ProviderOptions *options) {
    return llvm_place_suits(options->path, PLATFORM_AMDGPU);
}

#define LLVM_LIBM_ON(where, test)                             \
    {.name = "llvm-libm",                                     \
     .summary = "LLVM libc's math, compiled from its source", \
     .platform = (where),                                     \
     .path_help = LLVM_PATH_HELP,                             \
     .suits = (test),                                         \
     .open = open_libm,                                       \
     .close = close_libm,                                     \
     .has = has,                                              \
     .compile = compile}

const ProviderKind LLVM_LIBM_GPU_KINDS[] = {
    LLVM_LIBM_ON(PLATFORM_CUDA, suits_cuda),
    LLVM_LIBM_ON(PLATFORM_AMDGPU, suits_amdgpu),
    {0},
};
