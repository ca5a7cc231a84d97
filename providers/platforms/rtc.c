#include "providers/platforms/rtc.h"

#include <dlfcn.h>
#include <glob.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "providers/cache.h"
#include "providers/platforms/hip_api.h"
#include "providers/platforms/loader.h"

#define POINTER(name, ...) unsigned (*name)(__VA_ARGS__);
#define NVRTC_NAME(name, ...) "nvrtc" #name,
#define HIPRTC_NAME(name, ...) "hiprtc" #name,

enum { MAX_FLAGS = 32 };

typedef struct {
    struct {
        RTC_ENTRIES(POINTER, void *, const char **)
        unsigned (*GetCodeSize)(void *, size_t *);
        unsigned (*GetCode)(void *, char *);
    } call;
    bool loaded;
    RtcInfo info;
    Text identity;
    Error error;
    pthread_mutex_t *lock; // set if it cannot compile on two threads at once
} Compiler;

static Compiler nvrtc, hiprtc;

// Version calls do not tell releases apart, so the cache's key has the compiler's files.
static void add_identity(Compiler *compiler, const char *folder_of, const char *pattern) {
    Path path;
    glob_t found;
    PRINT_TO(path, "%.*s%s", (int)(base_name(folder_of) - folder_of), folder_of, pattern);
    if (glob(path, 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            describe_file(found.gl_pathv[i], &compiler->identity);
    globfree(&found);
}

static void bind_compiler(Compiler *compiler, void *library, const char *const *names,
                          size_t count) {
    compiler->loaded = library != NULL &&
                       bind_entries(library, names, count, &compiler->call, &compiler->error) &&
                       realpath(library_path(library), compiler->info.file) != NULL;
    if (compiler->loaded)
        describe_file(compiler->info.file, &compiler->identity);
}

static void load_nvrtc(void) {
    static const char *const NAMES[] = {RTC_ENTRIES(NVRTC_NAME, , ) "nvrtcGetCUBINSize",
                                        "nvrtcGetCUBIN"};
    const char *home = setting("CUDA_HOME") != NULL ? setting("CUDA_HOME") : setting("CUDA_PATH");
    Path in_home = "";
    if (home != NULL)
        PRINT_TO(in_home, "%s/lib64/libnvrtc.so", home);
    const char *const files[] = {in_home,
                                 "libnvrtc.so.13",
                                 "libnvrtc.so.12",
                                 "libnvrtc.so.11.2",
                                 "/usr/local/cuda/lib64/libnvrtc.so",
                                 "libnvrtc.so",
                                 NULL};
    bind_compiler(&nvrtc, load_runtime("ULPSCOPE_NVRTC", files, &nvrtc.error), NAMES,
                  COUNT_OF(NAMES));
    if (!nvrtc.loaded) {
        error_set(&nvrtc.error, ERROR_UNAVAILABLE,
                  "no NVRTC (%s). Install the CUDA toolkit, 11.2 or later, or set CUDA_HOME",
                  nvrtc.error.message);
        return;
    }
    int major = 0;
    int minor = 0;
    nvrtc.call.Version(&major, &minor);
    PRINT_TO(nvrtc.info.version, "%d.%d", major, minor);
    const char *suffix = strstr(base_name(nvrtc.info.file), ".so.");
    if (suffix != NULL && starts_with(suffix + 4, nvrtc.info.version))
        PRINT_TO(nvrtc.info.version, "%s", suffix + 4);
    PRINT_TO(nvrtc.info.name, "NVRTC %s", nvrtc.info.version);
    add_identity(&nvrtc, nvrtc.info.file, "libnvrtc-builtins.so.*");
}

// hipRTC is part of the runtime up to ROCm 5, and a library beside it from 6.
static void load_hiprtc(void) {
    static const char *const NAMES[] = {RTC_ENTRIES(HIPRTC_NAME, , ) "hiprtcGetCodeSize",
                                        "hiprtcGetCode"};
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (!hip_version(hiprtc.info.version, sizeof hiprtc.info.version, &hiprtc.error))
        return;
    void *library = hip_library(&hiprtc.error);
    if (dlsym(library, NAMES[0]) == NULL) {
        const char *runtime = library_path(library);
        Path beside;
        PRINT_TO(beside, "%.*slibhiprtc.so", (int)(base_name(runtime) - runtime), runtime);
        const char *const files[] = {beside, "libhiprtc.so.7", "libhiprtc.so.6", "libhiprtc.so",
                                     NULL};
        library = load_runtime("ULPSCOPE_HIPRTC", files, &hiprtc.error);
    }
    bind_compiler(&hiprtc, library, NAMES, COUNT_OF(NAMES));
    if (!hiprtc.loaded) {
        error_set(&hiprtc.error, ERROR_UNAVAILABLE, "no hipRTC (%s). Install ROCm's hiprtc package",
                  hiprtc.error.message);
        return;
    }
    PRINT_TO(hiprtc.info.name, "hipRTC %s", hiprtc.info.version);
    hiprtc.lock = &lock;
    add_identity(&hiprtc, hiprtc.info.file, "libamd_comgr.so.*"); // which holds the math library
    add_identity(&hiprtc, hiprtc.info.file, "libhiprtc-builtins.so.*");
}

const RtcInfo *rtc_open(PlatformId platform, Error *error) {
    static pthread_once_t nvrtc_once = PTHREAD_ONCE_INIT;
    static pthread_once_t hiprtc_once = PTHREAD_ONCE_INIT;
    bool cuda = platform == PLATFORM_CUDA;
    pthread_once(cuda ? &nvrtc_once : &hiprtc_once, cuda ? load_nvrtc : load_hiprtc);
    const Compiler *compiler = cuda ? &nvrtc : &hiprtc;
    if (!compiler->loaded)
        *error = compiler->error;
    return compiler->loaded ? &compiler->info : NULL;
}

static bool fetch(void *program, unsigned (*get_size)(void *, size_t *),
                  unsigned (*get)(void *, char *), Text *out) {
    size_t size = 0;
    char *bytes = get_size(program, &size) == 0 ? calloc(size + 1, 1) : NULL;
    bool fetched = bytes != NULL && size > 0 && get(program, bytes) == 0;
    if (fetched)
        text_append(out, bytes, size);
    free(bytes);
    return fetched && !out->failed;
}

static bool compile(const Compiler *compiler, const Text *source, const char **flags,
                    int flag_count, Text *code, Error *error) {
    void *program = NULL;
    if (source->failed ||
        compiler->call.CreateProgram(&program, source->bytes, "kernel.cu", 0, NULL, NULL) != 0)
        return fail(error, ERROR_FAILED, "%s cannot create a program", compiler->info.name);
    bool compiled = compiler->call.CompileProgram(program, flag_count, flags) == 0 &&
                    fetch(program, compiler->call.GetCodeSize, compiler->call.GetCode, code);
    if (!compiled) {
        Text log = {0};
        fetch(program, compiler->call.GetProgramLogSize, compiler->call.GetProgramLog, &log);
        error_set(error, ERROR_FAILED, "%s failed (%s):\n%s", compiler->info.name, flags[0],
                  text_string(&log));
        text_free(&log);
    }
    compiler->call.DestroyProgram(&program);
    return compiled;
}

bool rtc_compile(PlatformId platform, const char *target, const Text *source,
                 const char *const *flags, Text *code, Error *error) {
    if (rtc_open(platform, error) == NULL)
        return false;
    const Compiler *compiler = platform == PLATFORM_CUDA ? &nvrtc : &hiprtc;
    char architecture[96];
    PRINT_TO(architecture, "--gpu-architecture=%s", target);
    const char *all_flags[MAX_FLAGS] = {architecture};
    int count = 1;
    for (; *flags != NULL && count < MAX_FLAGS; flags++)
        all_flags[count++] = *flags;

    Text key = {0};
    text_print(&key, "%s%s", text_string(&compiler->identity), text_string(source));
    for (int i = 0; i < count; i++)
        text_print(&key, "\n%s", all_flags[i]);
    bool done = cache_get(&key, code);
    if (!done) {
        if (compiler->lock != NULL)
            pthread_mutex_lock(compiler->lock);
        done = compile(compiler, source, all_flags, count, code, error);
        if (compiler->lock != NULL)
            pthread_mutex_unlock(compiler->lock);
        if (done)
            cache_put(&key, code);
    }
    text_free(&key);
    return done;
}
