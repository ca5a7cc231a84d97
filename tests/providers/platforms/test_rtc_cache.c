// The keys of what NVRTC compiles.
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "providers/platforms/gpu/rtc.h"
#include "tests/harness/compiled.h"
#include "tests/harness/harness.h"

static void check_value(const char *include, const char *flag, float expected) {
    Text source = {0};
    Text code = {0};
    Path first;
    Path second;
    Error error;
    CHECK_OK_OR_SKIP(NEED_CUDA, rtc_open(PLATFORM_CUDA, &error) != NULL);
    PRINT_TO(first, "-I%s", scratch_file("first"));
    PRINT_TO(second, "-I%s", scratch_file("second"));
    text_print(&source, "%s\n__global__ void k(float *out) { *out = VALUE; }\n", include);
    CHECK_OK(rtc_compile(PLATFORM_CUDA, "sm_90", &source,
                         (const char *const[]){first, second, flag, NULL}, &code, &error));
    CHECK(holds_float(&code, expected), "stale: no %g", expected);
    text_free(&source);
    text_free(&code);
}

static size_t entry_count(void) {
    glob_t files;
    size_t count = glob(scratch_file("cache/*"), 0, NULL, &files) == 0 ? files.gl_pathc : 0;
    globfree(&files);
    return count;
}

TEST(no_change_is_served_stale) {
    static const char INCLUDE[] = "#  include <outer.h>";
    Error error;
    setenv("ULPSCOPE_CACHE", scratch_file("cache"), 1);
    CHECK_OK(make_folders(scratch_file("first"), &error) &&
             make_folders(scratch_file("second"), &error));
    write_scratch("second/outer.h", "#include <inner.h>\n");
    write_scratch("second/inner.h", "#define VALUE 1.234f\n");
    check_value(INCLUDE, NULL, 1.234F);
    ck_assert_uint_eq(entry_count(), 1);
    write_scratch("second/inner.h", "#define VALUE 2.345f\n");
    check_value(INCLUDE, NULL, 2.345F);
    write_scratch("first/inner.h", "#define VALUE 3.456f\n");
    check_value(INCLUDE, NULL, 3.456F);
    write_scratch("second/outer.h", "#define VALUE FLAG\n");
    check_value(INCLUDE, "-DFLAG=4.567f", 4.567F);
    check_value(INCLUDE, "-DFLAG=5.678f", 5.678F);
    check_value("#define VALUE 6.789f", NULL, 6.789F);
    check_value("#define VALUE 7.891f", NULL, 7.891F);
    size_t count = entry_count();
    check_value("#define NAME <inner.h>\n#include NAME", NULL, 3.456F);
    ck_assert_uint_eq(entry_count(), count);
}
