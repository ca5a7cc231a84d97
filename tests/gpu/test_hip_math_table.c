// The table of docs/measurements/hip-math.md, from the bundles beside the program.
#include <stdio.h>

#include "providers/ocml/bundle.h"
#include "tests/checks/ocml_table.h"
#include "tests/harness/harness.h"
#include "tests/harness/sweeps.h"

LOOP_TEST(llvms_suite_gives_the_documented_figures, 2) {
    Path bundle;
    Error error;
    test_platform(PLATFORM_CUDA);
    PRINT_TO(bundle, "%s", built_file(_i == 0 ? "../hip-math" : "../hip-math-5"));
    if (_i == 1 && !is_folder(bundle))
        skip_test(NEED_PACKAGE, "there is no hip-math-5 in the build folder");
    json_t *manifest = ocml_bundle_manifest(bundle, NVPTX_TARGET, &error);
    CHECK_OK(manifest != NULL);
    char version[64];
    PRINT_TO(version, "%s", json_text(json_object_get(manifest, "facts"), "version"));
    json_decref(manifest);
    CHECK(list_has("5.2.3 6.4.3", version), "the table has no column for OCML %s", version);
    const Outcome *outcome = ULPSCOPE("run", "--suite", "llvm", "--provider", "hip-math:cuda",
                                      "--rocm", bundle, "--json", "-");
    ck_assert_int_eq(check_ocml_table(outcome, version), 72);
}
