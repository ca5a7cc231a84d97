// Edges, and the distributions of random inputs.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "conformance/inputs/edges.h"
#include "conformance/inputs/inputs.h"
#include "conformance/inputs/thresholds.h"
#include "tests/harness/blocks.h"
#include "tests/harness/harness.h"
#include "tests/harness/samples.h"

static InputPlan plan_for(const Function *function, InputRequest request) {
    InputPlan plan;
    Error error;
    CHECK_OK(plan_inputs(&request, function, &plan, &error));
    return plan;
}

static Input input_at(const Function *function, const InputPlan *plan, u64 index) {
    return generate_input(&plan->parts[0].generator, function->signature, index);
}

static const struct {
    const char *function;
    double arguments[MAX_ARITY];
} EDGES[] = {
    {"exp", {0x1.62e42fefa39efp+9}},
    {"exp", {0x1.62e42fefa39fp+9}},
    {"exp", {-0x1.74910d52d3051p+9}}, // the ends of its range
    {"expf", {0x1.62e42ep+6}},
    {"coshf", {-0x1.65a9f8p+6}},
    {"tgammaf", {0x1.18521ep+5}},
    {"cos", {0x1.6ac5b262ca1ffp+849}},
    {"sinf", {0x1.f37c8ap+95}}, // the nearest of all to a multiple of pi/2
    {"j0", {0x1.33d152e971b4p+1}},
    {"lgamma", {-0x1.3a7fc9600f86cp+1}}, // zeros
    {"acosh", {-0x1.4p+20}},
    {"cbrtf", {4913}},
    {"exp10", {23}},
    {"log10", {1e22}},
    {"logf16", {0x1p-24}},
    {"sqrt", {-0.0}},
    {"pow", {-1, INFINITY}},
    {"pow", {-0.0, -3}},
    {"hypotf", {5, 12}},
    {"ldexp", {1.5, -1074}},
    {"fma", {INFINITY, 0, 1}},
    {"addf", {1, 0x1p-24}},
};

LOOP_TEST(edges_hold_the_known_hard_inputs, COUNT_OF(EDGES)) {
    const Function *function = function_named(EDGES[_i].function);
    Input wanted = {{0}};
    for (int i = 0; i < function->signature.arity; i++)
        wanted.bits[i] = encoding_near(function->signature.arguments[i], EDGES[_i].arguments[i]);
    InputPlan plan = plan_for(function, (InputRequest){.edges = true});
    int found = 0;
    for (u64 index = 0; index < plan.count; index++) {
        Input input = input_at(function, &plan, index);
        found += input.bits[0] == wanted.bits[0] && input.bits[1] == wanted.bits[1] &&
                 input.bits[2] == wanted.bits[2];
    }
    CHECK(found == 1, "%s is there %d times", input_text(function, &wanted).text, found);
    input_plan_free(&plan);
}

// Against a search of each whole binade.
LOOP_TEST(continued_fractions_find_the_nearest_to_half_pi, 3) {
    FormatId id = (FormatId[]){FORMAT_F16, FORMAT_BF16, FORMAT_E5M2}[_i];
    Format format = format_of(id);
    Arena arena = {0};
    ValueList values = {.arena = &arena, .format = id};
    add_near_multiples_of_half_pi(&values);
    for (int exponent = 1; exponent <= format.max_exponent; exponent++) {
        u64 first = encoding_near(id, ldexp(1, exponent));
        u64 best = first;
        for (u64 bits = first; bits < first + format_least_normal(format); bits++)
            best = fabs(sin(2 * format_value(format, bits))) <
                           fabs(sin(2 * format_value(format, best)))
                       ? bits
                       : best;
        bool found = false;
        for (size_t i = 0; i < values.count; i++)
            found |= values.items[i] == best;
        CHECK(found, "%a is missing", format_value(format, best));
    }
    arena_free(&arena);
}

static const char *const FOCUSED[] = {
    "exp", "expf", "log",   "sin",   "tanh", "erfc", "acos", "tgamma", "sinpi",  "floor",
    "pow", "powf", "atan2", "hypot", "fmod", "add",  "fma",  "pown",   "ldexpf", "gelu"};

LOOP_TEST(most_focused_results_are_not_trivial, COUNT_OF(FOCUSED)) {
    enum { SAMPLES = 1024 };
    const Function *function = function_named(FOCUSED[_i]);
    InputPlan plan = plan_for(function, (InputRequest){.random_count = 1 << 20});
    ThresholdFinder finder;
    finder_init(&finder, function);
    int plain = 0;
    for (u64 sample = 0; sample < SAMPLES; sample++) {
        Input input = input_at(function, &plan, sample * 8);
        plain += finder_is_plain(&finder, &input);
    }
    CHECK(plain > SAMPLES * 2 / 3, "%s: %d of %d", function->name, plain, SAMPLES);
    finder_clear(&finder);
    input_plan_free(&plan);
}

static const char *const PLANNED[] = {"expf",  "tgammaf16", "log1p_e4m3",       "ilogbf",
                                      "fmodf", "pow_bf16",  "remquof.quotient", "exp"};

LOOP_TEST(a_screen_changes_no_plan, thorough() ? tested_function_count() : (int)COUNT_OF(PLANNED)) {
    const Function *function = thorough() ? tested_function(_i) : function_named(PLANNED[_i]);
    InputRequest request = {.edges = true, .random_count = (u64)BOX_COUNT * BOX_RUN};
    InputPlan fast = plan_for(function, request);
    request.mpfr_only = true;
    InputPlan slow = plan_for(function, request);
    ck_assert(fast.count == slow.count);
    bool same = true;
    for (u64 i = 0; i < fast.count; i++) {
        Input inputs[] = {plan_input(&fast, function->signature, i),
                          plan_input(&slow, function->signature, i)};
        same &= memcmp(&inputs[0], &inputs[1], sizeof *inputs) == 0;
    }
    CHECK(same, "%s", function->name);
    input_plan_free(&fast);
    input_plan_free(&slow);
}

LOOP_TEST(every_generator_keeps_to_the_range, DISTRIBUTION_COUNT) {
    const Function *function = function_named("powf");
    InputRequest request = {.ranges = {"-0x1p-140:3.5", "2:inf"},
                            .range_count = 2,
                            .distribution = (Distribution)_i,
                            .edges = _i == 0,
                            .random_count = _i == 0 ? 0 : 20000};
    InputPlan plan = plan_for(function, request);
    ck_assert_uint_gt(plan.count, 1000);
    for (u64 index = 0; index < plan.count; index++) {
        Input input = input_at(function, &plan, index);
        double x = bits_float((u32)input.bits[0]);
        CHECK(x >= -0x1p-140 && x <= 3.5 && bits_float((u32)input.bits[1]) >= 2, "%s",
              input_text(function, &input).text);
    }
    input_plan_free(&plan);
}

TEST(values_are_uniform_over_the_reals) {
    enum { SAMPLES = 40000 };
    const Function *function = function_named("sin");
    InputPlan plan = plan_for(function, (InputRequest){.ranges = {"-1:3"},
                                                       .range_count = 1,
                                                       .distribution = DISTRIBUTION_VALUE,
                                                       .random_count = SAMPLES});
    int counts[4] = {0};
    int odd = 0;
    for (u64 index = 0; index < SAMPLES; index++) {
        Input input = input_at(function, &plan, index);
        counts[(int)(bits_double(input.bits[0]) + 1) % 4]++;
        odd += fabs(bits_double(input.bits[0])) < 0x1p-4 && input.bits[0] % 2 != 0;
    }
    for (int i = 0; i < 4; i++)
        ck_assert_int_lt(abs(counts[i] - SAMPLES / 4), 400);
    ck_assert_int_gt(odd, 400); // of about 1250: small values have all their bits
    input_plan_free(&plan);
}

// The recipe of LLVM's suite, written out plainly.
TEST(a_raw_seed_gives_llvms_stream) {
    const Function *function = function_named("powf");
    InputPlan plan = plan_for(
        function,
        (InputRequest){.random_count = 1000, .seed = 51, .raw_seed = true, .whole_second = true});
    const u64 count = 2 * 0x7f800001ULL;
    for (u64 index = 0; index < 1000; index++) {
        u64 state = splitmix64(51 ^ index);
        Input input = input_at(function, &plan, index);
        for (int i = 0; i < 2; i++) {
            u64 position = random_next(&state) % count;
            float value = bits_float(position < count / 2 ? 0xff800000 - (u32)position
                                                          : (u32)(position - count / 2));
            ck_assert_uint_eq(double_bits(bits_float((u32)input.bits[i])),
                              double_bits(i == 1 ? roundf(value) : value));
        }
    }
    input_plan_free(&plan);
}
