// hip-math off AMD hardware under clang 23, which prints IR otherwise than 22.
#include <stdlib.h>
#include <string.h>

#include "tests/checks/ocml_checks.h"
#include "tests/harness/harness.h"
#include "tests/harness/program.h"
#include "tests/harness/toolchains.h"

// The same OCML, opened by both.
static const Ocml *open_again(int version, const char *target, Ocml *again) {
    Error error;
    const char *clang = toolchain_file("clang-23/bin/clang-23");
    unsetenv("ULPSCOPE_CLANG");
    const Ocml *usual = version == 0 ? debian_ocml() : conda_ocml();
    setenv("ULPSCOPE_CLANG", clang, 1);
    CHECK_OK(ocml_open(again, json_text(json_object_get(usual->manifest, "facts"), "file"), target,
                       &error));
    CHECK_CONTAINS(again->clang.version, "version 23.");
    CHECK(json_equal(json_object_get(usual->manifest, "functions"),
                     json_object_get(again->manifest, "functions")),
          "some function reaches other instructions, or is refused");
    return usual;
}

// These have a division whose expansion depends on a constant in the IR.
LOOP_TEST(the_cpu_gets_the_same_functions, 2) {
    static const char *const NAMES[] = {"rsqrtf16", "tanf16", "tanhf16", "atanf", "tanf", "erfcf"};
    static u64 results[2][UNDECIDED_CAPACITY];
    Ocml ocml;
    const Ocml *usual = open_again(_i, cpu_target(), &ocml);
    check_ocml_accuracy(&ocml, _i == 0 ? "sinf16" : "");
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        ocml_results(usual, function_named(NAMES[i]), PUSH_HIGH, UNDECIDED_CAPACITY, results[0]);
        ocml_results(&ocml, function_named(NAMES[i]), PUSH_HIGH, UNDECIDED_CAPACITY, results[1]);
        CHECK(memcmp(results[0], results[1], sizeof *results) == 0, "%s differs", NAMES[i]);
    }
    ocml_close(&ocml);
}

TEST(an_nvidia_gpu_gets_the_same_functions) {
    const Function *functions[] = {function_named("rsqrtf16"), function_named("powf"),
                                   function_named("sincos.sin")};
    Ocml ocml;
    Text ptx = {0};
    Error error;
    open_again(1, NVPTX_TARGET, &ocml);
    CHECK_OK(ocml_compile(&ocml, functions, COUNT_OF(functions), &ptx, &error) &&
             ocml_push_ptx(&ptx, PUSH_LOW, &error));
    CHECK_CONTAINS(text_string(&ptx), ".entry ulpscope_powf");
    text_free(&ptx);
    ocml_close(&ocml);
}
