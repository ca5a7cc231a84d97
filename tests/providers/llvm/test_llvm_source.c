// Compiling from a checkout, on a miniature one.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <utime.h>

#include "providers/llvm/llvm_source.h"
#include "providers/toolchain/clang.h"
#include "support/json.h"
#include "tests/harness/compiled.h"
#include "tests/harness/harness.h"
#include "tests/harness/program.h"

static void write_checkout(const char *constant) {
    static const char *const FOLDERS[] = {"a b/libc/src/math/generic", "a b/libc/config/gpu",
                                          "a b/cmake/Modules"};
    Error error;
    for (size_t i = 0; i < COUNT_OF(FOLDERS); i++)
        CHECK_OK(make_folders(scratch_file(FOLDERS[i]), &error));
    write_scratch(
        "a b/cmake/Modules/LLVMVersion.cmake",
        "set(LLVM_VERSION_MAJOR 23)\nset(LLVM_VERSION_MINOR 0)\nset(LLVM_VERSION_PATCH 4)\n");
    write_scratch("a b/libc/config/gpu/config.json",
                  "{\"math\": {\"LIBC_CONF_MATH_OPTIMIZATIONS\": {\"value\": \"(1 | 2)\"}}}");
    write_scratch("a b/libc/src/math/generic/constant.h", constant);
    write_scratch("a b/libc/src/math/generic/logf.cpp",
                  "#include \"constant.h\"\n// LLVM_LIBC_FUNCTION\nnamespace LIBC_NAMESPACE { "
                  "float logf(float x) { return x * FACTOR + LIBC_MATH; } }\n");
}

static bool compile_logf(Text *code, Error *error) {
    Clang clang;
    if (!clang_open(&clang, error))
        skip_if_missing(NEED_PACKAGE, error);
    TextMap facts = {0};
    LlvmSource *source = llvm_source_open(scratch_file("a b"), false, &facts, error);
    CHECK(source != NULL, "%s", error->message);
    ck_assert_str_eq(text_map_get(&facts, "version"), "23.0.4");
    ck_assert(!llvm_source_has(source, function_named("expf")));
    text_free(code);
    bool compiled = llvm_source_compile(source, function_named("logf"), NVPTX_TARGET, code, error);
    llvm_source_close(source);
    text_map_free(&facts);
    return compiled;
}

TEST(a_changed_header_is_never_served_stale) {
    Text code = {0};
    Error error;
    write_checkout("#define FACTOR 5\n");
    CHECK_OK(compile_logf(&code, &error));
    CHECK_CONTAINS(code.bytes, "0f40A00000, 0f40400000"); // 5 and 3
    write_checkout("#define FACTOR 7\n");
    CHECK_OK(compile_logf(&code, &error));
    CHECK_CONTAINS(code.bytes, "0f40E00000");
    write_checkout("#define FACTOR undeclared\n");
    ck_assert(!compile_logf(&code, &error));
    CHECK_CONTAINS(error.message, "use of undeclared identifier");
    CHECK_CONTAINS(error.message, "generic/logf.cpp:3:");
    write_checkout("float elsewhere();\n#define FACTOR elsewhere()\n");
    ck_assert(!compile_logf(&code, &error));
    CHECK_CONTAINS(error.message, "not defined");
    text_free(&code);
}

static double logf_of_one(const char *provider, size_t row) {
    const Outcome *outcome = ULPSCOPE("eval", "logf", "1", "--provider", provider, "--json", "-");
    CHECK(*json_text(result_row(outcome, row), "got") != '\0', "%.2000s", outcome->out);
    return strtod(json_text(result_row(outcome, row), "got"), NULL);
}

TEST(on_the_cpu_a_header_that_is_nested_or_newly_shadowed_is_seen) {
    Path provider;
    Error error;
    PRINT_TO(provider, "llvm-libm:cpu@%s", scratch_file("a b"));
    write_checkout("#include \"deep.h\"\n");
    write_scratch("a b/libc/config/config.json", "{}");
    CHECK_OK(make_folders(scratch_file("a b/libc/include"), &error));
    write_scratch("a b/libc/include/deep.h", "#define FACTOR 2\n");
    ck_assert_double_eq(logf_of_one(provider, 0), 2);
    write_scratch("a b/libc/include/deep.h", "#define FACTOR 3\n");
    ck_assert_double_eq(logf_of_one(provider, 0), 3);
    write_scratch("a b/libc/deep.h", "#define FACTOR 4\n");
    ck_assert_double_eq(logf_of_one(provider, 0), 4);
}

// The script has one size and one time throughout, and the option changes no preprocessed text.
TEST(a_changed_compiler_is_seen) {
    Clang clang;
    Text code = {0};
    Error error;
    CHECK_OK(clang_open(&clang, &error));
    write_checkout("#define FACTOR 5\n");
    for (int fused = 0; fused < 2; fused++) {
        Text script = {0};
        text_print(&script, "#!/bin/sh\nexec '%s' \"$@\" -ffp-contract=%s\n", clang.program,
                   fused ? "on " : "off");
        const char *path = write_scratch("clang", script.bytes);
        ck_assert(chmod(path, 0700) == 0 && utime(path, &(struct utimbuf){1, 1}) == 0);
        setenv("ULPSCOPE_CLANG", path, 1);
        CHECK_OK(compile_logf(&code, &error));
        unsetenv("ULPSCOPE_CLANG");
        ck_assert_int_eq(strstr(code.bytes, "fma.rn") != NULL, fused);
        text_free(&script);
    }
    text_free(&code);
}

TEST(a_path_that_is_nothing_of_llvms_is_a_wrong_call) {
    Path provider;
    PRINT_TO(provider, "llvm-libm@%s", write_scratch("libm.a", "text"));
    const Outcome *outcome = ULPSCOPE("run", "logf", "--provider", provider);
    CHECK_STATUS(outcome, 2);
    CHECK_CONTAINS(outcome->err, "is no checkout of LLVM");
}

// The modes that each release defines, and where. As in LLVM, any other mode means an errno of the
// library's own.
static const struct {
    const char *file, *modes, *chosen;
} ERRNO_MODES[] = {
    {"errno/libc_errno.cpp", "#define LIBC_ERRNO_MODE_SYSTEM 5\n", "_SYSTEM"}, // 19
    {"__support/libc_errno.h",
     "#define LIBC_ERRNO_MODE_SYSTEM 5\n#define LIBC_ERRNO_MODE_SYSTEM_INLINE 6\n",
     "_SYSTEM"}, // 21
    {"__support/libc_errno.h",
     "// DEPRECATED: #define LIBC_ERRNO_MODE_SYSTEM 5\n#define LIBC_ERRNO_MODE_SYSTEM_INLINE 6\n",
     "_SYSTEM_INLINE"},                                                      // 22
    {"__support/libc_errno.h", "#define LIBC_ERRNO_MODE_RENAMED 7\n", NULL}, // none so far
};

static const Outcome *eval_logf_of_minus_one(const char *file, const char *error_number) {
    Text source = {0};
    Path provider;
    text_print(&source,
               "#include <errno.h>\n#include \"src/%s\"\n// LLVM_LIBC_FUNCTION\n"
               "namespace LIBC_NAMESPACE { float logf(float) {\n"
               "#if LIBC_ERRNO_MODE >= 5\nerrno = %s;\n#endif\nreturn __builtin_nanf(\"\"); } }\n",
               file, error_number);
    write_scratch("a b/libc/src/math/generic/logf.cpp", source.bytes);
    text_free(&source);
    PRINT_TO(provider, "llvm-libm:cpu@%s", scratch_file("a b"));
    return ULPSCOPE("eval", "logf", "-1", "--provider", provider, "--check", "errno", "--json",
                    "-");
}

LOOP_TEST(errno_is_the_systems_in_every_release, COUNT_OF(ERRNO_MODES)) {
    Clang clang;
    Path file;
    Error error;
    CHECK_OK_OR_SKIP(NEED_PACKAGE, clang_open(&clang, &error));
    write_checkout("");
    write_scratch("a b/libc/config/config.json", "{}");
    CHECK_OK(make_folders(scratch_file("a b/libc/src/errno"), &error));
    CHECK_OK(make_folders(scratch_file("a b/libc/src/__support"), &error));
    write_scratch("a b/libc/src/errno/libc_errno.cpp", "");
    PRINT_TO(file, "a b/libc/src/%s", ERRNO_MODES[_i].file);
    write_scratch(file, ERRNO_MODES[_i].modes);

    const Outcome *outcome = eval_logf_of_minus_one(ERRNO_MODES[_i].file, "EDOM");
    CHECK_STATUS(outcome, 0);
    if (ERRNO_MODES[_i].chosen == NULL) {
        CHECK_CONTAINS(outcome->out, "errno cannot be checked");
        return;
    }
    CHECK_CONTAINS(outcome->out, ERRNO_MODES[_i].chosen);
    CHECK_STATUS(eval_logf_of_minus_one(ERRNO_MODES[_i].file, "0"), 1);
}

static const Outcome *build_bundle(const char *targets) {
    return ULPSCOPE("build-kernels", "--llvm-source", scratch_file("a b"), "--target", targets,
                    "--output", scratch_file("bundle"));
}

static bool read_from_bundle(const char *function, Error *error) {
    const Kernel *kernel = NULL;
    ProviderOptions options = {.name = "llvm-libm", .path = scratch_file("bundle")};
    return compiled_kernel(PLATFORM_CUDA, &options, function, &kernel, error);
}

TEST(a_function_that_does_not_compile_costs_only_itself) {
    static const char EXPF[] = "a b/libc/src/math/generic/expf.cpp";
    Clang clang;
    Error error;
    CHECK_OK_OR_SKIP(NEED_PACKAGE, clang_open(&clang, &error));
    write_checkout("#define FACTOR 5\n");
    write_scratch(EXPF, "namespace LIBC_NAMESPACE { float expf(float x) { return x; } }\n");
    CHECK_STATUS(build_bundle("nvptx"), 0);
    CHECK_STATUS(build_bundle("nvptx,gfx0"), 3); // which leaves that bundle as it is
    CHECK_OK(read_from_bundle("expf", &error));

    write_scratch(EXPF, "#error half written\n");
    const Outcome *outcome = build_bundle("nvptx");
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(outcome->err, "for nvptx: expf\n");
    CHECK_CONTAINS(outcome->err, "half written");
    CHECK_OK(read_from_bundle("logf", &error));
    ck_assert(!is_file(scratch_file("bundle/nvptx/expf.ptx")));
    ck_assert(!read_from_bundle("expf", &error));
    ck_assert_int_eq(error.kind, ERROR_FAILED); // an absent function would be skipped, and pass
    CHECK_CONTAINS(error.message, "half written");

    write_checkout("#error nothing compiles\n");
    CHECK_STATUS(build_bundle("nvptx"), 3);
    ck_assert(!is_file(scratch_file("bundle/manifest.json")));
    ck_assert_int_eq(remove(scratch_file(EXPF)), 0);
}
