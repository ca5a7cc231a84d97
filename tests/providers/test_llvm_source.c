// Compiling from a checkout, on a miniature one.
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <utime.h>

#include "providers/clang.h"
#include "providers/llvm_source.h"
#include "support/json.h"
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
    json_t *facts = json_object();
    LlvmSource *source = llvm_source_open(scratch_file("a b"), false, facts, error);
    CHECK(source != NULL, "%s", error->message);
    ck_assert_str_eq(json_text(facts, "version"), "23.0.4");
    ck_assert(!llvm_source_has(source, function_named("expf")));
    text_free(code);
    bool compiled = llvm_source_compile(source, function_named("logf"), NVPTX_TARGET, code, error);
    llvm_source_close(source);
    json_decref(facts);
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
