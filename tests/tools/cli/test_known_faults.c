// Faults of real libraries, from public reports: each is judged right, and runs find them unaided.
#include <math.h>
#include <stdlib.h>

#include "device_code/functions/function.h"
#include "tests/harness/harness.h"
#include "tests/harness/program.h"
#include "tests/harness/tsv.h"

#define SLEEF "/usr/lib/x86_64-linux-gnu/libsleef.so.3"
#define MUSL "/usr/lib/x86_64-linux-musl/libc.a"

// Sleef_exp_u10 and _ZGVbN2v_exp are exp.
static const Function *function_of(const json_t *fault) {
    const char *name = json_text(fault, "function");
    name = strchr(name, '_') != NULL ? strchr(name + 1, '_') + 1 : name;
    char plain[32];
    PRINT_TO(plain, "%.*s", (int)strcspn(name, "_"), name);
    return function_named(plain);
}

LOOP_TEST(each_is_judged_right, 16) {
    json_t *table = read_tsv("known_faults");
    ck_assert_uint_eq(json_array_size(table), 16);
    const json_t *fault = json_array_get(table, (size_t)_i);
    const Function *function = function_of(fault);
    const char *kind = json_text(fault, "kind");
    bool of_exceptions = ends_with(kind, "-flag") || ends_with(kind, "-errno");
    char letter = json_text(fault, "rounding")[1];
    int arity = function->signature.arity;
    const Outcome *outcome = ULPSCOPE(
        "eval", function->name, "--profile", "correctly-rounded", "--json", "-", "--rounding",
        letter == 'N'   ? "nearest"
        : letter == 'D' ? "down"
                        : "zero",
        of_exceptions ? "--provider=llvm-libm:cpu" : "--got",
        of_exceptions ? "--check=flags,errno" : json_text(fault, "got"), json_text(fault, "x"),
        arity > 1 ? json_text(fault, "y") : NULL, arity > 2 ? json_text(fault, "z") : NULL);
    const json_t *row = result_row(outcome, 0);
    CHECK_STATUS(outcome, 1);
    ck_assert_str_eq(json_text(row, "correct"), json_text(fault, "correct"));
    double expected = strtod(json_text(fault, "ulp_error"), NULL);
    const json_t *ulp = json_object_get(row, "ulp");
    CHECK(isinf(expected) ? json_is_null(ulp)
                          : fabs(json_number_value(ulp) - expected) <= 0x1p-52 * expected,
          "%s: %.17g ulp", function->name, json_number_value(ulp));
    if (of_exceptions)
        CHECK(json_count_at(row, "steps") == 0 && same_text(json_text(row, "class"), kind),
              "%s is %s", function->name, json_text(row, "class"));
    json_decref(table);
}

// --quick has the same edges as a default run.
static const json_t *quick_row(const char *function, const char *library, const char *symbol) {
    if (!is_file(library))
        skip_test(NEED_PACKAGE, "SLEEF and musl are not installed (Debian: libsleef3, musl-dev)");
    const Outcome *outcome = ULPSCOPE("run", function, "--quick", "--library", library, "--symbol",
                                      symbol, "--json", "-");
    CHECK_STATUS(outcome, 1);
    return result_row(outcome, 0);
}

static u64 count_of(const json_t *row, const char *fault) {
    return json_count_at(json_object_get(row, "faults"), fault);
}

TEST(runs_find_them_without_being_told) {
    ck_assert_uint_gt(count_of(quick_row("acosh", MUSL, "{}"), "number-for-nan"), 0);
    ck_assert_uint_gt(count_of(quick_row("exp", SLEEF, "Sleef_{}_u10"), "inf-for-finite"), 0);
    ck_assert_uint_gt(count_of(quick_row("log1pf", SLEEF, "Sleef_{}_u10"), "inf-for-finite"), 0);
    ck_assert_double_gt(
        json_real_value(json_object_get(quick_row("sin", SLEEF, "Sleef_{}_u10"), "max_ulp")), 8000);
}
