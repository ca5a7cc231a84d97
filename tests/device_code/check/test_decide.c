// The fast filter, decide() and the counters against the oracle, one input at a time, on results
// that are wrong in every way, under every kind of rule and every rounding mode.
#include <string.h>

#include "conformance/oracle/numbers.h"
#include "conformance/sweep/judge.h"
#include "tests/harness/blocks.h"
#include "tests/harness/harness.h"
#include "tests/harness/samples.h"
#include "tests/harness/sloppy.h"
#include "tests/harness/sweeps.h"

static const char *const PROFILES[] = {
    "*: correctly rounded",
    "*: 1 ulp",
    "*: 0.865 ulp",
    "*: 0 ulp",
    "forgive = overflow\ngap-at-power-of-two = below\n*: 2 ulp",
    "forgive = overflow zero-sign wrong-sign\n*: 2 steps",
    "*: 2^-11 absolute if |x| in [0, pi]\n*: 1 + floor(|1.173 x|) ulp",
    "forgive = overflow\n*: 2^-23 relative if x in (0, inf)\n*: unrated",
    "*: undefined if |x / y| in [0, 1]\n*: 1 relative",
    "*: unrated",
    "forgive = overflow\n*: faithful",
    "subnormals = may-flush\n*: 3 ulp",
    "subnormals = may-flush\n*: correctly rounded if x in [0, inf]",
    "*: 1.5 ulp or 2^-126 absolute if x in [0, inf]\n*: 1 ulp or infinity",
    "exceptions = ieee\n*: 1 ulp",
    "*: 1e-6 absolute + 1e-7 relative",
    "*: 1 steps if |x| in [0, 1]\n*: faithful if x in [1, 1e9]\n*: 0.25 ulp",
};

// Moves one input's enclosure to the block's first lane.
static void isolate(const CpuBlock *from, u32 at, Signature signature, u64 got, u32 exceptions,
                    CpuBlock *alone) {
    alone->exceptions[0] = exceptions;
    UndecidedInput undecided = block_input(signature, from, at);
    alone->count = 1;
    alone->cells[0] = from->cells[at];
    alone->one_cell = at % 2 == 0;
    for (int i = 0; i < signature.arity; i++)
        format_store(format_of(signature.arguments[i]), alone->arguments[i], 0,
                     undecided.input.bits[i]);
    format_store(format_of(signature.result), alone->results, 0, got);
    alone->values.base[0] = undecided.value.base;
    alone->values.remainder[0] = undecided.value.remainder;
    alone->values.radius[0] = undecided.value.radius;
    alone->values.scale[0] = undecided.value.scale;
}

typedef enum { BEATS_NOTHING, BEATS_THE_WORST, BEATS_THE_SHARE, BEATS_THE_CEILING } Beats;

// Only the one cell is cleared, since all of them would take most of the test's time.
static void start_counters(Counters *counters, u32 cell, Judgement reference, Beats beats) {
    u64 steps = reference.level_high != NO_LEVEL ? reference.steps : 0;
    memset(counters, 0, offsetof(Counters, ceilings));
    counters->misrounded[cell] = counters->violations[cell] = 0;
    counters->max_steps = beats != BEATS_NOTHING || steps == 0 ? steps : steps - steps % 2;
    counters->worst_keys[BY_SHARE] =
        beats == BEATS_THE_SHARE ? worst_key_of(reference.share_high, PLACE_AFTER_SPAN)
                                 : worst_key_of(reference.share_high + 8, PLACE_BEFORE_SPAN);
    counters->worst_keys[BY_ERROR] =
        beats == BEATS_THE_WORST ? worst_key_of(reference.level_high, PLACE_AFTER_SPAN)
                                 : worst_key_of(reference.level_high + 8, PLACE_BEFORE_SPAN);
    counters->ceilings[cell] = beats != BEATS_THE_CEILING ? ceiling_of(reference.level_high)
                               : reference.level_high > 1
                                   ? ceiling_of(reference.level_high > LEVELS_PER_CEILING
                                                    ? reference.level_high - LEVELS_PER_CEILING
                                                    : 1)
                                   : 0;
}

// The input is undecided or counted as the oracle says, and undecided if it is the worst. Returns
// whether it was decided.
static bool check_input(const CpuScreen *screen, const Task *task, const CpuBlock *alone,
                        Judgement reference, Beats beats, const char *where) {
    static Findings findings;
    static FilteredBlock filtered;
    Counters *counters = &findings.counters[0];
    u32 cell = alone->cells[0];
    u64 steps = reference.level_high != NO_LEVEL ? reference.steps : 0;
    findings.undecided_count = 0;
    start_counters(counters, cell, reference, beats);
    screen->count(task, alone, 0, &filtered, &findings);
    for (u32 bucket = 0; bucket < BUCKET_COUNT; bucket++)
        CHECK(counters->histogram[bucket] ==
                  (findings.undecided_count == 0 && bucket != 0 && bucket == reference.bucket),
              "%s is of bucket %u, not %u", where, reference.bucket, bucket);
    if (findings.undecided_count > 0) {
        CHECK(counters->misrounded[cell] + counters->violations[cell] == 0 &&
                  counters->ceilings[cell] <= ceiling_of(reference.level_high),
              "%s is both open and counted", where);
        return false;
    }
    CHECK(beats != BEATS_THE_WORST && beats != BEATS_THE_SHARE,
          "%s is the worst, and was not left open", where);
    CHECK(counters->too_large == (reference.direction == TOO_LARGE) &&
              counters->neither_way ==
                  (reference.result != CLASS_CORRECT && reference.direction == NEITHER_WAY),
          "%s has the direction %d", where, reference.direction);
    CHECK(counters->ceilings[cell] == ceiling_of(reference.level_high), "%s: the ceiling", where);
    CHECK(counters->misrounded[cell] == (reference.result != CLASS_CORRECT) &&
              counters->violations[cell] == reference.violation && counters->max_steps == steps,
          "%s: misrounded %u, violations %u, steps %lu; but it is %s, violation %d, steps %lu",
          where, counters->misrounded[cell], counters->violations[cell], counters->max_steps,
          class_name(reference.result), reference.violation, steps);
    for (int fault = 0; fault < FAULT_COUNT; fault++)
        CHECK(counters->faults[fault] == (reference.faults >> fault & 1), "%s has the faults %#x",
              where, reference.faults);
    CHECK(counters->flushed == (reference.result == CLASS_FLUSHED) &&
              counters->shows_flushing == reference.shows_flushing,
          "%s: flushing", where);
    return true;
}

// With a threshold at the result's coarse level it is listed or undecided, and one step higher it
// is not listed.
static void check_exceedance(const CpuScreen *screen, const Task *task, const CpuBlock *alone,
                             Judgement reference, Ranking ranking, const char *where) {
    static Findings findings;
    static FilteredBlock filtered;
    u32 level = coarse_level(level_by(&reference, ranking));
    for (u32 above = level == 0; above < 2; above++) {
        findings.undecided_count = findings.exceedance_count = 0;
        start_counters(findings.counters, alone->cells[0], reference, BEATS_NOTHING);
        findings.counters[0].thresholds[ranking] = level + above * COARSE_STEP;
        screen->count(task, alone, 0, &filtered, &findings);
        const Exceedance *listed = findings.exceedances;
        CHECK(findings.exceedance_count == (above == 0 && findings.undecided_count == 0) &&
                  (findings.exceedance_count == 0 ||
                   (listed->level == level && listed->direction == reference.direction)),
              "%s is listed %u times, by ranking %d", where, findings.exceedance_count, ranking);
    }
}

static void check_levels(const Task *task, const UndecidedInput *undecided, u64 got,
                         Judgement reference, const char *where) {
    Judgement found = decide(setup_of(task), undecided->input, undecided->value, got);
    CHECK(!found.decided || reference.result == CLASS_FLUSHED ||
              (found.level_low <= reference.level_high && reference.level_high <= found.level_high),
          "%s has rank %u, not %u to %u", where, reference.level_high, found.level_low,
          found.level_high);
    CHECK(!found.decided || reference.result == CLASS_FLUSHED ||
              (found.share_low <= reference.share_high && reference.share_high <= found.share_high),
          "%s has the share level %#x, not %#x to %#x", where, reference.share_high,
          found.share_low, found.share_high);
}

// The variants share the inputs. The last has one lane and is slow, so it gets fewer.
static bool gets_input(int variant, int variant_count, u32 number) {
    enum { TURNS = 13 };
    u32 turn = number % TURNS;
    return thorough() || variant_count == 1 ||
           variant == (turn == 0 ? variant_count - 1 : (int)turn % (variant_count - 1));
}

LOOP_TEST(whatever_is_decided_is_what_the_oracle_says, tested_function_count()) {
    const Function *function = tested_function(_i);
    const CpuVariant *variants[MAX_CPU_VARIANTS];
    int variant_count = screening_variants(variants);
    static CpuBlock block;
    static CpuBlock alone;
    u64 state = random_state(0, (u64)_i);
    u32 rounds = SANITIZED ? 1 : format_of(function->format).bits < 32 ? 3 : COUNT_OF(PROFILES);
    if (!function->operation->has_screen || !is_in_sample(function))
        return;
    u32 decided = 0, tried = 0;
    for (u32 round = 0; round < rounds; round++) {
        size_t profile = (round + function->id) % COUNT_OF(PROFILES);
        Job job = test_job(function,
                           random_next(&state) >> 63 ? ROUND_NEAREST : (Rounding)(1 + round % 3),
                           PROFILES[profile]);
        enclose_awkward_block(screen_for(variants[0], function), function, job.task.rounding, round,
                              &block);
        job.task.rule.saturates = round % 2 != 0;
        job.task.rule.checked_exceptions =
            job.task.rule.ieee_exceptions || round % 7 == 6 ? ALL_FLAGS | ALL_ERRNO : 0;
        Oracle oracle;
        oracle_init(&oracle, function, &job.task);
        for (u32 at = 0; at < CPU_BLOCK; at++) {
            UndecidedInput undecided = block_input(function->signature, &block, at);
            oracle_set_input(&oracle, &undecided.input);
            u64 got =
                wrong_result(function->signature.result, oracle.correct.reference.correct, &state);
            u64 draw = random_next(&state);
            u32 exceptions = (u32)(draw >> 56 & draw >> 48);
            Judgement reference = oracle_judge(&oracle, got, exceptions);
            char where[400];
            PRINT_TO(where, "%s --got %s --rounding %s, profile %zu",
                     input_text(function, &undecided.input).text,
                     replay_text(function->signature.result, got).text,
                     rounding_name(job.task.rounding), profile);
            check_levels(&job.task, &undecided, got, reference, where);
            isolate(&block, at, function->signature, got, exceptions, &alone);
            for (int variant = 0; variant < variant_count; variant++) {
                if (!gets_input(variant, variant_count, round + at))
                    continue;
                tried++;
                const CpuScreen *screen = screen_for(variants[variant], function);
                decided += check_input(screen, &job.task, &alone, reference, BEATS_NOTHING, where);
                check_input(screen, &job.task, &alone, reference, BEATS_THE_CEILING, where);
                if (reference.level_high != NO_LEVEL)
                    check_input(screen, &job.task, &alone, reference, BEATS_THE_WORST, where);
                if (reference.share_high != NO_LEVEL)
                    check_input(screen, &job.task, &alone, reference, BEATS_THE_SHARE, where);
                if (at % 16 < RANKING_COUNT)
                    check_exceedance(screen, &job.task, &alone, reference, at % 16, where);
            }
        }
        oracle_clear(&oracle);
    }
    CHECK(decided > tried / 2, "%s: only %u were settled", function->name, decided);
}

// A bound that is far below the enclosure's radius, and one that is a subnormal number of ulps.
static const struct {
    const char *function, *profile;
    Rounding rounding;
    double arguments[3], got;
} TINY_BOUNDS[] = {
    {"fma", "*: 2^-11 absolute", ROUND_DOWN, {1e-200, -1, -1e90}, -1e90},
    {"fma", "*: 1e-300 absolute + 1e-280 relative", ROUND_DOWN, {1e-200, -1, -1e90}, -1e90},
    {"fma", "*: 0 ulp or 2^-11 absolute", ROUND_DOWN, {1e-200, -1, -1e90}, -1e90},
    {"f64_to_e4m3", "*: 1 relative", ROUND_NEAREST, {0x1p-1073}, 0},
};

LOOP_TEST(a_tiny_bound_is_not_lost_in_rounding, COUNT_OF(TINY_BOUNDS)) {
    const Function *function = function_named(TINY_BOUNDS[_i].function);
    const CpuVariant *variants[MAX_CPU_VARIANTS];
    static CpuBlock block = {.count = 1};
    Job job = test_job(function, TINY_BOUNDS[_i].rounding, TINY_BOUNDS[_i].profile);
    Input input = {{0}};
    for (int i = 0; i < function->signature.arity; i++)
        block.arguments[i][0] = input.bits[i] = double_bits(TINY_BOUNDS[_i].arguments[i]);
    block.results[0] = double_bits(TINY_BOUNDS[_i].got);
    Oracle oracle;
    oracle_init(&oracle, function, &job.task);
    oracle_set_input(&oracle, &input);
    Judgement reference = oracle_judge(&oracle, block.results[0], 0);
    oracle_clear(&oracle);
    ck_assert(!reference.violation);
    for (int variant = screening_variants(variants) - 1; variant >= 0; variant--) {
        const CpuScreen *screen = screen_for(variants[variant], function);
        screen->enclose(&job.task, &block);
        UndecidedInput undecided = block_input(function->signature, &block, 0);
        check_levels(&job.task, &undecided, block.results[0], reference, function->name);
        check_input(screen, &job.task, &block, reference, BEATS_NOTHING, function->name);
        check_input(screen, &job.task, &block, reference, BEATS_THE_SHARE, function->name);
    }
}

TEST(levels_are_the_nearest_grid_points) {
    ck_assert_uint_eq(error_level(0), 1);
    ck_assert_uint_eq(error_level(0x1.fffffp-20), 1);
    ck_assert_uint_eq(error_level(0x1p-19), 2);
    ck_assert_uint_eq(error_level(1 - 0x1p-20), error_level(1 + 0x1p-20));
    ck_assert_uint_eq(error_level(2 + 0x1p-17), error_level(2) + 1);
    ck_assert_uint_eq(error_level(INFINITE), TOP_LEVEL);
    for (u32 level = 2; level <= TOP_LEVEL; level += level < 1 << 20 ? 1 : 997) {
        double threshold = level_threshold(level);
        CHECK(error_level(threshold) == level &&
                  error_level(bits_double(double_bits(threshold) - 1)) == level - 1,
              "rank %u", level);
    }
}
