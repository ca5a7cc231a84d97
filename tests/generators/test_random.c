#include <stdlib.h>

#include "device_code/functions/function.h"
#include "tests/harness/harness.h"

TEST(the_generators_give_their_published_values) {
    // splitmix64 from the state 0, and xorshift64* from the state 1.
    ck_assert_uint_eq(splitmix64(0), 0xe220a8397b1dcdafULL);
    ck_assert_uint_eq(splitmix64(GOLDEN_GAMMA), 0x6e789e6aa1b965f4ULL);
    u64 state = 1;
    ck_assert_uint_eq(random_next(&state), 0x47e4ce4b896cdd1dULL);
}

TEST(no_index_starts_at_zero) {
    ck_assert_uint_eq(random_state(0, 0 - GOLDEN_GAMMA), GOLDEN_GAMMA);
}

// With 3 * 2^62 values, a plain remainder would put half of the draws in the first third.
TEST(a_large_range_is_unbiased) {
    enum { DRAWS = 90000 };
    IndexedRange range = range_of_positions(0, (3ULL << 62) - 1);
    int thirds[3] = {0};
    for (u64 index = 0; index < DRAWS; index++) {
        u64 state = random_state(random_key(42), index);
        thirds[random_index(&range, &state) >> 62]++;
    }
    for (int i = 0; i < 3; i++)
        ck_assert_int_lt(abs(thirds[i] - DRAWS / 3), 600); // four standard deviations
}

TEST(pairs_are_uniform_and_include_both_ends) {
    enum { SIDE = 7, EACH = 2000 };
    IndexedRange range = range_between(format_of(FORMAT_F32), 10, 10 + SIDE - 1);
    Generator generator = {.kind = GENERATE_RANDOM, .ranges = {range, range}, .key = random_key(7)};
    int counts[SIDE * SIDE] = {0};
    for (int index = 0; index < SIDE * SIDE * EACH; index++) {
        Input input =
            generate_input(&generator, make_signature(FORMAT_F32, 2, -1, false), (u64)index);
        CHECK(input.bits[0] - 10 < SIDE && input.bits[1] - 10 < SIDE, "outside the range");
        counts[(input.bits[0] - 10) * SIDE + input.bits[1] - 10]++;
    }
    double chi_squared = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        chi_squared += (double)(counts[i] - EACH) * (counts[i] - EACH) / EACH;
    ck_assert_double_lt(chi_squared, 95); // 48 degrees of freedom
}

// Two runs of up to 2^40 inputs share a state only if their keys agree above bit 40.
TEST(nearby_seeds_share_no_input) {
    for (u64 a = 0; a < 200; a++)
        for (u64 b = 0; b < a; b++)
            CHECK((random_key(a) ^ random_key(b)) >> 40 != 0, "seeds %lu and %lu", a, b);
}
