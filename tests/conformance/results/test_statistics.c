// Histograms, cells, checksums and differences, against plain arithmetic that shares no code with
// them.
#include <math.h>

#include "conformance/results/statistics.h"
#include "tests/harness/harness.h"
#include "tests/harness/sweeps.h"

static const double EDGES[] = {0.5, 0.75, 1, 1.5, 2, 3, 4, 16, 256, 8192};

static float stepped_root(float x, int steps) {
    return bits_float(float_bits(sqrtf(x)) + (u32)steps);
}

static float first_root(float x) {
    static const int STEPS[] = {0, 0, 1, -1, 2, -3, 4, 17, -300, 9000, 0};
    return stepped_root(x, STEPS[float_bits(x) % COUNT_OF(STEPS)]);
}

static float second_root(float x) { return stepped_root(x, (int)(float_bits(x) % 3) - 1); }

// A long double's root is good to 2^-40 ulp, and exact where the true one is.
static long double error_of_root(float x, float got) {
    long double root = sqrtl(x);
    return fabsl(got - root) / ldexpl(1, ilogbl(root) - 23);
}

static SweepOutcome sweep_roots(InputPlan *plan) {
    Job job = test_job(function_named("sqrtf"), ROUND_NEAREST, "*: 3 ulp");
    job.kernels[0].address = (void *)first_root;
    job.kernels[job.kernel_count++].address = (void *)second_root;
    *plan = test_plan(job.function, "0x1p-20:0x1p20", 1 << 17);
    return sweep_job(test_platform(PLATFORM_CPU), &job, plan, 2);
}

static float input_at(const InputPlan *plan, u64 index) {
    return bits_float(
        (u32)generate_input(&plan->parts[0].generator, function_named("sqrtf")->signature, index)
            .bits[0]);
}

TEST(the_histogram_and_the_binades_count_what_a_loop_does) {
    InputPlan plan;
    const Result *result = sweep_roots(&plan).results;
    u64 histogram[BUCKET_COUNT] = {0};
    static Cell cells[CELL_COUNT];
    static long double largest[CELL_COUNT];
    for (u64 i = 0; i < plan.count; i++) {
        float x = input_at(&plan, i);
        long double error = error_of_root(x, first_root(x));
        size_t bucket = 0;
        while (bucket < COUNT_OF(EDGES) && error > EDGES[bucket])
            bucket++;
        int cell = ilogbf(x) + 1023;
        histogram[bucket]++;
        cells[cell].misrounded += first_root(x) != sqrtf(x);
        cells[cell].violations += error > 3;
        largest[cell] = fmaxl(largest[cell], error);
    }
    for (int bucket = 1; bucket < BUCKET_COUNT; bucket++) {
        ck_assert_uint_eq(result->histogram[bucket], histogram[bucket]);
        ck_assert(histogram[bucket] > 0 || bucket == BUCKET_UNMEASURED);
    }
    for (int cell = 0; cell < CELL_COUNT; cell++) {
        ck_assert_uint_eq(result->cells[cell].misrounded, cells[cell].misrounded);
        ck_assert_uint_eq(result->cells[cell].violations, cells[cell].violations);
        ck_assert_int_eq(result->cells[cell].ceiling != 0, largest[cell] > 0);
        double shown = largest[cell] > 0 ? error_under_ceiling(result->cells[cell].ceiling) : 0;
        CHECK(shown >= largest[cell] * (1 - 0x1p-18) && shown <= largest[cell] * 1.002,
              "%g for %Lg", shown, largest[cell]);
    }
}

TEST(the_nearer_is_that_of_the_smaller_error) {
    InputPlan plan;
    const Pair *pair = sweep_roots(&plan).pairs;
    u64 counts[OUTCOME_COUNT] = {0};
    for (u64 i = 0; i < plan.count; i++) {
        float x = input_at(&plan, i);
        long double lead = error_of_root(x, second_root(x)) - error_of_root(x, first_root(x));
        Nearer nearer = lead > 0 ? NEARER_FIRST : lead < 0 ? NEARER_SECOND : NEARER_NEITHER;
        if (first_root(x) != second_root(x) && counts[nearer]++ == 0)
            ck_assert_uint_eq(pair->first[nearer].example.index, i);
    }
    ck_assert(counts[NEARER_FIRST] > 0 && counts[NEARER_SECOND] > 0);
    for (int i = 0; i < OUTCOME_COUNT; i++)
        ck_assert_uint_eq(pair->counts[i], counts[i]);
}

static const struct {
    const char *function;
    float x, first, second;
    Nearer nearer;
} RIVALS[] = {
    {"sqrtf", 4, 0x1.000002p1F, 0x1.fffffcp0F, NEARER_NEITHER},
    {"sqrtf", 4, 0x1.000002p1F, 0x1.fffffep0F, NEARER_SECOND},
    {"sqrtf", 4, NAN, INFINITY, NEARER_SECOND},
    {"sqrtf", 4, -1e38F, INFINITY, NEARER_FIRST},
    {"sqrtf", -1, 0, 1, NEARER_NEITHER},
    {"sqrtf", -1, 0, NAN, NEARER_SECOND},
    {"sinf", -0.0F, 0, -0.0F, NEARER_SECOND},
    {"expf", 100, 3e38F, 1e38F, NEARER_FIRST},
    {"tanhf", 1000, 0x1.000002p0F, 0x1.fffffcp-1F, NEARER_SECOND}, // it is just below 1
};

LOOP_TEST(special_results_have_their_order, COUNT_OF(RIVALS)) {
    Job job = test_job(function_named(RIVALS[_i].function), ROUND_NEAREST, "*: 1 ulp");
    Oracle oracle;
    oracle_init(&oracle, job.function, &job.task);
    oracle_set_input(&oracle, &(Input){{float_bits(RIVALS[_i].x)}});
    ck_assert_int_eq(
        oracle_nearer(&oracle, float_bits(RIVALS[_i].first), float_bits(RIVALS[_i].second)),
        RIVALS[_i].nearer);
    oracle_clear(&oracle);
}

LOOP_TEST(any_change_of_one_output_changes_its_hash, FORMAT_COUNT) {
    Format format = format_of((FormatId)_i);
    u64 state = random_state(1, (u64)_i);
    for (int round = 0; round < 100000; round++) {
        u32 key = round == 0 ? 0 : (u32)(random_next(&state) >> 32);
        u64 a = random_next(&state) >> (64 - format.bits);
        u64 b = a ^ 1ULL << (random_next(&state) >> 32) % (u64)format.bits;
        CHECK((output_hash(format, key, a) != output_hash(format, key, b)) ==
                  outputs_differ(format, a, b),
              "%#lx and %#lx", a, b);
    }
}

static float negated_pair(float x) { return x == 1 || x == 0x1.000002p0F ? -x : x; }
static float swapped_pair(float x) { return x == 1 ? 0x1.000002p0F : x == 0x1.000002p0F ? 1 : x; }

// The part before shifts the indices, so that they pass 2^32 at x = 1.
static u64 checksum_of(float (*function)(float), int threads) {
    Job job = test_job(function_named("fabsf"), ROUND_NEAREST, "*: unrated");
    job.kernels[0].address = (void *)function;
    InputPlan plan = plan_around(job.function, 1, 20000);
    plan.parts[plan.part_count++] = plan.parts[0];
    plan.parts[0].count = (1ULL << 32) - 10000;
    plan.parts[0].tally = INPUTS_FRESH;
    job.screened = threads > 1;
    return sweep_job(test_platform(PLATFORM_CPU), &job, &plan, threads).results[0].checksum;
}

TEST(changes_that_cancel_in_a_plain_sum_change_the_checksum) {
    u64 plain = checksum_of(fabsf, 1);
    ck_assert_uint_eq(checksum_of(fabsf, 3), plain);
    ck_assert_uint_ne(checksum_of(negated_pair, 3), plain);
    ck_assert_uint_ne(checksum_of(swapped_pair, 3), plain);
}

TEST(the_grid_follows_the_order_of_values) {
    u32 last = 0;
    for (int step = 0; step < CELL_COUNT; step++) {
        u32 position = grid_position(
            (u32)(step < CELL_COUNT / 2 ? CELL_COUNT - 1 - step : step - CELL_COUNT / 2));
        ck_assert(position == last || position == last + 1);
        last = position;
    }
    ck_assert_uint_eq(last, GRID_SIDE - 1);
}
