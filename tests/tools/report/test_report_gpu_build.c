// Every report says of a C file's row that it was compiled for the GPU.
#include "tests/harness/harness.h"
#include "tests/harness/own_code.h"

static const char *const OUTPUTS[] = {"ulpscope report r.json", "cat a.md", "cat a.csv",
                                      "cat a.xml", "find site -name '*logf*' -exec cat {} +"};

TEST(each_says_how_the_builds_compare) {
    CHECK_STATUS(
        run_shell("ulpscope run logf --range 2:2 --json - | sed 's/\"fidelity\"/"
                  "\"gpu_build\": {\"contracts\": false, \"compared\": 2000, \"differ\": 7, "
                  "\"caveat\": \"it calls expf\"}, &/' >r.json && "
                  "ulpscope report r.json --markdown a.md --csv a.csv --junit a.xml "
                  "--html site"),
        0);
    for (size_t i = 0; i < COUNT_OF(OUTPUTS); i++) {
        const char *out = run_shell(OUTPUTS[i])->out;
        CHECK(strstr(out, "ompiled for the GPU") != NULL || strstr(out, ",gpu_build") != NULL, "%s",
              OUTPUTS[i]);
        CHECK(strstr(out, "without contraction") != NULL && strstr(out, "DIFFERS on ") != NULL &&
                  strstr(out, "it calls expf") != NULL,
              "%s: %.2000s", OUTPUTS[i], out);
    }
}
