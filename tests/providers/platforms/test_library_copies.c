// The copies of a library that keep cores from sharing signgam.
#include <gnu/lib-names.h>
#include <math.h>
#include <string.h>

#include "providers/platforms/loader/loader.h"
#include "providers/toolchain/clang.h"
#include "support/process.h"
#include "tests/harness/harness.h"
#include "tests/harness/program.h"

static const struct {
    const char *code;
    bool is_copied;
} LIBRARIES[] = {
    {"extern int signgam; int *place(void) { signgam = -1; return &signgam; }", true},
    {"int signgam; int *place(void) { signgam = -1; return &signgam; }", true},
    {"static int signgam; int *place(void) { signgam = -1; return &signgam; }", true},
    // Without RTLD_DEEPBIND, which ASan refuses, the original's pointer is to libm's signgam.
    {"int signgam, *at = &signgam; int *place(void) { *at = -1; return at; }", !SANITIZED},
    {"int signgam; static int calls; int *place(void) { signgam = -1, calls++; return &signgam; }",
     false},
    {"int signgam; __thread int calls; int *place(void) { signgam = -1, calls++; return &signgam; "
     "}",
     false},
    {"int signgam, getpid(void); int *place(void) { signgam = -1; return &signgam; }\n"
     "__attribute__((constructor)) void start(void) { getpid(); }",
     false},
    {"int sign = -1; int *place(void) { return &sign; }", false},
    {"extern int signgam; double lgamma(double); volatile double x = -0.5;\n"
     "int *place(void) { x = lgamma(x), x = -0.5; return &signgam; }",
     false},
};

LOOP_TEST(a_copy_has_a_signgam_of_its_own, COUNT_OF(LIBRARIES)) {
    Text words = {0};
    Command command = {0};
    Error error;
    CHECK_OK_OR_SKIP(NEED_PACKAGE, host_compiler(&command, &words, &error));
    const char *path =
        scratch_file(PRINTED("own%d.so", _i)); // the loader knows a library by its path
    COMMAND_ADD(&command, "-shared", "-fPIC", "-o", path,
                write_scratch("own.c", LIBRARIES[_i].code), "-lm");
    CHECK_OK(command_run(&command, NULL, &error));
    text_free(&words);
    int *(*original)(void) = own_symbol(load_under_test(path, NULL, &error), "place");
    ck_assert_int_eq(*original(), -1);
    int *(*copy)(void) = in_copy_for_this_core(original);
    ck_assert_int_eq(*copy(), -1);
    ck_assert_int_eq(copy() != original(), LIBRARIES[_i].is_copied);
}

TEST(a_copy_of_the_systems_libm_leaves_ours_alone) {
    Error error;
    float (*original)(float) = own_symbol(load_under_test(LIBM_SO, NULL, &error), "lgammaf");
    float (*copy)(float) = in_copy_for_this_core(original);
    float expected = original(-0.5F);
    ck_assert_int_eq(signgam, -1);
    signgam = 0;
    ck_assert_float_eq(copy(-0.5F), expected);
    ck_assert_int_eq(signgam, 0);
}

// The pilot is short, so it calls the original, and sets the state there.
LOOP_TEST(a_long_sweep_of_lgamma_calls_copies_unless_it_has_a_state, 2) {
    const char *file =
        write_scratch("told.c", "#define _GNU_SOURCE\n#include <dlfcn.h>\n"
                                "#include <math.h>\n#include <stdio.h>\n"
                                "static volatile int state;\n"
                                "float lgammaf(float x) {\n"
                                "    signgam = 1, state = STATE;\n"
                                "    Dl_info own;\n"
                                "    if (x == 4.3f && dladdr((void *)&state, &own))\n"
                                "        fprintf(stderr, \"%s\\n\", own.dli_fname);\n"
                                "    return 0;\n"
                                "}\n");
    const Outcome *outcome = ULPSCOPE("run", "lgammaf", "--source", file, "--range", "4:4.5",
                                      "--threads", "1", "--cflags", PRINTED("-DSTATE=%d", _i));
    CHECK_CONTAINS(outcome->err, _i == 0 ? "copy.so" : "source.so");
    ck_assert(_i == 0 || strstr(outcome->err, "copy.so") == NULL);
}
