// The functions of special_operations.h: their references against values from elsewhere, and their
// screens where seeded inputs seldom fall.
#include <math.h>
#include <stdlib.h>

#include "conformance/oracle/arb.h"
#include "conformance/oracle/exact.h"
#include "support/json.h"
#include "tests/harness/blocks.h"
#include "tests/harness/harness.h"
#include "tests/harness/program.h"
#include "tests/harness/samples.h"
#include "tests/harness/sloppy.h"
#include "tests/harness/sweeps.h"
#include "tests/harness/tsv.h"

static void need_arb(void) {
    Error error;
    CHECK_OK_OR_SKIP(NEED_PACKAGE, arb_load(&error));
}

static void check_rounded(const Function *function, const Input *input, Rounding rounding,
                          const char *expected) {
    Format format = format_of(FORMAT_F64);
    Exact exact;
    exact_init(&exact, function, rounding);
    exact_evaluate(&exact, input);
    Rounded found = round_to_format(format, rounding, exact.size, exact.negative, exact.inexact);
    exact_clear(&exact);
    double value = format_value(format, found.reference.correct);
    double wanted = strtod(expected, NULL);
    CHECK(isnan(wanted) ? isnan(value) : double_bits(value) == double_bits(wanted),
          "%s is %a, not %s", input_text(function, input).text, value, expected);
}

// Holds the screen to the reference at these inputs. Each enclosure must also be of some use.
static void check_screen(const Function *function, const Input *inputs, u32 count) {
    const CpuVariant *variants[MAX_CPU_VARIANTS];
    screening_variants(variants);
    static CpuBlock block;
    block = (CpuBlock){.count = count};
    for (u32 at = 0; at < count; at++)
        for (int i = 0; i < function->signature.arity; i++)
            format_store(format_of(function->format), block.arguments[i], at, inputs[at].bits[i]);
    screen_for(variants[0], function)
        ->enclose(&(Task){function->id, function->signature, ROUND_NEAREST, {0}}, &block);
    check_enclosures(function, ROUND_NEAREST, &block, NULL);
    for (u32 at = 0; at < count; at++)
        CHECK(block.values.radius[at] < INFINITY, "%s is unknown",
              input_text(function, &inputs[at]).text);
}

TEST(the_references_give_independent_values) {
    need_arb();
    json_t *table = read_tsv("special_values");
    ck_assert_uint_gt(json_array_size(table), 100);
    for (size_t i = 0; i < json_array_size(table); i++) {
        const json_t *row = json_array_get(table, i);
        const Function *function = function_named(json_text(row, "function"));
        char *rest = (char *)json_text(row, "arguments");
        Input input = {{0}};
        for (int k = 0; k < function->signature.arity; k++)
            input.bits[k] = double_bits(strtod(rest, &rest));
        check_rounded(function, &input, ROUND_DOWN, json_text(row, "down"));
        check_rounded(function, &input, ROUND_UP, json_text(row, "up"));
        if (function->operation->has_screen)
            check_screen(function, &input, 1);
    }
    json_decref(table);
}

// Where two pieces of a screen meet, a polynomial is at its worst. Then the zeros, and the ends of
// the domain. Each is tried with both signs.
static const struct {
    OperationId id;
    double at[14];
} PLACES[] = {
    {OPERATION_erfinv, {0x1p-70, 0x1p-40, 17.0 / 32, 1}},
    {OPERATION_erfcinv, {15.0 / 32, 49.0 / 32, 1, 2, 0x1p-126, 0x1p-1022}},
    {OPERATION_normcdfinv, {15.0 / 64, 49.0 / 64, 0.5, 1}},
    {OPERATION_erfcx, {0x1p-70, 0x1p-40, 0.5, 12, 28, 30, 256, 0x1p31, 0x1p200}},
    {OPERATION_normcdf, {0x1p-70, 0x1p-40, 0.75, 21, 41.5}},
    {OPERATION_cyl_bessel_i0, {0x1p-35, 0x1p-20, 16, 145, 770, 0x1p62}},
    {OPERATION_cyl_bessel_i1, {0x1p-35, 0x1p-20, 16, 145, 770, 0x1p62}},
    {OPERATION_logit,
     {0x1p-90, 0x1p-60, 0.25, 0.5 - 0x1p-22, 0.5 - 0x1p-37, 0.5, 0.5 + 0x1p-37, 0.5 + 0x1p-22, 1}},
    {OPERATION_mish,
     {0x5p-1074, 0x5p-149, 0x1p-70, 0x1p-40, 0.5, 70, 214.87562597358303, 838.7080884775338}},
    {OPERATION_digamma,
     {0x1p-100, 0x1p-30, 0.5, 1.5, 2.5, 7.5, 8, 0x1p23, 0x1p52, 0x1p200, 1.4616321449683622,
      0.5040830082644554, 2.6107208684441446}},
};

LOOP_TEST(enclosures_hold_where_pieces_meet, 2 * COUNT_OF(PLACES)) {
    enum { NEIGHBOURS = 6 };
    need_arb();
    const Function *function =
        function_in_format(PLACES[_i / 2].id, _i % 2 ? FORMAT_F64 : FORMAT_F32);
    for (const double *x = PLACES[_i / 2].at; x == PLACES[_i / 2].at || x[-1] != 0; x++) {
        Input inputs[2 * NEIGHBOURS] = {0};
        for (int k = 0; k < 2 * NEIGHBOURS; k++)
            inputs[k].bits[0] =
                stepped(function->format, encoding_near(function->format, k % 2 ? -*x : *x),
                        k / 2 - NEIGHBOURS / 2);
        check_screen(function, inputs, COUNT_OF(inputs));
    }
}

#define ID(id, ...) OPERATION_##id,
static const OperationId SPECIAL[] = {SPECIAL_OPERATIONS(ID)};

// The suites that loop over all functions take only a sample of these, so here each has a short
// turn in both widths.
LOOP_TEST(screened_and_unscreened_runs_agree, 2 * COUNT_OF(SPECIAL)) {
    need_arb();
    const Function *function =
        function_in_format(SPECIAL[_i / 2], _i % 2 ? FORMAT_F64 : FORMAT_F32);
    const CpuVariant *variants[MAX_CPU_VARIANTS];
    int count = screening_variants(variants);
    static CpuBlock vector;
    static CpuBlock scalar;
    enclose_awkward_block(screen_for(variants[0], function), function, ROUND_NEAREST, 0, &vector);
    enclose_awkward_block(screen_for(variants[count - 1], function), function, ROUND_NEAREST, 0,
                          &scalar);
    check_enclosures(function, ROUND_NEAREST, &vector, NULL);
    for (u32 at = 0; at < CPU_BLOCK; at++) {
        UndecidedInput found = block_input(function->signature, &vector, at);
        CHECK(same_interval(found.value, block_input(function->signature, &scalar, at).value),
              "%s differs between vector widths", input_text(function, &found.input).text);
    }
    Job job = test_job(function, (Rounding)(_i / 2 % ROUNDING_COUNT), "*: 1 ulp");
    job.kernels[0] = sloppy_kernel(&job);
    InputPlan plan = plan_awkward(function, 200);
    check_screen_agrees(test_platform(PLATFORM_CPU), &job, &plan);
    input_plan_free(&plan);
}

// TensorFlow 2.19.1 gives the first on a CPU, by a public report.
TEST(a_wrong_erfinv_fails_by_default) {
    need_arb();
    const Outcome *outcome =
        ULPSCOPE("eval", "erfinvf", "0x1.fffffap-1", "--got", "0x1.d3a01p+1", "--json", "-");
    CHECK_STATUS(outcome, 1);
    ck_assert_str_eq(json_text(result_row(outcome, 0), "correct"), "0x1.d8788p+1");
}

TEST(only_a_zero_that_has_no_sign_may_have_either) {
    need_arb();
    CHECK_STATUS(ULPSCOPE("eval", "erfcinvf", "1", "--got", "-0"), 0);
    CHECK_STATUS(ULPSCOPE("eval", "normcdfinvf", "0.5", "--got", "-0"), 0);
    CHECK_STATUS(ULPSCOPE("eval", "erfinvf", "0", "--got", "-0"), 1);
}
