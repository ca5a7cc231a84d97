#include "tests/checks/ocml_table.h"

#include <math.h>
#include <stdlib.h>

#include "tests/harness/harness.h"
#include "tests/harness/tsv.h"

// The table of LLVM's results gives both a result's name and a case's as its variant.
static const char *published_steps(const json_t *published, const json_t *row) {
    for (size_t i = 0; i < json_array_size(published); i++) {
        const json_t *line = json_array_get(published, i);
        const char *variant = json_text(line, "variant");
        char dotted[64];
        PRINT_TO(dotted, "%s.%s", json_text(line, "function"), variant);
        if (same_text(json_text(row, "function"), dotted) ||
            (same_text(json_text(row, "function"), json_text(line, "function")) &&
             (same_text(variant, "-") || same_text(variant, json_text(row, "variant")))))
            return json_text(line, "hip-math:amdgpu");
    }
    ck_abort_msg("nothing is published for %s", json_text(row, "function"));
    return NULL;
}

// The two cells of one version: "| 1 (2, 2) | 1.194 |".
static void write_cells(const json_t *row, const char *published, Text *cells) {
    if (json_count_at(json_object_get(row, "faults"), "nan-for-number") > 0) {
        text_print(cells, "| **NaN** | - |");
        return;
    }
    const json_t *spread = json_object_get(row, "spread");
    ck_assert_str_eq(json_text(row, "fidelity"), spread != NULL ? "modelled" : "retargeted");
    uint64_t steps = json_count_at(row, "max_steps");
    uint64_t low = spread ? json_count_at(json_object_get(spread, "low"), "max_steps") : steps;
    uint64_t high = spread ? json_count_at(json_object_get(spread, "high"), "max_steps") : steps;
    uint64_t theirs = strtoul(published, NULL, 10);
    bool agrees = same_text(published, "-") || theirs == steps || theirs == low || theirs == high;
    text_print(cells, "| %s%lu", agrees ? "" : "**", steps);
    if (spread != NULL)
        text_print(cells, " (%lu, %lu)", low, high);
    text_print(cells, "%s | %.3f |", agrees ? "" : "**",
               ceil(json_number_value(json_object_get(row, "max_ulp")) * 1000) / 1000);
}

static void check_row(const char *page, const json_t *row, const char *published, bool is_second) {
    const char *variant = json_text(row, "variant");
    char start[128];
    PRINT_TO(start, "\n| `%s`%s%s | %s ", json_text(row, "function"), *variant != '\0' ? ", " : "",
             variant, published);
    const char *at = strstr(page, start);
    CHECK(at != NULL, "the table has no row that starts:%s", start);
    at += strlen(start);
    for (int skipped = 0; is_second && skipped < 2; skipped++)
        at += 1 + strcspn(at + 1, "|");
    Text cells = {0};
    write_cells(row, published, &cells);
    CHECK(starts_with(at, text_string(&cells)), "measured:%s%s", start, text_string(&cells));
    text_free(&cells);
}

int check_ocml_table(const Outcome *outcome, const char *version) {
    Text page = {0};
    Error error;
    CHECK_OK(read_file(source_file("docs/measurements/hip-math.md"), 1 << 20, &page, &error));
    json_t *published = read_tsv("llvm_results");
    result_row(outcome, 0);
    size_t count = json_array_size(json_object_get(outcome->json, "results"));
    for (size_t i = 0; i < count; i++) {
        const json_t *row = result_row(outcome, i);
        CHECK(json_is_true(json_object_get(row, "complete")), "%s did not run: %s",
              json_text(row, "function"), json_text(row, "reason"));
        check_row(text_string(&page), row, published_steps(published, row),
                  same_text(version, "6.4.3"));
    }
    json_decref(published);
    text_free(&page);
    return (int)count;
}

void check_small_ocml_rows(const char *place, const char *version) {
    const Outcome *outcome =
        ULPSCOPE("run", "--suite", "llvm", "[!h]*f16", "--provider", "hip-math:cpu", "--rocm",
                 place, "--threads", "1", "--json", "-");
    ck_assert_int_eq(check_ocml_table(outcome, version), 23);
}
