#include "providers/platforms/gpu/rtc_library.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "providers/platforms/gpu/hip_api.h"
#include "providers/platforms/loader/loader.h"
#include "providers/platforms/loader/toolkit.h"
#include "providers/toolchain/cache.h"

#define NVRTC_NAME(name, ...) "nvrtc" #name,
#define HIPRTC_NAME(name, ...) "hiprtc" #name,

static RtcLibrary nvrtc, hiprtc;
static Text nvrtc_targets, hiprtc_targets;

// Version calls do not tell releases apart, so the cache's key has the compiler's files.
static void add_identity(RtcLibrary *compiler, const char *prefix) {
    const char *file = compiler->info.file;
    key_add_files(&compiler->identity, PRINTED("%.*s", (int)(base_name(file) - file), file),
                  prefix);
}

static void bind_compiler(RtcLibrary *compiler, void *library, const char *const *names,
                          size_t count) {
    compiler->loaded = library != NULL &&
                       bind_entries(library, names, count, &compiler->call, &compiler->error) &&
                       realpath(library_path(library), compiler->info.file) != NULL;
    if (compiler->loaded)
        key_add_file(&compiler->identity, compiler->info.file);
}

static void find_toolkit_headers(RtcInfo *info) {
    static const char *const PLACES[] = {"../include", "../../include",
                                         "../../cuda_runtime/include"};
    for (size_t i = 0; i < COUNT_OF(PLACES) && *info->headers == '\0'; i++) {
        const char *file =
            PRINTED("%.*s%s/cuda_fp16.hpp", (int)(base_name(info->file) - info->file), info->file,
                    PLACES[i]);
        if (is_file(file))
            PRINT_TO(info->headers, "%.*s", (int)(base_name(file) - file - 1), file);
    }
}

// NVRTC asks the system's loader for these, which may not look in NVRTC's own folder. It finds them
// once they are loaded.
static void load_nvrtc_builtins(int major, int minor) {
    Path file;
    if (find_beside(nvrtc.info.file, PRINTED("libnvrtc-builtins.so.%d.%d", major, minor), file))
        dlopen(file, RTLD_NOW | RTLD_LOCAL);
    add_identity(&nvrtc, "libnvrtc-builtins.so");
}

static void list_nvrtc_targets(void *library) {
    static const char *const NAMES[] = {"nvrtcGetNumSupportedArchs", "nvrtcGetSupportedArchs"};
    struct {
        unsigned (*get_count)(int *);
        unsigned (*get_all)(int *);
    } call;
    Error ignored;
    int count = 0;
    int numbers[256];
    if (bind_entries(library, NAMES, COUNT_OF(NAMES), &call, &ignored) &&
        call.get_count(&count) == 0 && count <= (int)COUNT_OF(numbers) &&
        call.get_all(numbers) == 0)
        for (int i = 0; i < count; i++)
            text_print(&nvrtc_targets, " sm_%d", numbers[i]);
}

static void load_nvrtc(void) {
    static const char *const NAMES[] = {RTC_ENTRIES(NVRTC_NAME, , ) "nvrtcGetCUBINSize",
                                        "nvrtcGetCUBIN"};
    const ToolkitLibrary wanted = {
        "libnvrtc.so", "ULPSCOPE_NVRTC", setting("CUDA_HOME") != NULL ? "CUDA_HOME" : "CUDA_PATH",
        "/usr/local/cuda", .other_name = "libnvrtc.so.11.2"}; // of all releases from 11.2 to 11.8
    void *library = toolkit_load(&wanted, nvrtc.info.note, &nvrtc.error);
    bind_compiler(&nvrtc, library, NAMES, COUNT_OF(NAMES));
    if (!nvrtc.loaded) {
        error_set(&nvrtc.error, ERROR_UNAVAILABLE,
                  "no NVRTC (%s). Install the CUDA toolkit, 11.2 or later, or set CUDA_HOME",
                  nvrtc.error.message);
        return;
    }
    int major = 0;
    int minor = 0;
    char in_name[sizeof nvrtc.info.version];
    nvrtc.call.Version(&major, &minor);
    PRINT_TO(nvrtc.info.version, "%d.%d", major, minor);
    version_in_name(library, in_name, sizeof in_name);
    if (starts_with(in_name, nvrtc.info.version))
        PRINT_TO(nvrtc.info.version, "%s", in_name);
    PRINT_TO(nvrtc.info.name, "NVRTC %s", nvrtc.info.version);
    load_nvrtc_builtins(major, minor);
    list_nvrtc_targets(library);
    find_toolkit_headers(&nvrtc.info);
    if (major < 12)
        nvrtc.standard = "--std=c++17";
    if (major * 100 + minor >= 1204)
        nvrtc.lean_flag = "--minimal";
    // From 12.9 it has a cache in the driver, which in 13.0 gives the code of a compilation without
    // --use_fast_math to one with it.
    if (major * 100 + minor >= 1209) {
        nvrtc.own_flag = "--no-cache";
        text_print(&nvrtc.identity, "%s\n", nvrtc.own_flag);
    }
}

// hipRTC is part of the runtime up to ROCm 6, and only a library beside it from 7.
static void *open_hiprtc(void) {
    static const char VARIABLE[] = "ULPSCOPE_HIPRTC";
    RtcInfo *info = &hiprtc.info;
    Path file = "";
    if (setting(VARIABLE) == NULL) {
        if (!hip_version(info->version, sizeof info->version, &hiprtc.error))
            return NULL;
        void *runtime = hip_library(&hiprtc.error);
        PRINT_TO(info->note, "%s", hip_library_note());
        if (own_symbol(runtime, "hiprtcCompileProgram") != NULL)
            return runtime;
        if (!find_beside(library_path(runtime), "libhiprtc.so", file)) {
            error_set(&hiprtc.error, ERROR_UNAVAILABLE,
                      "no hipRTC (no libhiprtc.so beside %s). Install ROCm's hiprtc package, or "
                      "set %s",
                      library_path(runtime), VARIABLE);
            return NULL;
        }
    }
    void *library = load_runtime(VARIABLE, file, &hiprtc.error);
    if (library == NULL)
        error_set(&hiprtc.error, ERROR_UNAVAILABLE,
                  "no hipRTC (%s). Install ROCm's hiprtc package, or set %s", hiprtc.error.message,
                  VARIABLE);
    else if (setting(VARIABLE) != NULL)
        version_in_name(library, info->version, sizeof info->version);
    return library;
}

// comgr is hipRTC's compiler, and holds the math library.
static int find_comgr(struct dl_phdr_info *image, size_t size, void *found) {
    (void)size;
    return starts_with(base_name(image->dlpi_name), "libamd_comgr.so") &&
           print_to(found, sizeof(Path), "%s", image->dlpi_name);
}

// hipRTC loads comgr for its first program.
static void list_hiprtc_targets(void) {
    static const char *const NAMES[] = {"amd_comgr_get_isa_count", "amd_comgr_get_isa_name"};
    struct {
        unsigned (*get_count)(size_t *);
        unsigned (*get_name)(size_t, const char **); // as amdgcn-amd-amdhsa--gfx90a
    } call;
    void *program = NULL;
    Path file;
    if (hiprtc.call.CreateProgram(&program, "\n", "empty", 0, NULL, NULL) == 0)
        hiprtc.call.DestroyProgram(&program);
    void *comgr = dl_iterate_phdr(find_comgr, file) ? dlopen(file, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    Error ignored;
    size_t count = 0;
    const char *name = NULL;
    if (comgr != NULL && bind_entries(comgr, NAMES, COUNT_OF(NAMES), &call, &ignored) &&
        call.get_count(&count) == 0)
        for (size_t i = 0; i < count; i++)
            if (call.get_name(i, &name) == 0 && strstr(name, "gfx") != NULL)
                text_print(&hiprtc_targets, " %s", strstr(name, "gfx"));
}

static void load_hiprtc(void) {
    static const char *const NAMES[] = {RTC_ENTRIES(HIPRTC_NAME, , ) "hiprtcGetCodeSize",
                                        "hiprtcGetCode"};
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    bind_compiler(&hiprtc, open_hiprtc(), NAMES, COUNT_OF(NAMES));
    if (!hiprtc.loaded)
        return;
    PRINT_TO(hiprtc.info.name, "hipRTC %s", hiprtc.info.version);
    hiprtc.lock = &lock;
    Path comgr; // one that a runtime has loaded serves a hipRTC from elsewhere too
    if (setting("ULPSCOPE_HIPRTC") != NULL && dl_iterate_phdr(find_comgr, comgr))
        key_add_file(&hiprtc.identity, comgr);
    add_identity(&hiprtc, "libamd_comgr.so");
    add_identity(&hiprtc, "libhiprtc-builtins.so");
    key_add_settings(&hiprtc.identity, "HIPRTC_");
    key_add_settings(&hiprtc.identity, "AMD_COMGR_");
}

const RtcLibrary *rtc_library(PlatformId platform, Error *error) {
    static pthread_once_t nvrtc_once = PTHREAD_ONCE_INIT;
    static pthread_once_t hiprtc_once = PTHREAD_ONCE_INIT;
    bool cuda = platform == PLATFORM_CUDA;
    pthread_once(cuda ? &nvrtc_once : &hiprtc_once, cuda ? load_nvrtc : load_hiprtc);
    const RtcLibrary *compiler = cuda ? &nvrtc : &hiprtc;
    if (!compiler->loaded)
        *error = compiler->error;
    return compiler->loaded ? compiler : NULL;
}

const char *rtc_targets(PlatformId platform) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (platform == PLATFORM_CUDA)
        return text_string(&nvrtc_targets);
    pthread_once(&once, list_hiprtc_targets);
    return text_string(&hiprtc_targets);
}
