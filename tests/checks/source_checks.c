#include "tests/checks/source_checks.h"

#include <stdlib.h>
#include <string.h>

#include "providers/registry.h"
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

// Without its kernel for the CPU, which goes with the provider.
static GpuBuild build;
static bool has_mark; // its code holds 7.654321f

static bool compile_c(PlatformId platform, const char *path, const char *function,
                      const char *symbol, const char *cflags) {
    ProviderOptions options = {.name = "source", .path = path, .symbol = symbol, .cflags = cflags};
    Provider provider;
    Kernel made = {0};
    CHECK_OK_OR_SKIP(
        platform == PLATFORM_CUDA ? NEED_CUDA : NEED_PACKAGE,
        provider_open(&provider, provider_kind_named("source", platform), &options, 0, &error));
    bool compiled = provider_kernel(&provider, function_named(function), ROUND_NEAREST,
                                    test_target(platform), &made, &error);
    if (compiled)
        build = *provider.kind->gpu_build(&provider, function_named(function));
    has_mark = compiled && holds_float(&made.code, 7.654321F);
    provider_close(&provider);
    text_free(&made.code);
    return compiled;
}

void check_c_fixtures(PlatformId platform) {
    CHECK_OK(compile_c(platform, source_file("tests/fixtures/portable/constructs.c"), "sinf",
                       "my_{}", NULL));
    ck_assert(build.has_cpu_kernel && build.agreement == AGREE_IN_RESULTS && !build.contracts);
    ck_assert_str_eq(build.caveat, "");
    if (!thorough())
        return;
    const char *logf = source_file("tests/fixtures/portable/logf.c");
    CHECK_OK(compile_c(platform, logf, "logf", NULL,
                       source_file("tests/fixtures/portable/logf_data.c")));
    ck_assert_str_eq(build.caveat, "");
}

void check_c_of_several_files(PlatformId platform) {
    // A header of macros alone leaves no token after the preprocessor.
    write_scratch("a\\b.h", "#if defined __CUDA_ARCH__ || defined __HIP__\n#define C 7.654321f\n"
                            "#else\n#define C 3\n#endif\n");
    CHECK_OK(compile_c(
        platform, write_scratch("a.c", "#include \"a\\b.h\"\nfloat f(float x) { return x * C; }"),
        "expf", "f", "-O2 -g -Wall -std=c11 -fno-math-errno")); // which only the CPU's build takes
    ck_assert(has_mark);
    Path strong;
    PRINT_TO(strong, "%s", write_scratch("strong.c", "float c(void) { return 7.654321f; }"));
    CHECK_OK(compile_c(
        platform,
        write_scratch("b.c", "float c(void) __attribute__((weak));\nfloat c(void) { return 3; }\n"
                             "float f(float x) { return x * c(); }"),
        "expf", "f", strong));
    ck_assert(has_mark);
}

enum { REFUSED = -1 };
#define LIBM "#include <errno.h>\n#include <fenv.h>\n#include <math.h>\n"

static const struct {
    const char *code, *cflags;
    int agreement;
    const char *words; // of the caveat, or of the refusal
} C_CASES[C_CASE_COUNT] = {
    // NVRTC would take this, and compute in double.
    {"typedef long double wide;\nfloat f(float x) { wide y = x; return y * y - 1; }", NULL, REFUSED,
     "a.c:1 has long double, which cannot run on a GPU. Test it with --platform cpu"},
    {"static float c;\n__attribute__((constructor)) void set(void) { c = 1; }\n"
     "float f(float x) { return x + c; }",
     NULL, REFUSED, "a.c:2 has a constructor"},
    {LIBM "float f(float x) { return expf(x) + fmaf(x, x, x); }", NULL, AGREE_IN_VERDICT,
     "it calls expf"},
    {"extern const float TABLE[2];\nfloat f(float x) { return TABLE[x > 0]; }", NULL, REFUSED,
     "If it needs other files, name them in --cflags"},
    {"float f(float x) { return __expf(x); }", NULL, AGREE_IN_NOTHING,
     "does not build for the CPU"},
    {LIBM "float f(float x) { return fetestexcept(FE_INEXACT) ? x : 0; }", NULL, REFUSED,
     "depend on fetestexcept()"},
    {"float f(float x) { return x * 0.1L; }", NULL, REFUSED, "a.c:1 has long double"},
    {LIBM "float f(float x) { fesetround(FE_UPWARD); return x / 3; }", NULL, REFUSED,
     "sets a directed mode"},
    {LIBM "float f(float x) {\nif (x > 0) __asm__(\"nop\"); return x; }", NULL, REFUSED,
     "a.c:5 has inline assembly"},
    {LIBM "#include <stdlib.h>\nfloat f(float x) { return x + rand(); }", NULL, REFUSED,
     "needs rand, which a GPU lacks"},
    {LIBM "float f(float x) { float a[(int)x];\n*a = 1; return a[x > 9]; }", NULL, REFUSED,
     "could not be rewritten"},
    {LIBM "double f(double x) { return x; }", NULL, REFUSED, "must be float f(float)"},
    {LIBM "float f(float x) { return y; }", NULL, REFUSED, "a.c:4:27"},
    {LIBM "float f(float x) { return x * x + 1; }", "-O3 -ffp-contract=fast", AGREE_IN_VERDICT,
     "contracts in its own way"},
    {"float f(float x) {\n#ifdef __GNUC__\n#ifndef __CUDA_ARCH__\nx++;\n#endif\n#endif\nreturn x; "
     "}",
     NULL, AGREE_IN_NOTHING, "code of its own for GPUs"},
    // Its header's words for GPUs do not keep ordinary C from being rewritten.
    {LIBM "#ifdef __CUDACC__\n#endif\nfloat f(float x) { errno = 0; return x; }", NULL,
     AGREE_IN_RESULTS, "it has the CPU's branches"},
    {"float f(float x) {\n#ifndef __cplusplus\n__asm__(\"nop\");\n#endif\nreturn x; }", NULL,
     AGREE_IN_RESULTS, "other branches than on the CPU, since "},
    {"float f(float x) { long const double y = x; return y * y - 1; }", NULL, REFUSED,
     "a.c:1 has long double"},
    {LIBM "typedef int wide __attribute__((__mode__(TI)));\nfloat f(float x) { return sizeof(wide) "
          "+ fegetround(); }",
     NULL, REFUSED, "a.c:4 has a vector type, as intrinsics do, or an attribute"},
    {"#pragma pack(1)\nstruct s { char c; int i; };\nfloat f(float x) { return sizeof(struct s); }",
     NULL, AGREE_IN_RESULTS, "a.c:2 has a packed type"},
    {"float f(float x) { return x / 3; }", "-ffinite-math-only", AGREE_IN_RESULTS,
     "only the CPU's build has -ffinite-math-only"},
    {LIBM "#ifdef __CUDACC__\n#endif\nfloat f(float x) { return expf(x) + fegetround(); }", NULL,
     AGREE_IN_VERDICT, "for GPUs do not compile; and it calls expf"},
    {"#include <cuda_fp16.h>\nfloat f(float x) { return mistyped; }", NULL, REFUSED, "mistyped"},
};

void check_c_case(PlatformId platform, int number) {
    bool compiled = compile_c(platform, write_scratch("a.c", C_CASES[number].code), "expf", "f",
                              C_CASES[number].cflags);
    CHECK(compiled == (C_CASES[number].agreement != REFUSED), "%s",
          compiled ? build.caveat : error.message);
    CHECK_CONTAINS(compiled ? build.caveat : error.message, C_CASES[number].words);
    ck_assert(!compiled || (int)build.agreement == C_CASES[number].agreement);
    ck_assert(!compiled || build.contracts == (strstr(C_CASES[number].words, "contracts") != NULL));
}
