// Which of a machine's runtimes and compilers is taken, and that the user hears of any other.
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "providers/platforms/loader/loader.h"
#include "providers/platforms/loader/toolkit.h"
#include "providers/toolchain/clang.h"
#include "support/new_file.h"
#include "tests/harness/harness.h"
#include "tests/harness/program.h"

static Error error;

static const char *make_parent(const char *name) {
    Path folder;
    PRINT_TO(folder, "%.*s", (int)(base_name(name) - name), name);
    CHECK_OK(make_folders(scratch_file(folder), &error));
    return name;
}

// A copy of a real library.
static void install(const char *name) {
    Text bytes = {0};
    CHECK_OK(read_file(built_file("libfixture.so"), 1 << 24, &bytes, &error) &&
             write_file(scratch_file(make_parent(name)), bytes.bytes, bytes.size, &error));
    text_free(&bytes);
}

static Path note;

// The file that is loaded, or the message.
static const char *load_from(const char *root) {
    Path usual;
    PRINT_TO(usual, "%s", scratch_file("usual"));
    setenv("KIT_ROOT", root != NULL ? scratch_file(root) : "", 1);
    ToolkitLibrary wanted = {"libkit.so", "KIT_FILE", "KIT_ROOT", .usual_root = usual};
    void *library = toolkit_load(&wanted, note, &error);
    return library != NULL ? library_path(library) : error.message;
}

TEST(the_named_root_comes_first_and_then_the_newest) {
    CHECK_CONTAINS(load_from(NULL), "libkit.so");
    CHECK_CONTAINS(load_from("empty"), "empty has no libkit.so");
    install("usual-6.4/lib/libkit.so");
    install("usual-10.0/lib64/libkit.so.10");
    install("usual-tools/lib/libkit.so");
    ck_assert(ends_with(load_from(NULL), "usual-10.0/lib64/libkit.so.10") && *note == '\0');
    ck_assert(ends_with(load_from("empty"), "usual-10.0/lib64/libkit.so.10"));
    CHECK_CONTAINS(note, "empty has no libkit.so, so this is /");

    install("pip/lib/libkit.so.9");
    install("pip/lib/libkit.so.51");
    ck_assert(ends_with(load_from("pip"), "pip/lib/libkit.so.51") && *note == '\0');
    install("pip/lib/libkit.so");
    ck_assert(ends_with(load_from("pip"), "pip/lib/libkit.so"));

    setenv("KIT_FILE", scratch_file("pip/lib/libkit.so.9"), 1);
    ck_assert(ends_with(load_from("usual-6.4"), "libkit.so.9"));
    unsetenv("KIT_FILE");
}

// The third is in a folder of the system's loader, ahead of any release that is installed.
LOOP_TEST(a_runtime_that_does_not_load_is_not_passed_over, 3) {
    static const char *const VARIABLES[][2] = {
        {"ROCM_PATH", "bad"},
        {"ULPSCOPE_HIP_RUNTIME", "bad/lib/libamdhip64.so.33"},
        {"LD_LIBRARY_PATH", "bad/lib"}};
    if (_i == 2 && is_folder("/opt/rocm"))
        return; // which comes before the loader's folders
    write_scratch(make_parent("bad/lib/libamdhip64.so.33"), "not a library");
    Path assignment;
    PRINT_TO(assignment, "%s=%s", VARIABLES[_i][0], scratch_file(VARIABLES[_i][1]));
    const Outcome *outcome = run_words(
        "env", (const char *const[]){"-u", "ROCM_PATH", assignment, built_file("../ulpscope"),
                                     "run", "logf", "--provider", "hip-math:amdgpu", NULL});
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(outcome->out, "libamdhip64.so.33");
}

// Debian's PoCL and the compiler of its hipRTC abort if one process loads both.
TEST(doctor_asks_hiprtc_and_opencl_together) {
    const Outcome *outcome = ULPSCOPE("doctor");
    CHECK_CONTAINS(outcome->out, "hiprtc");
    CHECK_CONTAINS(outcome->out, "opencl");
}

static void install_clang(const char *name, const char *version) {
    char script[128];
    PRINT_TO(script, "#!/bin/sh\necho '%s'\n", version);
    ck_assert_int_eq(chmod(write_scratch(make_parent(name), script), 0700), 0);
}

TEST(rocms_own_clang_is_taken_if_it_is_newer) {
    Clang clang;
    Path path;
    PRINT_TO(path, "%s", setting("PATH") != NULL ? setting("PATH") : "");
    unsetenv("ULPSCOPE_CLANG");
    setenv("PATH", scratch_file("bin"), 1);
    install_clang("bin/clang-38", "clang version 38.1.0");
    install_clang("a/llvm/bin/clang", "AMD clang version 39.0.0git");
    install_clang("b/lib/llvm/bin/clang", "AMD clang version 39.0.0git");
    install_clang("c/llvm/bin/clang", "AMD clang version 38.0.0git");
    static const char *const CASES[][2] = {
        {"a", "a/llvm/bin/clang"}, {"b", "b/lib/llvm/bin/clang"}, {"c", "bin/clang-38"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        setenv("ROCM_PATH", scratch_file(CASES[i][0]), 1);
        CHECK_OK(clang_open(&clang, &error));
        ck_assert_str_eq(clang.program, scratch_file(CASES[i][1]));
    }
    setenv("PATH", path, 1);
    unsetenv("ROCM_PATH");
}
