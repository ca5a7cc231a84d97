#include "providers/platforms/hiprtc_header.h"

#include <pthread.h>
#include <string.h>

#include "providers/cache.h"
#include "providers/platforms/rtc_library.h"

static const char *const NAMES[HIPRTC_FEATURE_COUNT] = {[HIPRTC_HALF] = "__half",
                                                        [HIPRTC_HALF_EXTREMA] = "__hmax",
                                                        [HIPRTC_BFLOAT16] = "__hip_bfloat16",
                                                        [HIPRTC_OLD_BFLOAT16] = "hip_bfloat16",
                                                        [HIPRTC_FP8] = "__hip_fp8_e4m3"};
static bool present[HIPRTC_FEATURE_COUNT + 1];

// Each name is used in a "file" of its own, which the log mentions if the name is not declared. An
// error at the end spares the making of code, and shows that the compiler read all of it.
static void ask_hiprtc(void) {
    Error ignored;
    const RtcLibrary *compiler = rtc_library(PLATFORM_AMDGPU, &ignored);
    if (compiler == NULL)
        return;
    Text source = {0};
    Text key = {0};
    Text code = {0};
    Text log = {0};
    for (int i = 0; i < HIPRTC_FEATURE_COUNT; i++)
        text_print(&source, "#line 1 \"lacks %d\"\nnamespace probe { using ::%s; }\n", i, NAMES[i]);
    text_print(&source, "#line 1 \"end\"\nstatic_assert(false, \"all was read\");\n");
    text_print(&key, "%slog of\n%s", text_string(&compiler->identity), text_string(&source));
    RtcJob job = {PLATFORM_AMDGPU, "gfx90a", &source, (const char *const[]){NULL}, NULL};
    if (!cache_get(&key, &log) && !rtc_compile_afresh(&job, &code, &log, &ignored) &&
        strstr(text_string(&log), "all was read") != NULL)
        cache_put(&key, &log);
    // If the compiler is broken all seem present, and a kernel's compilation will show the cause.
    for (int i = 0; i < HIPRTC_FEATURE_COUNT; i++) {
        char file[32];
        PRINT_TO(file, "lacks %d", i);
        present[i] = strstr(text_string(&log), file) == NULL;
    }
    text_free(&source);
    text_free(&key);
    text_free(&code);
    text_free(&log);
}

bool hiprtc_has(HiprtcFeature feature) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, ask_hiprtc);
    return present[feature];
}
