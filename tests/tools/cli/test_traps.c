// Claimed results that trip ULP checkers, through eval --got.
#include <math.h>
#include <stdlib.h>

#include "device_code/functions/function.h"
#include "tests/harness/harness.h"
#include "tests/harness/program.h"
#include "tests/harness/tsv.h"

static const Function *function_of(const json_t *trap) {
    const Function *plain = function_named(json_text(trap, "function"));
    FormatId format = FORMAT_F64;
    ck_assert(format_named(json_text(trap, "precision"), &format));
    return function_in_format(plain->id, format);
}

static const char *rounding_of(const json_t *trap) {
    char letter = json_text(trap, "rounding")[1];
    return letter == 'N' ? "nearest" : letter == 'U' ? "up" : letter == 'D' ? "down" : "zero";
}

static const json_t *check_verdict(const json_t *trap, const char *option, const char *value,
                                   const char *column) {
    const Function *function = function_of(trap);
    int arity = function->signature.arity;
    const Outcome *outcome =
        ULPSCOPE("eval", "--got", json_text(trap, "claimed"), "--rounding", rounding_of(trap),
                 option, value, "--json", "-", function->name, json_text(trap, "x"),
                 arity > 1 ? json_text(trap, "y") : NULL, arity > 2 ? json_text(trap, "z") : NULL);
    bool passes = same_text(json_text(trap, column), "PASS");
    CHECK(outcome->status == !passes &&
              same_text(json_text(result_row(outcome, 0), "verdict"), passes ? "pass" : "fail"),
          "%s: %s", column, json_text(trap, "trap"));
    return result_row(outcome, 0);
}

static void check_measures(const json_t *trap, const json_t *row) {
    const char *name = json_text(trap, "trap");
    CHECK(same_text(json_text(row, "correct"), json_text(trap, "correct")), "correct is %s: %s",
          json_text(row, "correct"), name);
    CHECK(same_text(json_text(row, "class"), json_text(trap, "class")), "class is %s: %s",
          json_text(row, "class"), name);
    double expected = strtod(json_text(trap, "expected_ulp_error"), NULL);
    const json_t *ulp = json_object_get(row, "ulp");
    CHECK(isinf(expected) ? json_is_null(ulp)
                          : json_is_number(ulp) &&
                                fabs(json_number_value(ulp) - expected) <= 0x1p-52 * expected,
          "ulp is %.17g: %s", json_number_value(ulp), name);
    const char *steps = json_text(trap, "steps_from_correct");
    CHECK(same_text(steps, "-") ? json_is_null(json_object_get(row, "steps"))
                                : json_count_at(row, "steps") == strtoull(steps, NULL, 10),
          "steps: %s", name);
}

TEST(every_trap_is_judged_right) {
    json_t *traps = read_tsv("checker_traps");
    Path soft;
    PRINT_TO(soft, "%s", write_scratch("soft.profile", "forgive = overflow\n*: 1 ulp\n"));
    ck_assert_uint_eq(json_array_size(traps), 65);
    for (size_t i = 0; i < json_array_size(traps); i++) {
        const json_t *trap = json_array_get(traps, i);

        check_measures(trap, check_verdict(trap, "--profile", "correctly-rounded",
                                           "verdict_correctly_rounded"));
        check_verdict(trap, "--max-ulp", "1", "verdict_1ulp");
        check_verdict(trap, "--profile", soft, "verdict_1ulp_soft_overflow");
    }

    json_decref(traps);
}
