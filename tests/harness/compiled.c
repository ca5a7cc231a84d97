#include "tests/harness/compiled.h"

#include <string.h>

#include "providers/platforms/gpu/kernel_source.h"
#include "providers/registry.h"
#include "tests/harness/harness.h"

static const char *targets[PLATFORM_COUNT] = {[PLATFORM_CUDA] = "sm_90",
                                              [PLATFORM_AMDGPU] = "gfx90a"};

const char *test_target(PlatformId platform) { return targets[platform]; }
void use_target(PlatformId platform, const char *target) { targets[platform] = target; }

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
                                    test_target(platform), &last, error);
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

void check_unknown_target(PlatformId platform, const char *unknown, const char *known) {
    Job job = {.function = function_named("logf"), .kernel_count = 1};
    Text code = {0};
    Error error;
    ck_assert(!compile_checker(platform, unknown, &job, &code, &error));
    ck_assert_int_eq(error.kind, ERROR_UNAVAILABLE);
    CHECK_CONTAINS(error.message, unknown);
    CHECK_CONTAINS(error.message, known);
    CHECK_CONTAINS(error.message, "Install a");
}
