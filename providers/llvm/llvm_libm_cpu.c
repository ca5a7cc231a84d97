// llvm-libm:cpu, from LLVM libc's static archive, or compiled from a checkout.
#include <stdlib.h>
#include <string.h>

#include "providers/base/operators.h"
#include "providers/llvm/llvm_place.h"
#include "providers/llvm/llvm_source.h"
#include "providers/native/archive.h"
#include "providers/platforms/loader/loader.h"
#include "providers/toolchain/clang.h"
#include "support/new_file.h"

typedef struct {
    LlvmSource *source; // or else:
    Archive archive;
    void *compiled[MAX_FUNCTIONS];
} LlvmLibm;

static bool find_archive(Path path, Error *error) {
    const char *chosen = setting("ULPSCOPE_LLVM_ARCHIVE");
    if (chosen != NULL)
        return (print_to(path, sizeof(Path), "%s", chosen) && is_file(path)) ||
               fail(error, ERROR_UNAVAILABLE, "ULPSCOPE_LLVM_ARCHIVE names %s, which is no file",
                    chosen);
    for (int release = 40; release >= 17; release--)
        if (print_to(path, sizeof(Path), "/usr/lib/llvm-%d/lib/libllvmlibc.a", release) &&
            is_file(path))
            return true;
    return fail(
        error, ERROR_UNAVAILABLE,
        "no libllvmlibc.a. Install it (Debian: libllvmlibc-22-dev), or set ULPSCOPE_LLVM_ARCHIVE");
}

static bool open_archive(Provider *provider, const char *path, Error *error) {
    LlvmLibm *libm = provider->state;
    const char *wanted[MAX_FUNCTIONS];
    char symbols[MAX_FUNCTIONS][32];
    for (int i = 0; i < function_count(); i++) {
        llvm_symbol(&all_functions()[i], symbols[i]);
        // Its div divides integers.
        wanted[i] = operator_expression(&all_functions()[i]) == NULL ? symbols[i] : "";
    }
    if (!archive_open(&libm->archive, path, wanted, error))
        return false;
    const char *symbol = archive_symbol_with(&libm->archive, "_ZN");
    if (symbol == NULL || strstr(symbol, LLVM_NAMESPACE) == NULL)
        symbol = archive_symbol_with(&libm->archive, LLVM_NAMESPACE);
    return llvm_note_version(provider->facts, symbol, path, error);
}

static bool open_libm(Provider *provider, Error *error) {
    LlvmLibm *libm = provider->state = calloc(1, sizeof *libm);
    if (libm == NULL)
        return fail_for_memory(error);
    const char *named = provider->options.path;
    LlvmPlace place = {.kind = LLVM_ARCHIVE};
    if (named != NULL ? !llvm_place_find(named, PLATFORM_CPU, &place, error)
                      : !find_archive(place.path, error))
        return false;
    provider_note(provider, "file", place.path);
    if (place.kind == LLVM_CHECKOUT) {
        libm->source = llvm_source_open(place.path, true, provider->facts, error);
        if (libm->source != NULL && !llvm_source_sets_errno(libm->source))
            provider_note(provider, "note",
                          "errno cannot be checked: this checkout has no LIBC_ERRNO_MODE for the "
                          "system's");
        return libm->source != NULL;
    }
    bool opened = open_archive(provider, place.path, error);
    if (!opened && named == NULL)
        error->kind = ERROR_UNAVAILABLE;
    return opened;
}

static void close_libm(Provider *provider) {
    LlvmLibm *libm = provider->state;
    llvm_source_close(libm->source);
    archive_close(&libm->archive);
    free(libm);
}

static bool has(Provider *provider, const Function *function, Rounding rounding, Error *error) {
    const LlvmLibm *libm = provider->state;
    return (libm->source != NULL ? llvm_source_has(libm->source, function)
                                 : libm->archive.addresses[function->index] != NULL) ||
           provider_lacks(provider, function, rounding, error);
}

static void *compile_and_load(LlvmSource *source, const Function *function, Error *error) {
    Path scratch;
    Path path;
    Text code = {0};
    void *library = NULL;
    if (llvm_source_compile(source, function, HOST_TARGET, &code, error) &&
        make_scratch(scratch, error)) {
        PRINT_TO(path, "%s/%s.so", scratch, function->symbol);
        if (write_file(path, code.bytes, code.size, error))
            library = load_under_test(path, NULL, error);
        remove_scratch(scratch);
    }
    text_free(&code);
    void *const *entry =
        library != NULL ? (void *const *)own_symbol(library, LLVM_HOST_ENTRY) : NULL;
    if (library != NULL && entry == NULL)
        error_set(error, ERROR_FAILED, "the code of %s has no " LLVM_HOST_ENTRY, function->symbol);
    return entry != NULL ? *entry : NULL;
}

static bool bind(Provider *provider, const Function *function, Kernel *kernel, Error *error) {
    LlvmLibm *libm = provider->state;
    int index = function->index;
    if (libm->source != NULL && libm->compiled[index] == NULL)
        libm->compiled[index] = compile_and_load(libm->source, function, error);
    kernel->address = libm->source != NULL ? libm->compiled[index] : libm->archive.addresses[index];
    kernel->never_sets_errno |= libm->source != NULL && !llvm_source_sets_errno(libm->source);
    return kernel->address != NULL;
}

static bool suits(const ProviderOptions *options) {
    return llvm_place_suits(options->path, PLATFORM_CPU);
}

const ProviderKind LLVM_LIBM_CPU_KINDS[] = {
    {.name = "llvm-libm",
     .summary = "LLVM libc's math, from its static archive or its source",
     .platform = PLATFORM_CPU,
     .path_help = LLVM_PATH_HELP,
     .suits = suits,
     .open = open_libm,
     .close = close_libm,
     .has = has,
     .bind = bind},
    {0},
};
