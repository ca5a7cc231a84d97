// The sieve, settle() and the tally against the oracle, one input at a time, on results that are
// wrong in every way, under every kind of rule and every rounding mode.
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
};

// Moves one input's enclosure to the block's first lane.
static void isolate(const CpuBlock *from, u32 at, Signature signature, u64 got, u32 signals,
                    CpuBlock *alone) {
    alone->signals[0] = signals;
    OpenInput open = block_input(signature, from, at);
    alone->count = 1;
    alone->cells[0] = from->cells[at];
    alone->one_cell = at % 2 == 0;
    for (int i = 0; i < signature.arity; i++)
        format_store(format_of(signature.arguments[i]), alone->arguments[i], 0, open.input.bits[i]);
    format_store(format_of(signature.result), alone->results, 0, got);
    alone->values.base[0] = open.value.base;
    alone->values.remainder[0] = open.value.remainder;
    alone->values.radius[0] = open.value.radius;
    alone->values.scale[0] = open.value.scale;
}

typedef enum { BEATS_NOTHING, BEATS_THE_WORST, BEATS_THE_CEILING } Beats;

// Only the one cell is cleared, since all of them would take most of the test's time.
static void start_tally(Tally *tally, u32 cell, Judgement truth, Beats beats) {
    u64 steps = truth.rank_high != NO_RANK ? truth.steps : 0;
    memset(tally, 0, offsetof(Tally, ceilings));
    tally->misrounded[cell] = tally->violations[cell] = 0;
    tally->max_steps = beats != BEATS_NOTHING || steps == 0 ? steps : steps - steps % 2;
    tally->standing = beats == BEATS_THE_WORST
                          ? standing_of(truth.rank_high, PLACE_AFTER_SPAN)
                          : standing_of(truth.rank_high + 8, PLACE_BEFORE_SPAN);
    tally->ceilings[cell] =
        beats != BEATS_THE_CEILING ? ceiling_of(truth.rank_high)
        : truth.rank_high > 1
            ? ceiling_of(truth.rank_high > LEVEL_RANKS ? truth.rank_high - LEVEL_RANKS : 1)
            : 0;
}

// The input is open or counted as the oracle says, and open if it is the worst. Returns whether it
// was settled.
static bool check_input(const CpuScreen *screen, const Task *task, const CpuBlock *alone,
                        Judgement truth, Beats beats, const char *where) {
    static Findings findings;
    static Sifted sifted;
    Tally *tally = &findings.tallies[0];
    u32 cell = alone->cells[0];
    u64 steps = truth.rank_high != NO_RANK ? truth.steps : 0;
    findings.open_count = 0;
    start_tally(tally, cell, truth, beats);
    screen->tally(task, alone, 0, &sifted, &findings);
    for (u32 bucket = 0; bucket < BUCKET_COUNT; bucket++)
        CHECK(tally->histogram[bucket] ==
                  (findings.open_count == 0 && bucket != 0 && bucket == truth.bucket),
              "%s is of bucket %u, not %u", where, truth.bucket, bucket);
    if (findings.open_count > 0) {
        CHECK(tally->misrounded[cell] + tally->violations[cell] == 0 &&
                  tally->ceilings[cell] <= ceiling_of(truth.rank_high),
              "%s is both open and counted", where);
        return false;
    }
    CHECK(beats != BEATS_THE_WORST, "%s is the worst, and was not left open", where);
    CHECK(tally->ceilings[cell] == ceiling_of(truth.rank_high), "%s: the ceiling", where);
    CHECK(tally->misrounded[cell] == (truth.result != CLASS_CORRECT) &&
              tally->violations[cell] == truth.violation && tally->max_steps == steps,
          "%s: misrounded %u, violations %u, steps %lu; but it is %s, violation %d, steps %lu",
          where, tally->misrounded[cell], tally->violations[cell], tally->max_steps,
          class_name(truth.result), truth.violation, steps);
    for (int fault = 0; fault < FAULT_COUNT; fault++)
        CHECK(tally->faults[fault] == (truth.faults >> fault & 1), "%s has the faults %#x", where,
              truth.faults);
    CHECK(tally->flushed == (truth.result == CLASS_FLUSHED) &&
              tally->shows_flushing == truth.shows_flushing,
          "%s: flushing", where);
    return true;
}

static void check_ranks(const Task *task, const OpenInput *open, u64 got, Judgement truth,
                        const char *where) {
    Judgement found = settle(setup_of(task), open->input, open->value, got);
    CHECK(!found.settled || truth.result == CLASS_FLUSHED ||
              (found.rank_low <= truth.rank_high && truth.rank_high <= found.rank_high),
          "%s has rank %u, not %u to %u", where, truth.rank_high, found.rank_low, found.rank_high);
}

LOOP_TEST(whatever_is_settled_is_what_the_oracle_says, FUNCTION_COUNT) {
    const Function *function = &all_functions()[_i];
    const CpuVariant *variants[MAX_CPU_VARIANTS];
    int variant_count = screening_variants(variants);
    static CpuBlock block;
    static CpuBlock alone;
    u64 state = random_state(0, (u64)_i);
    u32 rounds = SANITIZED ? 1 : format_of(function->format).bits < 32 ? 3 : COUNT_OF(PROFILES);
    if (!function->operation->has_screen)
        return;
    u32 settled = 0;
    for (u32 round = 0; round < rounds; round++) {
        size_t profile = (round + function->id) % COUNT_OF(PROFILES);
        Job job = test_job(function,
                           random_next(&state) >> 63 ? ROUND_NEAREST : (Rounding)(1 + round % 3),
                           PROFILES[profile]);
        enclose_awkward_block(screen_for(variants[0], function), function, job.task.rounding, round,
                              &block);
        job.task.rule.saturates = round % 2 != 0;
        job.task.rule.checked_signals =
            job.task.rule.ieee_exceptions || round % 7 == 6 ? ALL_FLAGS | ALL_ERRNO : 0;
        Oracle oracle;
        oracle_init(&oracle, function, &job.task);
        for (u32 at = 0; at < CPU_BLOCK; at++) {
            OpenInput open = block_input(function->signature, &block, at);
            oracle_set_input(&oracle, &open.input);
            u64 got =
                wrong_result(function->signature.result, oracle.correct.truth.correct, &state);
            u64 draw = random_next(&state);
            u32 signals = (u32)(draw >> 56 & draw >> 48);
            Judgement truth = oracle_judge(&oracle, got, signals);
            char where[400];
            PRINT_TO(where, "%s --got %s --rounding %s, profile %zu",
                     input_text(function, &open.input).text,
                     replay_text(function->signature.result, got).text,
                     rounding_name(job.task.rounding), profile);
            check_ranks(&job.task, &open, got, truth, where);
            isolate(&block, at, function->signature, got, signals, &alone);
            for (int variant = 0; variant < variant_count; variant++) {
                const CpuScreen *screen = screen_for(variants[variant], function);
                settled += check_input(screen, &job.task, &alone, truth, BEATS_NOTHING, where);
                check_input(screen, &job.task, &alone, truth, BEATS_THE_CEILING, where);
                if (truth.rank_high != NO_RANK)
                    check_input(screen, &job.task, &alone, truth, BEATS_THE_WORST, where);
            }
        }
        oracle_clear(&oracle);
    }
    CHECK(settled > rounds * CPU_BLOCK * variant_count / 2, "%s: only %u were settled",
          function->name, settled);
}

TEST(ranks_are_the_nearest_grid_points) {
    ck_assert_uint_eq(rank_of(0), 1);
    ck_assert_uint_eq(rank_of(0x1.fffffp-20), 1);
    ck_assert_uint_eq(rank_of(0x1p-19), 2);
    ck_assert_uint_eq(rank_of(1 - 0x1p-20), rank_of(1 + 0x1p-20));
    ck_assert_uint_eq(rank_of(2 + 0x1p-17), rank_of(2) + 1);
    ck_assert_uint_eq(rank_of(INFINITE), TOP_RANK);
    for (u32 rank = 2; rank <= TOP_RANK; rank += rank < 1 << 20 ? 1 : 997) {
        double threshold = rank_threshold(rank);
        CHECK(rank_of(threshold) == rank &&
                  rank_of(bits_double(double_bits(threshold) - 1)) == rank - 1,
              "rank %u", rank);
    }
}
