// The array checks on seeded random cases, against a plain reference.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "conformance/arrays/host_compare.h"
#include "tests/harness/array_cases.h"
#include "tests/harness/array_reference.h"
#include "tests/harness/harness.h"

#define CHECK_CASE(condition)                                                             \
    CHECK(condition, "seed %llu, %s against %s: %s: %s", (unsigned long long)seed,        \
          element_type_name(expected->type), element_type_name(actual->type), #condition, \
          answer->message.text)

static u64 index_of(const ulpscope_array *view, const ulpscope_element *element) {
    u64 index = 0;
    for (int i = 0; i < view->dimensions; i++)
        index = index * view->shape[i] + element->coordinates[i];
    return index;
}

// The reference rounds moduli, and the differences of wide integers, in its own way.
static bool is_rounded_alike(ulpscope_type type) {
    return type != ULPSCOPE_C64 && type != ULPSCOPE_C128 && type != ULPSCOPE_I64 &&
           type != ULPSCOPE_U64;
}

static bool is_about(double a, double b) { return a == b || fabs(a - b) <= 1e-15 * b + 0x1p-1074; }

static bool holds_element(const ulpscope_array *view, u64 index, const uint64_t *bits,
                          const double *values) {
    PlainNumber number = plain_number(view->type, element_address(view, index));
    Element stored = load_element(element_type(view->type), element_address(view, index), 0);
    for (int i = 0; i < 2; i++)
        if (bits[i] != stored.bits[i] ||
            (isnan(values[i]) ? !isnan(number.parts[i]) : values[i] != (double)number.parts[i]))
            return false;
    return true;
}

static void check_with_reference(const ArrayCase *pair, const ulpscope_answer *answer, u64 seed) {
    const ulpscope_array *actual = &pair->actual.view;
    const ulpscope_array *expected =
        pair->check.kind == ULPSCOPE_WHOLE ? actual : &pair->expected.view;
    u64 mismatches = 0;
    u64 warnings = 0;
    u64 first = 0;
    u64 worst = 0;
    PlainGrade record = {0};
    for (u64 index = 0; index < pair->elements; index++) {
        PlainGrade grade = plain_grade(&pair->check, expected, actual, index);
        first = grade.mismatch && mismatches == 0 ? index : first;
        mismatches += grade.mismatch;
        warnings += grade.warning;
        if (grade.error > record.error || grade.mismatch > record.mismatch) {
            record = grade;
            worst = index;
        }
    }
    CHECK_CASE(answer->status == (mismatches > 0 ? ULPSCOPE_FAIL : ULPSCOPE_PASS));
    CHECK_CASE(answer->elements == pair->elements && answer->mismatches == mismatches);
    CHECK_CASE(answer->warnings == warnings && index_of(actual, &answer->first) == first);
    CHECK_CASE((answer->message.text[0] != '\0') == (mismatches + warnings > 0));
    u64 named = index_of(actual, &answer->worst);
    CHECK_CASE(is_about(answer->worst.error, (double)record.error));
    CHECK_CASE(is_about((double)plain_grade(&pair->check, expected, actual, named).error,
                        (double)record.error));
    if (is_rounded_alike(expected->type) && is_rounded_alike(actual->type))
        CHECK_CASE(named == worst && answer->worst.error == (double)record.error);
    CHECK_CASE(holds_element(expected, named, answer->worst.expected_bits, answer->worst.expected));
    CHECK_CASE(holds_element(actual, named, answer->worst.actual_bits, answer->worst.actual));
    CHECK_CASE(mismatches == 0 ||
               holds_element(actual, first, answer->first.actual_bits, answer->first.actual));
}

static bool passes_cleanly(const ArrayCase *pair, double tolerance) {
    ulpscope_check check = {.kind = ULPSCOPE_NEAR, .tol = tolerance};
    ulpscope_answer answer;
    return ulpscope_compare(&pair->expected.view, &pair->actual.view, &check, &answer) ==
               ULPSCOPE_PASS &&
           answer.warnings == 0;
}

// Slices of the last dimension, from the last to the first.
static void check_in_tiles(const ArrayCase *pair, const ulpscope_answer *whole, u64 seed) {
    ulpscope_array views[] = {pair->expected.view, pair->actual.view};
    int last = views[0].dimensions - 1;
    ArrayComparison comparison;
    ulpscope_answer answer;
    Error error;
    CHECK_OK(comparison_start(&comparison, &pair->check, views[0].type, views[1].type, last + 1,
                              views[0].shape, &error));
    for (i64 end = views[0].shape[last], step = 1 + end / 3; end > 0; end -= step) {
        int64_t origin[ULPSCOPE_MAX_DIMENSIONS] = {0};
        origin[last] = end > step ? end - step : 0;
        if (comparison_is_decided(&comparison, origin))
            continue;
        CHECK(comparison_finish(&comparison, NULL) != ULPSCOPE_PASS, "a part passed for the whole");
        ulpscope_array tiles[] = {views[0], views[1]};
        for (int i = 0; i < 2; i++) {
            tiles[i].data = element_address(&views[i], (u64)origin[last]);
            tiles[i].shape[last] = end - origin[last];
        }
        comparison_add(&comparison, &tiles[0], &tiles[1], origin);
    }
    comparison_finish(&comparison, &answer);
    check_same_answer(&answer, whole, seed);
}

static ulpscope_status check_case(u64 seed, int kind, ulpscope_type expected_type,
                                  ulpscope_type actual_type, i64 most) {
    ArrayCase pair =
        random_array_case(seed, (ulpscope_check_kind)kind, expected_type, actual_type, most);
    const ulpscope_array *expected = &pair.expected.view;
    const ulpscope_array *actual = &pair.actual.view;
    ulpscope_answer answers[2];
    const ulpscope_answer *answer = &answers[0];
    for (int quick = 0; quick < 2; quick++) {
        ulpscope_compare(expected, actual, &pair.check, &answers[quick]);
        if (quick == 0)
            check_with_reference(&pair, answer, seed);
        if (actual->dimensions > 0)
            check_in_tiles(&pair, &answers[quick], seed);
        pair.check.flags |= ULPSCOPE_QUICK;
    }
    if (answer->status == ULPSCOPE_PASS)
        check_same_answer(&answers[0], &answers[1], seed);
    else
        CHECK_CASE(answers[1].status == ULPSCOPE_FAIL && answers[1].mismatches == 1 &&
                   index_of(actual, &answers[1].first) == index_of(actual, &answer->first));
    double least = answer->least_tolerance;
    if (kind == ULPSCOPE_NEAR) {
        CHECK_CASE(least == INFINITY || passes_cleanly(&pair, least));
        CHECK_CASE(least == 0 || !passes_cleanly(&pair, nextafter(least, 0)));
    }
    free_array_case(&pair);
    return answer->status;
}

LOOP_TEST(every_pair_of_types_agrees_with_the_reference, ULPSCOPE_WHOLE) {
    int rounds = setting("ULPSCOPE_TEST_THOROUGH") != NULL ? 100 : SANITIZED ? 1 : 3;
    u64 seed = (u64)_i << 32;
    u64 outcomes[2] = {0, 0};
    for (int expected = ULPSCOPE_F16; expected <= ULPSCOPE_U64; expected++)
        for (int actual = ULPSCOPE_F16; actual <= ULPSCOPE_U64; actual++)
            for (int i = 0; i < rounds * (expected == actual ? 8 : 1); i++)
                outcomes[check_case(seed++, _i + 1, (ulpscope_type)expected, (ulpscope_type)actual,
                                    200)]++;
    ck_assert_uint_gt(outcomes[ULPSCOPE_PASS], outcomes[ULPSCOPE_FAIL] / 8);
    ck_assert_uint_gt(outcomes[ULPSCOPE_FAIL], outcomes[ULPSCOPE_PASS] / 8);
}

TEST(arrays_of_many_tiles_agree_with_the_reference) {
    for (int seed = 0; seed < (SANITIZED ? 12 : 48); seed++)
        check_case(seed, 1 + seed % 6, seed % 5 < 3 ? ULPSCOPE_F32 : ULPSCOPE_F64, ULPSCOPE_F32,
                   50000);
}

// Large enough for threads. The walk goes down the columns, so it meets the first mismatch last.
TEST(threads_find_the_first_and_the_earliest_worst) {
    enum { ROWS = 1100, COLUMNS = 1003 };
    float *values = calloc((size_t)ROWS * COLUMNS, sizeof *values);
    const float zero = 0;
    ck_assert_ptr_nonnull(values);
    ulpscope_array expected = {&zero, ULPSCOPE_F32, 2, {ROWS, COLUMNS}, {0, 0}};
    ulpscope_array actual = {values, ULPSCOPE_F32, 2, {ROWS, COLUMNS}, {1, ROWS}};
    values[ROWS - 1] = values[500 * ROWS + 7] = 5;
    values[1002 * ROWS + 3] = 2;
    for (unsigned flags = 0; flags <= ULPSCOPE_QUICK; flags += ULPSCOPE_QUICK) {
        ulpscope_check check = {.kind = ULPSCOPE_ALLCLOSE, .flags = flags, .atol = 1};
        ulpscope_answer answer;
        ulpscope_compare(&expected, &actual, &check, &answer);
        ck_assert_str_eq(answer.message.text,
                         flags != 0 ? "allclose: stopped at a mismatch; first at [3, 1002]: "
                                      "expected 0, actual 2, 2 times what is allowed"
                                    : "allclose: 3 of 1103300 elements failed; first at [3, 1002]: "
                                      "expected 0, actual 2, 2 times what is allowed; worst at [7, "
                                      "500]: expected 0, actual 5, 5 times what is allowed");
    }
    free(values);
}
