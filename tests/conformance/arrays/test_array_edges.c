// The array checks at the ends of the number formats, and on wrong calls.
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "conformance/arrays/host_compare.h"
#include "tests/harness/array_reference.h"
#include "tests/harness/harness.h"

#define OF(type, c_type, ...) {(const c_type[]){__VA_ARGS__}, ULPSCOPE_##type, 0, {0}, {0}}
#define F64(x) OF(F64, double, x)
#define F32(x) OF(F32, float, x)
#define F16(bits) OF(F16, uint16_t, bits)
#define C128(x, y) OF(C128, double, x, y)
#define I64(x) OF(I64, int64_t, x)
#define U64(x) OF(U64, uint64_t, x)
#define RULE(name, ...) {.kind = ULPSCOPE_##name, __VA_ARGS__}
#define EXACT RULE(EXACT, .flags = 0)
#define TINY 0x1p-1074

static const struct {
    ulpscope_array expected, actual;
    ulpscope_check check;
    bool passes;
    double error;
} PAIRS[] = {
    {F64(0.0), F64(-0.0), EXACT, true, 0},
    {F64(0.0), F64(-0.0), RULE(EXACT, .flags = ULPSCOPE_BITWISE), false, 0},
    {F16(0x7e00), F16(0x7e01), RULE(EXACT, .flags = ULPSCOPE_BITWISE), false, 0},
    {F64(NAN), OF(E4M3FNUZ, uint8_t, 0x80), EXACT, true, 0},
    {F64(-0.0), OF(E5M2FNUZ, uint8_t, 0x80), EXACT, false, INFINITY},
    {F64(0), F64(TINY), EXACT, false, TINY},
    {I64(INT64_MAX), I64(INT64_MAX - 1), EXACT, false, 1},
    {F64(0x1p64), U64(UINT64_MAX), EXACT, false, 1},
    {I64(-1), U64(UINT64_MAX), EXACT, false, 0x1p64},
    {F64(-1 + 0x1p-53), I64(-1), EXACT, false, 0x1p-53},
    {C128(NAN, 1), C128(NAN, 2), EXACT, false, 1},
    {C128(DBL_MAX, 0), C128(DBL_MAX, TINY), EXACT, false, TINY},

    {F64(4), F64(6), RULE(ALLCLOSE, .rtol = 0.25, .atol = 1), true, 1},
    {F64(4), F64(2), RULE(ALLCLOSE, .rtol = 0.5), true, 1},
    {F64(2), F64(4), RULE(ALLCLOSE, .rtol = 0.5), false, 2},
    {F64(INFINITY), F64(INFINITY), RULE(ALLCLOSE, .rtol = 1), false, INFINITY},
    {F64(INFINITY), F64(INFINITY), RULE(ALLCLOSE, .flags = ULPSCOPE_EQUAL_INF), true, 0},
    {F64(NAN), F64(NAN), RULE(ALLCLOSE, .flags = ULPSCOPE_EQUAL_INF), false, INFINITY},
    {F64(INFINITY), F64(1), RULE(ALLCLOSE, .rtol = 1, .flags = ULPSCOPE_EQUAL_NAN), false,
     INFINITY},
    {F64(0x1.8p1023), F64(-0x1.8p1023), RULE(ALLCLOSE, .rtol = 1.5), false, 2 / 1.5},
    {F64(DBL_MAX), F64(-DBL_MAX), RULE(ALLCLOSE, .rtol = 2), true, 1},
    {C128(DBL_MAX, DBL_MAX), C128(DBL_MAX / 2, DBL_MAX / 2), RULE(ALLCLOSE, .rtol = 0.25), false,
     2},
    {C128(0, 0), C128(3 * TINY, 4 * TINY), RULE(ALLCLOSE, .atol = 4 * TINY), false, 1.25},
    {U64(UINT64_MAX), U64(UINT64_MAX - 3), RULE(ALLCLOSE, .atol = 2), false, 1.5},

    {F64(1), F64(2), RULE(RELATIVE, .tol = 0.25), true, 0.25},
    {F64(DBL_MAX), F64(-DBL_MAX), RULE(RELATIVE, .tol = 0.5), false, 1},
    {F64(0x1.8p1023), F64(0x1p1023), RULE(RELATIVE, .tol = 0.1), false, 0.2},
    {F64(NAN), F64(NAN), RULE(RELATIVE, .tol = 9), false, INFINITY},
    {C128(8, 0), C128(8, TINY), RULE(RELATIVE, .tol = 0), false, TINY},

    {F64(0), F32(40 * FLT_EPSILON), RULE(NEAR, .tol = 1), true, 4},
    {F32(0), F64(50 * DBL_EPSILON), RULE(NEAR, .tol = 1), false, 5},
    {F64(-INFINITY), F32(-INFINITY), RULE(NEAR, .tol = 0), true, 0},
    {F64(-INFINITY), F32(INFINITY), RULE(NEAR, .tol = 1), false, INFINITY},
    {F64(DBL_MAX), F64(-DBL_MAX), RULE(NEAR, .tol = 0.25), false, 8},

    {F64(-TINY), F64(TINY), RULE(STEPS, .steps = 2), true, 2},
    {F64(1 + 0x1p-11), F16(0x3c00), RULE(STEPS, .steps = 0), true, 0},
    {F64(65520), F16(0x7bff), RULE(STEPS, .steps = 9), false, INFINITY},
    {F32(FLT_MAX), F32(INFINITY), RULE(STEPS, .steps = 9), false, INFINITY},
    {I64((1LL << 60) + (1LL << 36) + 1), F32(0x1p60F), RULE(STEPS, .steps = 0), false, 1},
    {I64(INT64_MIN), I64(INT64_MAX), RULE(STEPS, .steps = UINT64_MAX - 1), false, 0x1p64},
    {I64(INT64_MIN), I64(INT64_MAX), RULE(STEPS, .steps = UINT64_MAX), true, 0x1p64},
    {I64(-1), U64(UINT64_MAX), RULE(STEPS, .steps = UINT64_MAX), false, INFINITY},

    {F64(0), F64(0x1p52 - 0.5), RULE(WHOLE, .flags = 0), false, 0.5},
    {F64(0), F64(DBL_MAX), RULE(WHOLE, .flags = 0), true, 0},
    {F64(0), F64(INFINITY), RULE(WHOLE, .flags = 0), false, INFINITY},
};

// The caller's rounding mode must neither matter nor change.
TEST(each_pair_gets_its_verdict_and_error) {
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++) {
        ulpscope_answer answer;
        fesetround(FE_UPWARD);
        feclearexcept(FE_ALL_EXCEPT);
        ulpscope_status status =
            ulpscope_compare(&PAIRS[i].expected, &PAIRS[i].actual, &PAIRS[i].check, &answer);
        ck_assert(fegetround() == FE_UPWARD && fetestexcept(FE_ALL_EXCEPT) == 0);
        fesetround(FE_TONEAREST);
        CHECK(status == (PAIRS[i].passes ? ULPSCOPE_PASS : ULPSCOPE_FAIL) &&
                  answer.worst.error == PAIRS[i].error,
              "pair %zu: status %d, error %a: %s", i, status, answer.worst.error,
              answer.message.text);
    }
}

TEST(near_warns_with_the_multiple_and_names_the_least_tolerance) {
    ulpscope_array expected = ulpscope_vector((const double[]){8, 16, 0}, ULPSCOPE_F64, 2);
    ulpscope_array actual = ulpscope_vector((const float[]){9, 22, 1}, ULPSCOPE_F32, 2);
    ulpscope_check check = {.kind = ULPSCOPE_NEAR, .tol = 0.125};
    ulpscope_answer answer;
    ck_assert_int_eq(ulpscope_compare(&expected, &actual, &check, &answer), ULPSCOPE_PASS);
    ck_assert(answer.warnings == 1 && answer.multiple == 3 && answer.least_tolerance == 0.375);
    CHECK_CONTAINS(answer.message.text, "worst at [1]: expected 16, actual 22, 3 times");
    expected.shape[0] = actual.shape[0] = 3;
    ck_assert_int_eq(ulpscope_compare(&expected, &actual, &check, &answer), ULPSCOPE_FAIL);
    CHECK_CONTAINS(answer.message.text, "no tolerance would pass");
}

static const double SOME[8];
#define VIEW(dimensions, ...) {SOME, ULPSCOPE_F64, dimensions, __VA_ARGS__}
#define SOUND VIEW(1, {4}, {1})

static const struct {
    ulpscope_array actual;
    ulpscope_check check;
    const char *says;
} WRONG_CALLS[] = {
    {VIEW(2, {4, 0}, {1, 1}), EXACT, "actual is empty: its shape is [4, 0]"},
    {VIEW(2, {4, 1}, {1, 1}), EXACT, "the shapes differ: expected is [4], and actual [4, 1]"},
    {VIEW(1, {3}, {1}), RULE(WHOLE, .flags = 0), "the shapes differ"},
    {VIEW(1, {-4}, {1}), EXACT, "negative length"},
    {VIEW(9, {4}, {1}), EXACT, "9 dimensions"},
    {VIEW(2, {1LL << 32, 1LL << 32}, {0, 0}), EXACT, "more than 2^60 elements"},
    {VIEW(1, {4}, {INT64_MIN}), EXACT, "reaches outside memory"},
    {VIEW(1, {4}, {-(1LL << 54)}), EXACT, "reaches outside memory"},
    {{NULL, ULPSCOPE_F64, 1, {4}, {1}}, EXACT, "the data of actual is NULL"},
    {{.data = SOME}, EXACT, "unknown type 0"},
    {{SOME, ULPSCOPE_I64, 1, {4}, {1}}, RULE(EXACT, .flags = ULPSCOPE_BITWISE), "needs one type"},
    {SOUND, {.kind = (ulpscope_check_kind)0}, "no check of kind 0"},
    {SOUND, RULE(EXACT, .flags = 16), "unknown flags"},
    {SOUND, RULE(STEPS, .flags = ULPSCOPE_BITWISE), "only the check exact"},
    {SOUND, RULE(RELATIVE, .flags = ULPSCOPE_EQUAL_NAN), "never allows a NaN"},
    {SOUND, RULE(ALLCLOSE, .rtol = NAN), "rtol must be finite and not negative, and is nan"},
    {SOUND, RULE(ALLCLOSE, .atol = -1), "atol must be"},
    {SOUND, RULE(NEAR, .tol = INFINITY), "tol must be"},
    {SOUND, RULE(STEPS, .tol = 4), "does not use tol"},
    {SOUND, RULE(RELATIVE, .rtol = 1), "does not use rtol"},
    {SOUND, RULE(EXACT, .steps = 1), "does not use steps"},
    {VIEW(0, {4}, {1}), EXACT, "has a shape, but 0 dimensions"},
    {VIEW(1, {4}, {0}), RULE(WHOLE, .flags = 0), "all strides are 0"},
};

TEST(a_wrong_call_is_named) {
    ulpscope_array ok = SOUND;
    ulpscope_check exact = EXACT;
    ulpscope_answer answer;
    for (size_t i = 0; i < COUNT_OF(WRONG_CALLS); i++) {
        ulpscope_compare(&ok, &WRONG_CALLS[i].actual, &WRONG_CALLS[i].check, &answer);
        CHECK_CONTAINS(answer.message.text, WRONG_CALLS[i].says);
        ck_assert_int_eq(answer.status, ULPSCOPE_WRONG_CALL);
    }
    ck_assert_int_eq(ulpscope_compare(NULL, &ok, &exact, NULL), ULPSCOPE_WRONG_CALL);
    ck_assert_int_eq(ulpscope_compare(&ok, NULL, &exact, NULL), ULPSCOPE_WRONG_CALL);
    ck_assert_int_eq(ulpscope_compare(&ok, &ok, NULL, NULL), ULPSCOPE_WRONG_CALL);
    ck_assert_int_eq(ulpscope_compare_on(NULL, NULL, &ok, &ok, &exact, NULL), ULPSCOPE_WRONG_CALL);
    exact.kind = ULPSCOPE_WHOLE;
    ck_assert_int_eq(ulpscope_compare(NULL, &ok, &exact, NULL), ULPSCOPE_PASS);
}

// A wrong value here would let a mismatch through the fast loop.
TEST(the_fast_loop_reads_every_narrow_encoding_rightly) {
    for (int id = ULPSCOPE_F16; id <= ULPSCOPE_U64; id++) {
        ElementType type = element_type(id);
        for (u64 bits = 0; type.format.bits <= 16 && bits <= format_all_bits(type.format); bits++) {
            double right = (double)plain_number((ulpscope_type)id, (const char *)&bits).parts[0];
            double read = plain_value(type, bits);
            CHECK(isfinite(right) ? read == right &&
                                        (is_integer_type(type) || !signbit(read) == !signbit(right))
                                  : !isfinite(read),
                  "type %d, encoding %#x: %a", id, (unsigned)bits, read);
        }
    }
}

TEST(host_memory_may_be_misaligned) {
    _Alignas(8) char bytes[1 + 300 * sizeof(double)] = {0};
    ulpscope_array odd = ulpscope_vector(bytes + 1, ULPSCOPE_F64, 300);
    ulpscope_answer answer;
    ck_assert_int_eq(
        ulpscope_fill(&odd, &(ulpscope_data){.kind = ULPSCOPE_CONSTANT, .low = 1.5}, NULL),
        ULPSCOPE_PASS);
    ulpscope_compare(NULL, &odd, &(ulpscope_check)RULE(WHOLE, .flags = 0), &answer);
    ck_assert(answer.mismatches == 300 && answer.worst.actual[0] == 1.5);
}

// It would take years to go on.
TEST(quick_mode_stops) {
    ulpscope_array zeros = VIEW(2, {1LL << 58, 4}, {0, 1});
    ulpscope_array ones = zeros;
    ones.strides[1] = 0;
    ones.data = &(const double){1};
    ulpscope_answer answer;
    ulpscope_compare(&zeros, &ones, &(ulpscope_check)RULE(EXACT, .flags = ULPSCOPE_QUICK), &answer);
    ck_assert(answer.status == ULPSCOPE_FAIL && answer.elements == 1ULL << 60);
}

TEST(elements_are_shown_exactly) {
    ck_assert(same_text(element_text(ULPSCOPE_I64, (uint64_t[]){1ULL << 63, 0}).text,
                        "-9223372036854775808"));
    ck_assert(same_text(element_text(ULPSCOPE_U8, (uint64_t[]){255, 0}).text, "255"));
    ck_assert(same_text(element_text(ULPSCOPE_C64, (uint64_t[]){0x3dcccccd, 0xff800000}).text,
                        "0.10000000149011612-infi"));
    for (int id = ULPSCOPE_F16; id <= ULPSCOPE_U64; id++) {
        ulpscope_type type = ULPSCOPE_F16;
        ck_assert(element_type_named(element_type_name((ulpscope_type)id), &type) &&
                  (int)type == id);
    }
}
