// What a CPU does for a whole block, against the definitions for one input.
#include <math.h>
#include <string.h>

#include "conformance/inputs/focus.h"
#include "tests/harness/blocks.h"
#include "tests/harness/harness.h"
#include "tests/harness/samples.h"
#include "tests/harness/sweeps.h"

static void check_drawn(const Function *function, const Generator *generator, u64 index,
                        u32 count) {
    const CpuVariant *variants[MAX_CPU_VARIANTS];
    static CpuBlock block;
    for (int variant = screening_variants(variants) - 1; variant >= 0; variant--) {
        memset(&block, 0, sizeof block);
        block.count = count;
        screen_for(variants[variant], function)
            ->draw(generator, function->signature, index, &block);
        for (u32 at = 0; at < count; at++) {
            Input wanted = generate_input(generator, function->signature, index + at);
            Input found = block_input(function->signature, &block, at).input;
            CHECK(memcmp(&found, &wanted, sizeof found) == 0, "%s, input %lu: %s, not %s",
                  variants[variant]->name, index + at, input_text(function, &found).text,
                  input_text(function, &wanted).text);
        }
    }
}

// Every kind of format, as an argument.
static const char *const DRAWN[] = {"log",        "powf",        "ldexp",    "scalblnf",
                                    "fromfpf",    "fmaf16",      "fma_bf16", "hypot_tf32",
                                    "fma_e4m3",   "fma_e5m2",    "fma_e2m1", "fma_e4m3fnuz",
                                    "u64_to_f32", "e8m0_to_f32", "norm4d"};

LOOP_TEST(a_block_of_random_inputs_is_what_each_index_gives, COUNT_OF(DRAWN)) {
    const Function *function = function_named(DRAWN[_i]);
    for (Distribution kind = DISTRIBUTION_BITS; kind < DISTRIBUTION_COUNT; kind++) {
        InputPlan plan;
        Error error;
        InputRequest request = {.random_count = 1 << 20, .distribution = kind, .seed = (u64)_i};
        CHECK_OK(plan_inputs(&request, function, &plan, &error));
        for (u64 index = 0; index < (u64)BOX_COUNT * BOX_RUN; index += CPU_BLOCK + 1)
            check_drawn(function, &plan.parts[0].generator, index, CPU_BLOCK - index % 3);
        input_plan_free(&plan);
    }
}

// Around zero a draw by value is subnormal, and may round to either zero.
LOOP_TEST(draws_by_value_reach_subnormals_alike, 5) {
    const char *const names[] = {"log", "logf", "logf16", "log_bf16", "log_tf32"};
    const Function *function = function_named(names[_i]);
    Format format = format_of(function->format);
    static Box boxes[BOX_COUNT];
    for (u64 reach = 2; reach < 4 * format_least_normal(format); reach *= 3) {
        IndexedRange ranges[MAX_ARITY] = {
            range_between(format, format_encode(format, true, reach), reach)};
        boxes_by_value(function, ranges, boxes);
        check_drawn(function, &(Generator){GENERATE_BOXED, .boxes = boxes}, reach, CPU_BLOCK);
    }
}

// Each is a large part of some function's inputs. `wrong` is the neighbour of the correct result
// that is most like it.
static const struct {
    const char *function;
    Rounding rounding;
    double x, y, correct, wrong;
} COMMON[] = {
    {"addf", ROUND_NEAREST, 1, 0x1p-24, 1, 1 + 0x1p-23},
    {"addf", ROUND_NEAREST, -1, -0x3p-24, -1 - 0x1p-22, -1 - 0x1p-23},
    {"add", ROUND_NEAREST, 1, 0x3p-53, 1 + 0x1p-51, 1 + 0x1p-52},
    {"add", ROUND_NEAREST, 1, -0x1p-54, 1, 1 - 0x1p-53},
    {"fadd", ROUND_NEAREST, 0x1p100, 0x1p76, 0x1p100, 0x1p100 + 0x1p77},
    {"mulf16", ROUND_NEAREST, 0x1p-24, 0.5, 0, 0x1p-24},
    {"expf", ROUND_UP, -1000, 0, 0x1p-149, 0},
    {"exp", ROUND_UP, -800, 0, 0x1p-1074, 0x1p-1073},
    {"mulf", ROUND_DOWN, -0x1p-100, 0x1p-100, -0x1p-149, -0.0},
    {"mulf", ROUND_ZERO, 0x1p100, 0x1p100, 0x1.fffffep127, INFINITY},
    {"f16sqrt", ROUND_UP, 0x2p-300, 0, 0x1p-24, 0},
    {"f16sqrt", ROUND_UP, 0x3p-300, 0, 0x1p-24, 0},
    {"fabsf", ROUND_NEAREST, 0x1.fffffep127, 0, 0x1.fffffep127, INFINITY},
    {"mul", ROUND_ZERO, 0x1.1p1023, 0x1.0000000000001p0, 0x1.1000000000001p1023,
     0x1.1000000000002p1023},
};

static bool is_taken_as_correct(const CpuScreen *screen, const Task *task, CpuBlock *block,
                                double got) {
    static Findings findings;
    static FilteredBlock filtered;
    Format format = format_of(task->signature.result);
    Counters *counters = findings.counters;
    counters->worst_keys[BY_ERROR] = counters->worst_keys[BY_SHARE] =
        worst_key_of(TOP_LEVEL, PLACE_BEFORE_SPAN);
    counters->ceilings[block->cells[0]] = ceiling_of(TOP_LEVEL);
    format_store(format, block->results, 0, encoding_toward_zero(format, got));
    screen->count(task, block, 0, &filtered, &findings);
    return (filtered.left.vectors[0] | filtered.misrounded.vectors[0]) == 0;
}

LOOP_TEST(the_fast_filter_takes_ties_tiny_values_and_the_top_binade, COUNT_OF(COMMON)) {
    const Function *function = function_named(COMMON[_i].function);
    Job job = test_job(function, COMMON[_i].rounding, "*: correctly rounded");
    Format format = format_of(function->format);
    const CpuVariant *variants[MAX_CPU_VARIANTS];
    static CpuBlock block = {.count = 1};
    format_store(format, block.arguments[0], 0, encoding_toward_zero(format, COMMON[_i].x));
    format_store(format, block.arguments[1], 0, encoding_toward_zero(format, COMMON[_i].y));
    for (int variant = screening_variants(variants) - 1; variant >= 0; variant--) {
        const CpuScreen *screen = screen_for(variants[variant], function);
        screen->enclose(&job.task, &block);
        ck_assert(is_taken_as_correct(screen, &job.task, &block, COMMON[_i].correct));
        ck_assert(!is_taken_as_correct(screen, &job.task, &block, COMMON[_i].wrong));
    }
}
