// The binary32 filter, which only a GPU runs, against the oracle and against decide().
#include "conformance/oracle/oracle.h"
#include "device_code/check/fast_filter_f32.h"
#include "tests/harness/blocks.h"
#include "tests/harness/harness.h"
#include "tests/harness/samples.h"
#include "tests/harness/sloppy.h"
#include "tests/harness/sweeps.h"

static const char *const PROFILES[] = {
    "*: correctly rounded",
    "*: 1 ulp",
    "*: 0.865 ulp",
    "gap-at-power-of-two = below\n*: 2 ulp",
    "forgive = overflow zero-sign wrong-sign\n*: 2 steps",
    "*: unrated",
    "subnormals = may-flush\n*: 3 ulp",
    "*: faithful",
};

typedef enum { LEFT, CORRECT, MISROUNDED } Taken;

// What has been seen so far.
typedef struct {
    u32 level, ceiling;
    u64 steps;
    u32 share;
} Records;

static u32 raised_ceilings;

static Limits limits_under(const Task *task, Records records) {
    static Counters counters;
    counters.worst_keys[BY_ERROR] = worst_key_of(records.level, PLACE_BEFORE_SPAN);
    counters.worst_keys[BY_SHARE] = worst_key_of(records.share, PLACE_BEFORE_SPAN);
    counters.max_steps = records.steps;
    return limits_from(&counters, filter_tolerance(task), 0);
}

static Taken run_f32_filter(const Task *task, Interval value, u64 got, Records records,
                            Judgement *found) {
    F32Limits limits =
        f32_limits_from(limits_under(task, records), filter_tolerance(task), records.ceiling);
    EnclosureInUlps in_ulps = enclosure_in_ulps(value);
    u32 bits = (u32)got;
    float error = 0;
    *found = (Judgement){.direction = NEITHER_WAY};
    if (!f32_is_ordinary(value))
        return f32_is_right_extreme(value, bits, limits) ? CORRECT : LEFT;
    if (f32_is_correct(&in_ulps, bits, limits))
        return CORRECT;
    if (!f32_is_misrounded(&in_ulps, bits, limits, &error))
        return LEFT;
    found->bucket = bucket_of_half_octave(f32_half_octave(error));
    found->direction = error > 0 ? TOO_LARGE : TOO_SMALL;
    return MISROUNDED;
}

static bool is_taken(const Task *task, Interval value, u64 got, Records records) {
    Judgement found;
    return run_f32_filter(task, value, got, records, &found) != LEFT;
}

// In a cell that has had no input, and in one whose ceiling is in the middle.
static void check_leftover(const Task *task, Interval value, u64 got, Records records,
                           Judgement reference) {
    const Format format = format_of(FORMAT_F32);
    const u32 ceilings[] = {0, ceiling_of(error_level(0.3))};
    for (size_t i = 0; i < COUNT_OF(ceilings); i++) {
        u32 ceiling = ceilings[i];
        Filtered found = filter_leftover(format, value, format_value(format, got),
                                         limits_under(task, records), &ceiling);
        u32 right = (u32)count_max(ceilings[i], ceiling_of(reference.level_high));
        bool is_taken = found.correct || found.misrounded;
        CHECK(is_taken ? reference.decided && !reference.violation && ceiling == right &&
                             reference.result == (found.correct ? CLASS_CORRECT : CLASS_NUMERIC)
                       : ceiling <= right || !reference.decided,
              "%#lx for %a + %a +- %a leaves the ceiling %#x, not %#x", got, value.base,
              value.remainder, value.radius, ceiling, right);
        raised_ceilings += is_taken && ceiling != ceilings[i];
    }
}

// What is taken is as `reference` says, and nothing is taken that beats a record by the least
// amount.
static Taken check_f32_filter(const Task *task, Interval value, u64 got, Judgement reference) {
    char where[160];
    PRINT_TO(where, "%#lx for %a + %a +- %a", got, value.base, value.remainder, value.radius);
    const Records high = {TOP_LEVEL - 1, ceiling_of(error_level(0x1p100)), 1 << 30,
                          TOP_SHARE_LEVEL};
    check_leftover(task, value, got, high, reference);
    Judgement found;
    Taken taken = run_f32_filter(task, value, got, high, &found);
    if (taken == LEFT)
        return LEFT;
    CHECK(reference.decided && !reference.violation && reference.bucket == found.bucket &&
              reference.direction == found.direction &&
              reference.result == (taken == CORRECT ? CLASS_CORRECT : CLASS_NUMERIC) &&
              got != poison_of(format_of(FORMAT_F32), false),
          "%s was taken as %d in bucket %u: it is of class %d and bucket %u", where, taken,
          found.bucket, reference.result, reference.bucket);
    CHECK(!is_taken(task, value, got, (Records){high.level, 0, high.steps, high.share}),
          "%s is the first of its cell", where);
    if (reference.level_high == NO_LEVEL)
        return taken;
    CHECK(!is_taken(task, value, got,
                    (Records){reference.level_high - 1, high.ceiling, high.steps, high.share}),
          "%s is the worst", where);
    u32 lower = ceiling_of(
        reference.level_high > LEVELS_PER_CEILING ? reference.level_high - LEVELS_PER_CEILING : 1);
    CHECK(reference.level_high == 1 ||
              !is_taken(task, value, got, (Records){high.level, lower, high.steps, high.share}),
          "%s raises the ceiling", where);
    CHECK(reference.steps == 0 ||
              !is_taken(task, value, got,
                        (Records){high.level, high.ceiling, reference.steps - 1, high.share}),
          "%s has the most steps", where);
    CHECK(reference.share_high == NO_LEVEL ||
              !is_taken(task, value, got,
                        (Records){high.level, high.ceiling, high.steps, reference.share_high - 1}),
          "%s takes the largest share", where);
    return taken;
}

static void check_nearer(Oracle *oracle, Interval value, u64 a, u64 b) {
    Format format = format_of(FORMAT_F32);
    Nearer nearer = nearer_by_midpoint(value, format_value(format, a), format_value(format, b));
    CHECK(nearer == oracle_nearer(oracle, a, b) || nearer == NEARER_UNKNOWN,
          "%#lx against %#lx for %a + %a", a, b, value.base, value.remainder);
}

LOOP_TEST(whatever_the_filter_takes_is_what_the_oracle_says, OPERATION_COUNT) {
    const Function *function = all_functions();
    while ((int)function->id != _i || function->format != FORMAT_F32)
        function++;
    if (!function->operation->has_screen || function->signature.result != FORMAT_F32)
        return;
    const CpuVariant *variants[MAX_CPU_VARIANTS];
    screening_variants(variants);
    static CpuBlock block;
    u64 state = random_state(1, (u64)_i);
    u32 taken = 0;
    const u32 rounds = thorough() ? 512 : 2;
    for (u32 round = 0; round < rounds; round++) {
        Job job = test_job(function, ROUND_NEAREST, PROFILES[(round + _i) % COUNT_OF(PROFILES)]);
        enclose_awkward_block(variants[0]->narrow, function, ROUND_NEAREST, round, &block);
        Oracle oracle;
        oracle_init(&oracle, function, &job.task);
        for (u32 at = 0; at < CPU_BLOCK; at++) {
            UndecidedInput undecided = block_input(function->signature, &block, at);
            oracle_set_input(&oracle, &undecided.input);
            u64 got[2];
            int misrounded = 0;
            for (int i = 0; i < 2; i++) {
                got[i] = wrong_result(FORMAT_F32, oracle.correct.reference.correct, &state);
                Taken how = check_f32_filter(&job.task, undecided.value, got[i],
                                             oracle_judge(&oracle, got[i], 0));
                taken += how != LEFT;
                misrounded += how == MISROUNDED;
            }
            if (misrounded == 2 && got[0] != got[1])
                check_nearer(&oracle, undecided.value, got[0], got[1]);
        }
        oracle_clear(&oracle);
    }
    CHECK(taken > rounds * CPU_BLOCK / 4, "%s: only %u were taken", function->name, taken);
}

static double one_of(const double *values, size_t count, u64 *state) {
    return values[(random_next(state) >> 32) % count];
}
#define ONE_OF(state, ...) \
    one_of((const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})), state)

static double either_sign(double x, u64 *state) { return random_next(state) >> 63 ? x : -x; }

// Near the ends of binades, the quarters of an ulp, the error levels' thresholds and the poison.
static Interval hard_interval(u64 *state) {
    Format format = format_of(FORMAT_F32);
    double poison_units = (double)(poison_of(format, false) & FLOAT_FRACTION) + 0x1p23;
    double ulp = ONE_OF(state, 0x1p-149, 0x1p-148, 0x1p-23, 0x1p103, 0x1p104, 0x1p105);
    double units = ONE_OF(state, 0, 1, 0x1p23 - 1, 0x1p23, 0x1p23 + 1, poison_units, 0x1p24 - 1);
    double fraction = ONE_OF(state, 0, 0, 0.125, 0.25, 0.5, 0.75, 0x1p-19, 0.3125 + 0x1p-19);
    double nudge = either_sign(ONE_OF(state, 0, 0, 0x1p-28, 0x1p-25, 0x1p-22, 0x1p-10), state);
    double size = double_abs(units + fraction + nudge) * ulp;
    double remainder = either_sign(size * ONE_OF(state, 0, 0x1p-55, 0x1p-199), state);
    double radius = ONE_OF(state, 0, double_abs(remainder), 2 * double_abs(remainder),
                           0x1p-46 * size, 0x1p-24 * ulp, 0.1 * ulp, 3 * ulp, INFINITE);
    return (Interval){either_sign(size, state), remainder, radius, 0};
}

// The binary32 filter's answer must hold all over the enclosure, so decide() judges points near its
// ends.
TEST(it_holds_at_both_ends_of_hard_enclosures) {
    const Function *function = function_named("expf");
    const Format format = format_of(FORMAT_F32);
    u64 state = random_state(2, 0);
    u32 counts[3] = {0};
    for (size_t profile = 0; profile < COUNT_OF(PROFILES); profile++) {
        Task task = test_job(function, ROUND_NEAREST, PROFILES[profile]).task;
        for (u32 i = 0; i < (thorough() ? 1U << 22 : 1U << 15); i++) {
            Interval value = hard_interval(&state);
            u64 got = wrong_result(FORMAT_F32, encoding_toward_zero(format, value.base), &state);
            double shift = either_sign(value.radius < INFINITE ? value.radius : 1, &state);
            Estimate end = add_exactly(value.base, value.remainder + shift * (1 - 0x1p-8));
            Interval point = {end.hi == 0 ? value.base : end.hi, end.lo, 0, 0};
            counts[check_f32_filter(&task, value, got,
                                    decide(setup_of(&task), (Input){{1}}, point, got))]++;
        }
    }
    ck_assert(raised_ceilings > 10000);
    CHECK(counts[CORRECT] > 10000 && counts[MISROUNDED] > 5000, "only %u and %u were taken",
          counts[CORRECT], counts[MISROUNDED]);
}
