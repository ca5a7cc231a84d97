// conda-forge's OCML 6.4.3 on the CPU.
#include <string.h>

#include "tests/checks/ocml_checks.h"
#include "tests/checks/ocml_table.h"
#include "tests/harness/harness.h"

TEST(every_function_is_near_mpfr) { check_ocml_accuracy(conda_ocml(), ""); }

TEST(the_modelled_instructions_are_those_of_amds_code) {
    check_ocml_fidelity(conda_ocml(), test_clang()->program);
}

// AMD moved these algorithms from OCML into the back end. So 5.2.3's bitcode is a second witness
// for our expansions, and an accurate function in their place would show.
LOOP_TEST(the_expansions_give_the_bits_of_the_older_bitcode, 6) {
    static const char *const NAMES[] = {"logf", "log2f", "log10f", "expf", "exp2f", "sqrt"};
    static u64 results[2][UNDECIDED_CAPACITY];
    const Function *function = function_named(NAMES[_i]);
    for (int push = 0; push < PUSH_COUNT; push++) {
        ocml_results(conda_ocml(), function, (Push)push, UNDECIDED_CAPACITY, results[0]);
        ocml_results(debian_ocml(), function, (Push)push, UNDECIDED_CAPACITY, results[1]);
        CHECK(memcmp(results[0], results[1], sizeof *results) == 0, "%s differs with push %d",
              NAMES[_i], push);
    }
}

TEST(the_documented_binary16_figures_hold) {
    check_small_ocml_rows(json_text(json_object_get(conda_ocml()->manifest, "facts"), "file"),
                          "6.4.3");
}
