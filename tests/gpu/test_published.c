// cuda-math over all binary32 inputs, against what others have published.
#include <math.h>
#include <stdlib.h>

#include "tests/harness/harness.h"
#include "tests/harness/program.h"
#include "tests/harness/sweeps.h"
#include "tests/harness/tsv.h"

static const json_t *measured(const char *function) {
    static json_t *rows;
    test_platform(PLATFORM_CUDA);
    if (rows == NULL) {
        const Outcome *outcome =
            ULPSCOPE("run", "acosf", "acoshf", "asinf", "asinhf", "atanf", "atanhf", "cbrtf",
                     "cosf", "coshf", "cospif", "erff", "expf", "exp10f", "exp2f", "expm1f", "logf",
                     "log10f", "log1pf", "log2f", "sinf", "sincosf", "sinhf", "sinpif", "tanf",
                     "tanhf", "--provider", "cuda-math:cuda", "--json", "-");
        CHECK_STATUS(outcome, 0);
        rows = comparable_rows(outcome);
    }
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (same_text(json_text(json_array_get(rows, i), "function"), function))
            return json_array_get(rows, i);
    ck_abort_msg("no row for %s", function);
    return NULL;
}

LOOP_TEST(errors_counts_and_worst_inputs_are_the_published_ones, 6) {
    json_t *table = read_tsv("cuda_published");
    const json_t *published = json_array_get(table, (size_t)_i);
    const json_t *row = measured(json_text(published, "function"));
    double rounded_up = strtod(json_text(published, "max_ulp"), NULL);
    double max_ulp = json_real_value(json_object_get(row, "max_ulp"));
    ck_assert_double_le(max_ulp, rounded_up);
    ck_assert_double_gt(max_ulp, rounded_up - (rounded_up < 1 ? 0.001 : 0.01));
    ck_assert_uint_eq(json_count_at(row, "max_steps"), json_count_at(published, "max_steps"));
    ck_assert_uint_eq(json_count_at(row, "misrounded"), json_count_at(published, "misrounded"));
    ck_assert(fabs(strtod(first_argument(row, "worst"), NULL)) ==
              fabs(strtod(json_text(published, "worst_input"), NULL)));
    json_decref(table);
}

TEST(step_counts_are_those_of_llvms_suite) {
    json_t *table = read_tsv("llvm_results");
    int compared = 0;
    for (size_t i = 0; i < json_array_size(table); i++) {
        const json_t *published = json_array_get(table, i);
        if (!same_text(json_text(published, "format"), "binary32") ||
            !same_text(json_text(published, "generator"), "exhaustive") ||
            same_text(json_text(published, "cuda-math:cuda"), "-"))
            continue;
        char name[64];
        const char *variant = json_text(published, "variant");
        PRINT_TO(name, same_text(variant, "-") ? "%s" : "%s.%s", json_text(published, "function"),
                 variant);
        CHECK(json_count_at(measured(name), "max_steps") ==
                  json_count_at(published, "cuda-math:cuda"),
              "%s is %lu steps off", name, json_count_at(measured(name), "max_steps"));
        compared++;
    }
    ck_assert_int_eq(compared, 26);
    json_decref(table);
}
