// cuda-math against what others have published, and llvm-libm against the manual.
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

// The line's cell number `column`, from 0, and all that follows it.
static const char *table_cell(const char *line, int column) {
    for (int i = 0; i <= column; i++)
        line = strstr(line, "| ") + 2;
    return line;
}

// -1 if the table has no column for this release.
static int column_of(const char *header, const char *version) {
    char title[64];
    PRINT_TO(title, "%s |", version);
    for (int column = 0; table_cell(header, column) < strchr(header, '\n'); column++)
        if (starts_with(table_cell(header, column), title))
            return column;
    return -1;
}

// Any release must run the suite. One that the table has must also give its steps.
TEST(llvm_libm_gives_the_documented_steps) {
    Text page = {0};
    Error error;
    test_platform(PLATFORM_CUDA);
    CHECK_OK(read_file(source_file("docs/measurements/published.md"), 1 << 20, &page, &error));
    const Outcome *outcome =
        ULPSCOPE("run", "--suite", "llvm", "--provider", "llvm-libm:cuda", "--json", "-");
    CHECK(outcome->status == 0 || outcome->status == 1, "%.2000s", outcome->err); // 22 fails some
    const json_t *providers =
        json_object_get(json_object_get(outcome->json, "environment"), "providers");
    const char *table = strstr(page.bytes, "| Function | `cuda-math`");
    int column = column_of(table, json_text(json_array_get(providers, 0), "version"));
    int measured_rows = 0;
    size_t count = json_array_size(json_object_get(outcome->json, "results"));
    for (size_t i = 0; i < count; i++) {
        const json_t *row = result_row(outcome, i);
        bool ran = list_has("pass fail", json_text(row, "verdict"));
        CHECK(ran || same_text(json_text(row, "verdict"), "skipped"), "%s: %s",
              json_text(row, "function"), json_text(row, "reason"));
        measured_rows += ran;
        const char *variant = json_text(row, "variant");
        char start[96];
        PRINT_TO(start, "\n| `%s`%s%s |", json_text(row, "function"), *variant != '\0' ? ", " : "",
                 variant);
        const char *line = strstr(table, start);
        CHECK(column < 0 || line != NULL || !ran || strstr(start, "f16") != NULL, "no row%s",
              start);
        if (column < 0 || line == NULL || *table_cell(line, column) == '-')
            continue;
        CHECK(ran && json_count_at(row, "max_steps") == strtoul(table_cell(line, column), NULL, 10),
              "%s: %s, %lu steps", start, json_text(row, "verdict"),
              json_count_at(row, "max_steps"));
    }
    ck_assert_int_ge(measured_rows, 45); // as many as 19 has
    text_free(&page);
}
