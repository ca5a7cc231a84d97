#include "tests/checks/source_checks.h"

#include <stdlib.h>
#include <string.h>

#include "tests/harness/compiled.h"
#include "tests/harness/harness.h"

static const Kernel *kernel;
static Error error;

static bool compile(PlatformId platform, const char *name, const char *text, const char *function,
                    const char *symbol, const char *cflags) {
    ProviderOptions options = {
        .name = "source", .path = write_scratch(name, text), .symbol = symbol, .cflags = cflags};
    return compiled_kernel(platform, &options, function, &kernel, &error);
}

void check_own_function_is_compiled(PlatformId platform) {
    static const char CODE[] =
        "#include <math.h>\n#define DEFINE(name) extern \"C\" float name##f(float x)\n"
        "static const float TABLE[] = {1.2345f, 2.3456f, 3.4567f, 1};\n"
        "DEFINE(exp) { return TABLE[(int)x & 3]; }\n"
        "static __device__ float coshf(float x) { return expf(x) * 7.654321f; }\n";
    CHECK_OK(compile(platform, "own.hip", CODE, "coshf", NULL, NULL));
    ck_assert(holds_float(&kernel->code, 7.654321F) && holds_float(&kernel->code, 2.3456F));
    CHECK_OK(compile(platform, "own.hip", CODE, "expf", NULL, NULL));
    ck_assert(!holds_float(&kernel->code, 7.654321F) && holds_float(&kernel->code, 2.3456F));
}

void check_usual_headers(PlatformId platform) {
    CHECK_OK(compile(
        platform, "half.hip",
        "#include <hip/hip_runtime.h>\n#include <hip/hip_fp16.h>\n#include <cmath>\n"
        "#include <cstdint>\n#include <cstring>\n"
        "__device__ __half exp(__half x) { return exp(float(x)) + std::exp(1.0f); }\n"
        "float exp(float, float) { return std::sin(1.0f) + std::sqrtf(std::uint8_t(1)); }\n",
        "expf16", "exp", NULL));
    CHECK_OK(compile(platform, "a.cu",
                     "namespace mine { template <class T> T f(T x) { return x; } }", "exp",
                     "mine::f", NULL));
    CHECK_OK(
        compile(platform, "plain.c",
                "#include <math.h>\n#include <stdint.h>\n#include <float.h>\n#include <string.h>\n"
                "#include <assert.h>\n#include <limits.h>\n#define x value\n"
                "static const float ENDS[] = {INFINITY, NAN, FLT_MAX};\n"
                "void my_sincosf(float x, float *restrict s, float *restrict c) {\n"
                "    _Static_assert(sizeof exp(x) == sizeof(double), \"as in C\");\n"
                "    uint32_t bits; memcpy(&bits, &x, 4); assert(bits < UINT32_MAX);\n"
                "    *s = isnormal(x) ? M_PI * sin(x) : ENDS[bits % 3];\n"
                "    *c = __builtin_fmaf(x, x, __builtin_clz(bits)) + __builtin_fabs(x); }\n",
                "sincosf.cos", "my_{}", NULL));
}

void check_source_refusals(PlatformId platform) {
    ck_assert(!compile(platform, "a.cu", "float expf(float); float f(float x) { return expf(x); }",
                       "expf", NULL, NULL));
    ck_assert_int_eq(error.kind, ERROR_ABSENT);
    ck_assert(
        !compile(platform, "a.cu", "double expf(double x) { return x; }", "expf", NULL, NULL));
    CHECK_CONTAINS(error.message, "must be float expf(float)");
    ck_assert(!compile(platform, "a.cu", "float exp(float x) { return x; }", "exp", NULL, NULL));
    CHECK_CONTAINS(error.message, "must be double exp(double)");
    ck_assert(!compile(platform, "a b.cu", "\nfloat expf(float x) { return expf(y); }", "expf",
                       NULL, NULL));
    CHECK_CONTAINS(error.message,
                   platform == PLATFORM_CUDA ? "a b.cu(2): error" : "a b.cu:2:35: error");
    CHECK_CONTAINS(error.message, "return expf(y)");
    // With no preprocessor, the scan takes this for a definition.
    setenv("CC", "false", 1);
    ck_assert(!compile(platform, "a.cu", "#if 0\nfloat expf(float x) { return x; }\n#endif", "expf",
                       NULL, NULL));
    unsetenv("CC");
    CHECK_CONTAINS(error.message, "expf");
}

void check_source_changes_are_seen(PlatformId platform) {
    static const char CODE[] = "#include \"outer.h\"\nfloat expf(float x) { return x * VALUE; }\n";
    Path flags;
    CHECK_OK(make_folders(scratch_file("far"), &error) &&
             make_folders(scratch_file("a b"), &error));
    PRINT_TO(flags, "-I %s -DFLAG=4.567f", scratch_file("far"));
    write_scratch("far/outer.h", "#include \"inner.h\"\n");
    static const struct {
        const char *header, *text;
        float value;
    } STEPS[] = {{"far/inner.h", "#define VALUE 1.234f\n", 1.234F},
                 {"far/inner.h", "#define VALUE 2.345f\n", 2.345F},
                 {"a b/outer.h", "#define VALUE FLAG\n", 4.567F}};
    for (size_t i = 0; i < COUNT_OF(STEPS); i++) {
        write_scratch(STEPS[i].header, STEPS[i].text);
        CHECK_OK(compile(platform, "a b/v.cu", CODE, "expf", NULL, flags));
        CHECK(holds_float(&kernel->code, STEPS[i].value), "step %zu", i);
    }
}
