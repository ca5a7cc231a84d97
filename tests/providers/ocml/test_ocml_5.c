// Debian's OCML 5.2.3 on the CPU.
#include <string.h>

#include "tests/checks/ocml_checks.h"
#include "tests/checks/ocml_table.h"
#include "tests/harness/harness.h"

// Its sinf16 has a test for finite arguments the wrong way round, and gives NaN for them all.
TEST(every_function_is_near_mpfr) { check_ocml_accuracy(debian_ocml(), "sinf16"); }

TEST(the_modelled_instructions_are_those_of_amds_code) {
    Path compiler;
    debian_ocml();
    if (!find_program("clang-15", compiler))
        skip_test(NEED_PACKAGE, "AMD's code for OCML 5.2.3 takes clang-15");
    check_ocml_fidelity(debian_ocml(), compiler);
}

TEST(a_cpu_without_fma_gives_the_same_bits) {
    static const char *const NAMES[] = {"acosf16", "fmaf16", "powf", "tan"};
    static u64 results[2][UNDECIDED_CAPACITY];
    Ocml plain;
    Error error;
    debian_ocml();
    CHECK_OK(ocml_open(&plain, DEBIAN_OCML, PLAIN_CPU_TARGET, &error));
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        ocml_results(&plain, function_named(NAMES[i]), PUSH_LOW, UNDECIDED_CAPACITY, results[0]);
        ocml_results(debian_ocml(), function_named(NAMES[i]), PUSH_LOW, UNDECIDED_CAPACITY,
                     results[1]);
        CHECK(memcmp(results[0], results[1], sizeof *results) == 0, "%s differs", NAMES[i]);
    }
    ocml_close(&plain);
}

TEST(the_documented_binary16_figures_hold) {
    debian_ocml();
    check_small_ocml_rows(DEBIAN_OCML, "5.2.3");
}
