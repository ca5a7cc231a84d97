// Test data in host memory.
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "generators/random.h"
#include "tests/harness/array_cases.h"
#include "tests/harness/array_reference.h"
#include "tests/harness/harness.h"

enum { COUNT = 4000 };
static char memory[COUNT * 16];

typedef struct {
    long double least, greatest, mean;
} Spread;

static Spread spread_of(ulpscope_type type, ulpscope_data data) {
    ulpscope_array array = ulpscope_vector(memory, type, COUNT);
    ulpscope_message message;
    CHECK(ulpscope_fill(&array, &data, &message) == ULPSCOPE_PASS, "%s", message.text);
    Spread spread = {INFINITY, -INFINITY, 0};
    for (int i = 0; i < COUNT; i++) {
        int part = data.kind == ULPSCOPE_CONSTANT ? 0 : i % element_type(type).parts;
        long double value = plain_number(type, element_address(&array, i)).parts[part];
        CHECK(isfinite(value), "%s, kind %d: not finite", element_type_name(type), data.kind);
        spread = (Spread){fminl(spread.least, value), fmaxl(spread.greatest, value),
                          spread.mean + value / COUNT};
    }
    return spread;
}

// The values lie in [low, high), and come near both ends.
static void check_range(ulpscope_type type, ulpscope_data data, long double low, long double high) {
    Spread spread = spread_of(type, data);
    long double slack = (high - low) / 8 + (type >= ULPSCOPE_I8);
    CHECK(spread.least >= low && spread.least <= low + slack && spread.greatest < high &&
              spread.greatest >= high - slack && fabsl(spread.mean - (low + high) / 2) < slack / 2,
          "%s, kind %d: %Lg to %Lg, mean %Lg", element_type_name(type), data.kind, spread.least,
          spread.greatest, spread.mean);
}

TEST(each_kind_fills_its_range) {
    for (int id = ULPSCOPE_F16; id <= ULPSCOPE_U64; id++) {
        ulpscope_type type = (ulpscope_type)id;
        bool whole = type >= ULPSCOPE_I8;
        Spread constant = spread_of(type, test_data(ULPSCOPE_CONSTANT, id));
        ck_assert(constant.least == 3 && constant.greatest == 3);
        check_range(type, test_data(ULPSCOPE_UNIFORM, id), 3, 100.5);
        check_range(type, test_data(ULPSCOPE_UNIT, id), 0, 1.0L + whole / 8.0L);
        check_range(type, test_data(ULPSCOPE_POSITIVE, id), whole ? 1 : DBL_MIN, whole ? 10 : 1);
        check_range(type, test_data(ULPSCOPE_WEIGHTS, id),
                    type >= ULPSCOPE_U8 ? 0
                    : whole             ? -2
                                        : -0.125,
                    whole ? 3 : 0.125);
    }
}

#define BETWEEN(a, b) {.kind = ULPSCOPE_UNIFORM, .low = (a), .high = (b)}

TEST(ranges_may_be_as_wide_or_narrow_as_the_type) {
    check_range(ULPSCOPE_F64, (ulpscope_data)BETWEEN(-DBL_MAX, DBL_MAX), -DBL_MAX, DBL_MAX);
    check_range(ULPSCOPE_U64, (ulpscope_data)BETWEEN(0, 0x1p64), 0, 0x1p64);
    check_range(ULPSCOPE_I64, (ulpscope_data)BETWEEN(-0x1p63, 0x1p63), -0x1p63, 0x1p63);
    check_range(ULPSCOPE_E4M3, (ulpscope_data)BETWEEN(-448, 512), -448, 512);
    Spread spread = spread_of(ULPSCOPE_E4M3FNUZ, (ulpscope_data)BETWEEN(-0.0015, 0));
    ck_assert(spread.least == -0x1p-10 && spread.greatest == -0x1p-10);
    spread = spread_of(ULPSCOPE_F64, (ulpscope_data)BETWEEN(1, 1 + DBL_EPSILON));
    ck_assert(spread.least == 1 && spread.greatest == 1);
}

TEST(a_value_depends_on_the_index_and_not_on_the_layout) {
    for (u64 seed = 0; seed < 216; seed++) {
        u64 state = random_state(1, seed);
        ulpscope_type type = (ulpscope_type)(1 + seed % 18);
        ulpscope_data data = test_data((ulpscope_data_kind)(1 + seed / 18 % 6), seed);
        TestArray array = random_layout(&state, type, 3, (const int64_t[]){5, 70, 9});
        ulpscope_array packed = ulpscope_vector(memory, type, COUNT);
        char *before = malloc(array.size);
        ck_assert_ptr_nonnull(before);
        memcpy(before, array.memory, array.size);
        ck_assert(ulpscope_fill(&array.view, &data, NULL) == 0 &&
                  ulpscope_fill(&packed, &data, NULL) == 0);
        for (int i = 0; i < 5 * 70 * 9; i++)
            memcpy(before + (element_address(&array.view, i) - array.memory),
                   element_address(&packed, i), element_type_size(type));
        CHECK(memcmp(before, array.memory, array.size) == 0, "seed %d", (int)seed);
        free(before);
        free(array.memory);
    }
}

// Users keep seeds, so the stream must not change. This is docs/arrays.md's definition.
TEST(the_stream_is_the_documented_one) {
    enum { LONG = 1100000 }; // for threads
    double *values = calloc(LONG, sizeof *values);
    ck_assert_ptr_nonnull(values);
    ulpscope_array array = ulpscope_vector(values, ULPSCOPE_F64, LONG);
    ck_assert(ulpscope_fill(&array, &(ulpscope_data){.kind = ULPSCOPE_UNIT, .seed = 7}, NULL) == 0);
    for (u64 i = 0; i < LONG; i++) {
        u64 state = splitmix64(splitmix64(7) ^ i);
        CHECK(values[i] == (double)(random_next(&state) >> 11) / 0x1p53, "element %d", (int)i);
    }
    free(values);
}

static long double largest_of(ulpscope_type id) {
    ElementType type = element_type(id);
    return is_integer_type(type) ? ldexpl(1, type.format.bits - !type.is_unsigned) - 1
                                 : format_value(type.format, format_largest(type.format));
}

TEST(no_sum_of_products_can_overflow) {
    static const u64 PRODUCTS[] = {1, 31, 127, 5000, 1 << 24, UINT64_MAX};
    for (int pair = 0; pair < 18 * 18; pair++) {
        ulpscope_type type = (ulpscope_type)(1 + pair / 18);
        ulpscope_data data = {.kind = ULPSCOPE_SUMMABLE,
                              .accumulator = (ulpscope_type)(1 + pair % 18),
                              .products = PRODUCTS[(pair + pair / 18) % COUNT_OF(PRODUCTS)]};
        long double room = fminl(largest_of(type), largest_of(data.accumulator)) / data.products /
                           element_type(type).parts;
        ulpscope_array one = ulpscope_vector(memory, type, 1);
        if (ulpscope_fill(&one, &data, NULL) != ULPSCOPE_PASS) {
            long double step =
                type >= ULPSCOPE_I8 ? 1 : 2 * format_value(element_type(type).format, 1);
            CHECK(4 * step * step > room, "pair %d was refused", pair);
            continue;
        }
        Spread spread = spread_of(type, data);
        long double radius = fmaxl(-spread.least, spread.greatest);
        CHECK(radius > 0 && radius * radius * (type < ULPSCOPE_I8 ? 2 : 1) <= room, "pair %d: %Lg",
              pair, radius);
        CHECK(data.accumulator < ULPSCOPE_U8 || spread.least >= 0, "pair %d is negative", pair);
    }
}

TEST(what_cannot_be_made_is_refused) {
    static const struct {
        ulpscope_type type;
        ulpscope_data data;
        const char *says;
    } CALLS[] = {
        {ULPSCOPE_F16,
         {.kind = ULPSCOPE_CONSTANT, .low = 65520},
         "f16 cannot hold the constant 65520"},
        {ULPSCOPE_E4M3, {.kind = ULPSCOPE_CONSTANT, .low = INFINITY}, "cannot hold"},
        {ULPSCOPE_I8, {.kind = ULPSCOPE_CONSTANT, .low = 128}, "cannot hold"},
        {ULPSCOPE_I8, {.kind = ULPSCOPE_CONSTANT, .low = 0.5}, "cannot hold"},
        {ULPSCOPE_U8, BETWEEN(-1, 1), "u8 does not cover the range [-1, 1)"},
        {ULPSCOPE_F64, BETWEEN(0, INFINITY), "does not cover"},
        {ULPSCOPE_F32, BETWEEN(NAN, 1), "does not cover"},
        {ULPSCOPE_F32, BETWEEN(1, 1), "has no value in"},
        {ULPSCOPE_I32, BETWEEN(0.25, 1), "has no value in"},
        {ULPSCOPE_E4M3, BETWEEN(450, 500), "has no value in"},
        {ULPSCOPE_E5M2, BETWEEN(1.1, 1.25), "has no value in"},
        {ULPSCOPE_I8, {.kind = ULPSCOPE_SUMMABLE, .products = 128}, "no range of i8"},
        {ULPSCOPE_F32, {.kind = ULPSCOPE_SUMMABLE}, "at least 1 product"},
    };
    ulpscope_message message;
    for (size_t i = 0; i < COUNT_OF(CALLS); i++) {
        ulpscope_array array = ulpscope_vector(memory, CALLS[i].type, 4);
        ck_assert_int_eq(ulpscope_fill(&array, &CALLS[i].data, &message), ULPSCOPE_WRONG_CALL);
        CHECK_CONTAINS(message.text, CALLS[i].says);
    }
    ulpscope_array ok = ulpscope_vector(memory, ULPSCOPE_F32, 4);
    ulpscope_data unset;
    memset(&unset, 0, sizeof unset);
    ck_assert_int_eq(ulpscope_fill(&ok, &unset, &message), ULPSCOPE_WRONG_CALL);
    CHECK_CONTAINS(message.text, "no data of kind 0");
    ulpscope_array folded = {memory, ULPSCOPE_F32, 2, {4, 4}, {3, 1}};
    ck_assert_int_eq(ulpscope_fill(&folded, &(ulpscope_data)BETWEEN(0, 1), &message),
                     ULPSCOPE_WRONG_CALL);
    CHECK_CONTAINS(message.text, "overlap");
}
