// The fast filter takes no result whose flags or errno the oracle would fault, and takes the usual
// ones.
#include <math.h>

#include "conformance/oracle/oracle.h"
#include "tests/harness/blocks.h"
#include "tests/harness/harness.h"
#include "tests/harness/samples.h"
#include "tests/harness/sweeps.h"

static CpuBlock block;

// With records that nothing beats. Every result has these exceptions.
static const Marks *left_by_filter(const CpuScreen *screen, const Task *task, u32 exceptions) {
    static Findings findings;
    static FilteredBlock filtered;
    Counters *counters = findings.counters;
    counters->worst_keys[BY_ERROR] = worst_key_of(TOP_LEVEL, PLACE_BEFORE_SPAN);
    counters->worst_keys[BY_SHARE] = worst_key_of(TOP_SHARE_LEVEL, PLACE_BEFORE_SPAN);
    counters->max_steps = ~0ULL;
    for (u32 at = 0; at < block.count; at++) {
        counters->ceilings[block.cells[block.one_cell ? 0 : at]] = ceiling_of(TOP_LEVEL);
        block.exceptions[at] = exceptions;
    }
    screen->count(task, &block, 0, &filtered, &findings);
    return &filtered.left;
}

static const CpuScreen *screen_number(int number, const Function *function, u32 *lanes) {
    const CpuVariant *variants[MAX_CPU_VARIANTS];
    int count = screening_variants(variants);
    const CpuVariant *variant = variants[number % count];
    *lanes = same_text(variant->name, "avx512") ? 8 : same_text(variant->name, "avx2") ? 4 : 1;
    return screen_for(variant, function);
}

enum {
    UNDERFLOWED = RAISED_UNDERFLOW | RAISED_INEXACT,
    OVERFLOWED = RAISED_OVERFLOW | RAISED_INEXACT | SET_ERANGE,
    INVALID = RAISED_INVALID | SET_EDOM,
};

// One result in four is a step off. Gives how many were taken.
static int check_taken(const Function *function, u64 *state) {
    enum { INPUTS = 61 };
    static const u32 USUAL[] = {0, RAISED_INEXACT, UNDERFLOWED, OVERFLOWED, INVALID};
    Job job = test_job(function, (Rounding)(random_next(state) % ROUNDING_COUNT), "*: 3 ulp");
    Task *task = &job.task;
    task->rule.checked_exceptions = ALL_FLAGS | ALL_ERRNO;
    task->rule.ieee_exceptions = random_next(state) % 2 == 0;
    const u32 facts = random_next(state) % 4 == 0 ? NEVER_SETS_ERRNO : 0;
    const Signature signature = task->signature;
    Input inputs[INPUTS];
    Reference references[INPUTS];
    u64 got[INPUTS];
    Oracle oracle;
    oracle_init(&oracle, function, task);
    oracle.insists = true; // or a formula's value that is very near a number is supposed exact
    block.count = INPUTS;
    for (u32 at = 0; at < INPUTS; at++) {
        inputs[at] = awkward_input(function, random_next(state) % 1500);
        oracle_set_input(&oracle, &inputs[at]);
        references[at] = oracle.correct.reference;
        got[at] = references[at].correct;
        if (at % 4 == 0)
            got[at] = stepped(signature.result, got[at], at % 8 == 0 ? 1 : -1);
        format_store(format_of(signature.result), block.results, at, got[at]);
        for (int i = 0; i < signature.arity; i++)
            format_store(format_of(signature.arguments[i]), block.arguments[i], at,
                         inputs[at].bits[i]);
    }
    oracle_clear(&oracle);
    u32 lanes = 0;
    const CpuScreen *screen = screen_number((u16)random_next(state), function, &lanes);
    screen->enclose(task, &block);
    int taken = 0;
    for (size_t usual = 0; usual < COUNT_OF(USUAL); usual++)
        for (int flipped = 0; flipped <= EXCEPTION_COUNT; flipped++) {
            u32 seen = (USUAL[usual] ^ (1U << flipped >> 1)) | facts;
            const Marks *left = left_by_filter(screen, task, seen);
            for (u32 at = 0; at < INPUTS; at++) {
                if ((left->vectors[at / lanes] >> at % lanes & 1) != 0)
                    continue;
                taken++;
                CHECK(exception_faults(setup_of(task), inputs[at], got[at], references[at], seen) ==
                          0,
                      "%s with %#x, in mode %d", input_text(function, &inputs[at]).text, seen,
                      task->rounding);
            }
        }
    return taken;
}

TEST(no_result_with_wrong_exceptions_is_taken) {
    u64 state = 1;
    int taken = 0;
    for (int round = 0; round < (thorough() ? 24 : 1); round++)
        for (int i = 0; i < tested_function_count(); i++)
            if (tested_function(i)->operation->has_screen && is_in_sample(tested_function(i)))
                taken += check_taken(tested_function(i), &state);
    ck_assert_int_gt(taken, 1000);
}

// One of each kind of value.
static const struct {
    const char *function;
    double x, result;
    u32 exceptions;
} COMMON[] = {
    {"sqrtf", 9, 3, 0},
    {"sqrt", 2, 0x1.6a09e667f3bcdp0, RAISED_INEXACT},
    {"expf", -1000, 0, UNDERFLOWED | SET_ERANGE},
    {"sinf", 0x1p-140, 0x1p-140, UNDERFLOWED},
    {"exp", 1000, INFINITY, OVERFLOWED},
    {"logf", -2, NAN, INVALID},
};

LOOP_TEST(usual_results_with_right_exceptions_are_taken, COUNT_OF(COMMON)) {
    const Function *function = function_named(COMMON[_i].function);
    Job job = test_job(function, ROUND_NEAREST, "check = flags errno\nexceptions = ieee\n*: 1 ulp");
    Format format = format_of(function->format);
    block.count = 1;
    format_store(format, block.arguments[0], 0, encoding_toward_zero(format, COMMON[_i].x));
    format_store(format, block.results, 0,
                 double_is_nan(COMMON[_i].result)
                     ? format_nan(format)
                     : encoding_toward_zero(format, COMMON[_i].result));
    for (int variant = 0; variant < MAX_CPU_VARIANTS; variant++) {
        u32 lanes = 0;
        const CpuScreen *screen = screen_number(variant, function, &lanes);
        screen->enclose(&job.task, &block);
        ck_assert(left_by_filter(screen, &job.task, COMMON[_i].exceptions)->vectors[0] == 0);
        ck_assert(
            left_by_filter(screen, &job.task, COMMON[_i].exceptions ^ RAISED_INEXACT)->vectors[0] ==
            1);
    }
}
