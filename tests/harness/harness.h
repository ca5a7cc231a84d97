// All unit tests are one program, unit-tests, with a Check suite for each file.
#pragma once

#include "support/files.h"

#undef fail // Check has one too
#include <check.h>

// TEST(name) { ... } defines a test and adds it to its file's suite; LOOP_TEST runs it for each _i.
#define LOOP_TEST(name, count)                                       \
    static void name##_body(int _i);                                 \
    START_TEST(name) { harness_run(name##_body, _i); }               \
    END_TEST                                                         \
    __attribute__((constructor)) static void name##_register(void) { \
        harness_add(__FILE__, name, (int)(count));                   \
    }                                                                \
    static void name##_body(int _i __attribute__((unused)))
#define TEST(name) LOOP_TEST(name, 1)

void harness_add(const char *file, const TTest *test, int count);
void harness_run(void (*body)(int), int i);

// Unlike ck_assert_msg it costs nothing when it holds, which matters in a loop of millions.
#define CHECK(condition, ...)          \
    do {                               \
        if (!(condition))              \
            ck_abort_msg(__VA_ARGS__); \
    } while (0)

// For a call that fills `error`.
#define CHECK_OK(call) CHECK(call, "%s: %s", #call, error.message)
#define CHECK_CONTAINS(text, part) CHECK(strstr(text, part) != NULL, "no '%s' in: %s", part, text)

// The tools and devices that a test may find missing.
typedef enum {
    NEED_GPU,     // an NVIDIA GPU
    NEED_CUDA,    // the CUDA toolkit
    NEED_X86,     // an x86-64 processor, or one of its features
    NEED_PACKAGE, // what tools/check gets from Debian
    NEED_CONDA,   // what it gets from conda-forge
    NEED_COUNT
} Need;

// Ends this one test, from its own thread, and counts it as skipped. If $ULPSCOPE_TEST_MAY_SKIP is
// set and does not name the need (gpu, cuda, x86, package, conda), the test fails instead.
_Noreturn void skip_test(Need need, const char *reason);

// Skips the test if the error says that something is not installed, and otherwise fails it.
_Noreturn void skip_if_missing(Need need, const Error *error);

// For a call that fills `error`, and that opens a tool or a device.
#define CHECK_OK_OR_SKIP(need, call)       \
    do {                                   \
        if (!(call))                       \
            skip_if_missing(need, &error); \
    } while (0)

// A file in the build's tests folder, in the source tree, or in a folder that lasts for the suite.
// The last eight answers stay valid.
const char *built_file(const char *name);
const char *source_file(const char *name);
const char *scratch_file(const char *name);

const char *write_scratch(const char *name, const char *contents);

// Whether $ULPSCOPE_TEST_THOROUGH asks for all of what is otherwise sampled.
bool thorough(void);

// Sweeps are shorter under the sanitizers, which are ten times slower, and likewise under qemu.
#if defined(__SANITIZE_ADDRESS__) || defined(EMULATED)
#define SANITIZED 1
#else
#define SANITIZED 0
#endif
