// A suite's status tells the truth about its tests, whatever their order.
#include <stdlib.h>

#include "tests/harness/harness.h"
#include "tests/harness/program.h"

// With $SAMPLE_TESTS this suite is only a sample, of one test for each letter.
#define SAMPLE setting("SAMPLE_TESTS")

LOOP_TEST(a_sample, SAMPLE != NULL ? strlen(SAMPLE) : 0) {
    switch (SAMPLE[_i]) {
    case 's': skip_test(NEED_GPU, "no GPU");
    case 'm': skip_if_missing(NEED_PACKAGE, &(Error){ERROR_UNAVAILABLE, "not installed"});
    case 'b': skip_if_missing(NEED_PACKAGE, &(Error){ERROR_FAILED, "installed, but broken"});
    case 'x': exit(0);
    default: ck_assert_int_eq(SAMPLE[_i], 'p');
    }
}

static const struct {
    const char *tests, *may_skip;
    int status;
    const char *closing;
} CASES[] = {
    {"fs", "", 1, "0 passed, 1 failed, 1 skipped"},
    {"sf", "", 1, "0 passed, 1 failed, 1 skipped"},
    {"smp", "", 0, "1 passed, 0 failed, 2 skipped"},
    {"sm", "", 77, "0 passed, 0 failed, 2 skipped"},
    {"sp", "gpu", 0, "1 passed, 0 failed, 1 skipped"},
    {"smp", "gpu", 1, "1 passed, 1 failed, 1 skipped"},
    {"bp", "", 1, "1 passed, 1 failed, 0 skipped"},
    {"px", "", 1, "a_sample ended the process"},
};

LOOP_TEST(a_skip_hides_nothing, SAMPLE != NULL ? 0 : COUNT_OF(CASES)) {
    Path settings[2];
    PRINT_TO(settings[0], "SAMPLE_TESTS=%s", CASES[_i].tests);
    PRINT_TO(settings[1], "ULPSCOPE_TEST_MAY_SKIP=%s", CASES[_i].may_skip);
    const Outcome *outcome =
        run_words("env", (const char *const[]){"-u", "CK_RUN_CASE", settings[0], settings[1],
                                               built_file("unit-tests"), "harness/outcomes", NULL});
    CHECK_STATUS(outcome, CASES[_i].status);
    CHECK_CONTAINS(strchr(CASES[_i].tests, 'x') != NULL ? outcome->err : outcome->out,
                   CASES[_i].closing);
}
