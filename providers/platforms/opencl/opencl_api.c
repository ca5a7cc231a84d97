#include "providers/platforms/opencl/opencl_api.h"

#include <ftw.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "providers/platforms/loader/loader.h"
#include "support/new_file.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#define IGNORE_LEAKS(ignore) ((ignore) ? __lsan_disable() : __lsan_enable())
// What drivers leak is not ours, on our threads or on theirs.
const char *__lsan_default_suppressions(void) { return "leak:libpocl\nleak:libLLVM\n"; }
// gcc 12's sanitizer guesses where a loaded library keeps its thread-local data, and crashes when
// that is wrong.
const char *__lsan_default_options(void) { return "print_suppressions=0:intercept_tls_get_addr=0"; }
#else
#define IGNORE_LEAKS(ignore) ((void)0)
#endif

OpenclApi opencl;
static Error load_error;
static bool loaded;
static Path passing_cache;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

static void remove_passing_cache(void) {
    nftw(passing_cache, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

// PoCL offers no device if it cannot write its cache, as under a read-only home.
static void give_pocl_a_cache(void) {
    const char *base = setting("XDG_CACHE_HOME");
    Error ignored;
    if (setting("POCL_CACHE_DIR") != NULL || (base == NULL && setting("HOME") == NULL))
        return;
    const char *folder =
        PRINTED("%s%s", base != NULL ? base : setting("HOME"), base != NULL ? "" : "/.cache");
    if ((make_folders(folder, &ignored) && check_writable(PRINTED("%s/probe", folder), &ignored)) ||
        !make_scratch(passing_cache, &ignored))
        return;
    setenv("POCL_CACHE_DIR", passing_cache, 1);
    atexit(remove_passing_cache);
}

static void load(void) {
#define NAME(Result, name, ...) #name,
    static const char *const NAMES[] = {OPENCL_ENTRIES(NAME)};
    void *library = load_runtime("ULPSCOPE_OPENCL", "libOpenCL.so.1", &load_error);
    if (library == NULL)
        library = load_runtime("ULPSCOPE_OPENCL", "libOpenCL.so", &load_error);
    loaded = library != NULL && bind_entries(library, NAMES, COUNT_OF(NAMES), &opencl, &load_error);
    if (loaded)
        give_pocl_a_cache();
}

bool opencl_load(Error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return loaded || fail(error, ERROR_UNAVAILABLE,
                          "no OpenCL loader (%s). Install one (Debian: ocl-icd-libopencl1)",
                          load_error.message);
}

static const int SIGNALS[] = {SIGFPE, SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGTRAP, SIGINT, SIGTERM};
static struct sigaction our_handlers[COUNT_OF(SIGNALS)];
static pthread_mutex_t handlers_lock = PTHREAD_MUTEX_INITIALIZER;
static int threads_inside;
static _Thread_local FloatMode callers_mode;

void opencl_enter(void) {
    callers_mode = float_mode_now();
    float_mode_reset(ROUND_NEAREST);
    IGNORE_LEAKS(true);
    pthread_mutex_lock(&handlers_lock);
    for (size_t i = 0; threads_inside == 0 && i < COUNT_OF(SIGNALS); i++)
        sigaction(SIGNALS[i], NULL, &our_handlers[i]);
    threads_inside++;
    pthread_mutex_unlock(&handlers_lock);
}

void opencl_leave(void) {
    pthread_mutex_lock(&handlers_lock);
    threads_inside--;
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++)
        sigaction(SIGNALS[i], &our_handlers[i], NULL);
    pthread_mutex_unlock(&handlers_lock);
    float_mode_set(&callers_mode);
    IGNORE_LEAKS(false);
}

bool opencl_succeeded(int status, const char *call, Error *error) {
    return status == 0 ||
           fail(error, ERROR_FAILED, "%s failed with OpenCL's error %d", call, status);
}
