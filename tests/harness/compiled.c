#include "tests/harness/compiled.h"

#include <string.h>

#include "tests/harness/harness.h"

bool compiled_kernel(PlatformId platform, const ProviderOptions *options, const char *function,
                     const Kernel **kernel, Error *error) {
    static Kernel last;
    text_free(&last.code);
    memset(&last, 0, sizeof last);
    *kernel = &last;
    Provider provider;
    const ProviderKind *kind = provider_kind_named(options->name, platform);
    CHECK(kind != NULL, "no provider %s", options->name);
    if (!provider_open(&provider, kind, options, 0, error)) {
        if (error->kind == ERROR_UNAVAILABLE)
            skip_test(platform == PLATFORM_CUDA ? NEED_CUDA : NEED_PACKAGE, error->message);
        return false;
    }
    bool compiled = provider_kernel(&provider, function_named(function), ROUND_NEAREST,
                                    platform == PLATFORM_CUDA ? "sm_90" : "gfx90a", &last, error);
    provider_close(&provider);
    return compiled;
}

bool holds_float(const Text *code, float value) {
    u32 bits = 0;
    char text[16];
    memcpy(&bits, &value, sizeof bits);
    PRINT_TO(text, "0f%08X", bits);
    return memmem(code->bytes, code->size, &bits, sizeof bits) != NULL ||
           strstr(text_string(code), text) != NULL;
}
