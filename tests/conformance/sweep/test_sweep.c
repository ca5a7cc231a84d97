// Real libraries on the CPU: the screen, the number of threads and the vector width change nothing.
#include <math.h>

#include "conformance/run/provider_set.h"
#include "tests/harness/blocks.h"
#include "tests/harness/harness.h"
#include "tests/harness/sweeps.h"

#define ONE_ULP "*: 1 ulp"

// With a kernel from each CPU provider that has the function.
static Job real_job(const Function *function, Rounding rounding, const char *profile) {
    static Request request = {
        .providers = {{.name = "system"}, {.name = "llvm-libm", .platform = "cpu"}},
        .provider_count = 2};
    static ProviderSet provider_set;
    Error error;
    if (provider_set.count == 0)
        CHECK_OK(provider_set_open(&provider_set, &request, NULL, &error));
    Job job = test_job(function, rounding, profile);
    job.kernel_count = 0;
    for (int i = 0; i < provider_set.count; i++)
        job.kernel_count += provider_set.slots[i].usable &&
                            provider_kernel(&provider_set.slots[i].provider, function, rounding, "",
                                            &job.kernels[job.kernel_count], &error);
    return job;
}

LOOP_TEST(screened_and_mpfr_agree, tested_function_count()) {
    const Function *function = tested_function(_i);
    if (!is_in_sample(function))
        return;
    for (int mode = 0; mode < ROUNDING_COUNT; mode++) {
        Job job = real_job(function, (Rounding)mode, ONE_ULP);
        if (job.kernel_count > 0 && function->operation->has_screen &&
            (!SANITIZED || mode == (int)(function->id % ROUNDING_COUNT)))
            check_screen_agrees_widely(
                test_platform(PLATFORM_CPU), &job,
                mode == ROUND_NEAREST && !SANITIZED && (thorough() || has_turn(function)) ? 1 << 12
                                                                                          : 1 << 9);
    }
}

static const char *const SPREAD_CASES[][2] = {{"tanhf", "0x1p-2:0x1.1p-2"},
                                              {"sinf", "0x1.ffp-13:0x1.04p-12"},
                                              {"expf", "88:92"},
                                              {"log", "0x1.ffffffffcp-1:0x1.000000002p0"}};

LOOP_TEST(threads_and_vector_widths_change_nothing, COUNT_OF(SPREAD_CASES)) {
    const Function *function = function_named(SPREAD_CASES[_i][0]);
    Platform *cpu = test_platform(PLATFORM_CPU);
    Job job = real_job(function, ROUND_NEAREST, "*: 0.5001 ulp");
    InputPlan plan = test_plan(function, SPREAD_CASES[_i][1], 0);
    SweepOutcome first = sweep_job(cpu, &job, &plan, 1);
    const CpuVariant *variants[MAX_CPU_VARIANTS];
    for (int variant = screening_variants(variants); variant-- > 0;) {
        cpu_use_variant(cpu, variants[variant]);
        for (int threads = 2; threads < 20; threads += 11) {
            SweepOutcome other = sweep_job(cpu, &job, &plan, threads);
            check_same_outcome(&job, &first, &other);
        }
    }
}

static double lgamma_or_neighbour(double x) {
    int sign = 0;
    return bits_double(double_bits(lgamma_r(x, &sign)) + double_bits(x) % 3);
}

// Beside a zero of lgamma the screen decides little and MPFR is slow, so one span takes long.
TEST(threads_that_share_a_devices_span_change_nothing) {
    const Function *function = function_named("lgamma");
    Platform device = *test_platform(PLATFORM_CPU);
    device.useful_threads = 1;
    Job job = test_job(function, ROUND_NEAREST, ONE_ULP);
    job.kernel_count = 2;
    job.kernels[1] = job.kernels[0];
    job.kernels[0].address = (void *)lgamma;
    job.kernels[1].address = (void *)lgamma_or_neighbour;
    InputPlan plan = plan_around(function, -2.4570247382208006, 600);
    SweepOutcome alone = sweep_job(&device, &job, &plan, 1);
    SweepOutcome shared = sweep_job(&device, &job, &plan, 4);
    check_same_outcome(&job, &alone, &shared);
    ck_assert_uint_ge(shared.mpfr_calls, 600);
    ck_assert_uint_gt(shared.results[1].violations, 100);
}

// Over each of these the error rises, or stays level, for millions of inputs.
static const char *const FLAT_CASES[][2] = {
    {"sinf", "0x1p-14:0x1p-12"},   {"cosf", "0x1p-100:0x1p-98"}, {"atanf", "0x1p100:0x1p102"},
    {"acosf", "0x1p-100:0x1p-98"}, {"expf", "-0x1p22:-0x1p20"},  {"tanhf", "8:32"},
    {"expm1f", "0x1p-26:0x1p-24"}};

LOOP_TEST(flat_intervals_stay_away_from_mpfr, SANITIZED ? 1 : COUNT_OF(FLAT_CASES)) {
    const Function *function = function_named(FLAT_CASES[_i][0]);
    InputPlan plan = test_plan(function, FLAT_CASES[_i][1], 0);
    for (int mode = ROUND_NEAREST; mode <= ROUND_UP; mode++) {
        Job job = real_job(function, (Rounding)mode, ONE_ULP);
        job.kernel_count = 1;
        u64 calls = sweep_job(test_platform(PLATFORM_CPU), &job, &plan, 2).mpfr_calls;
        CHECK(calls <= plan.count / 10000, "%s, mode %d: %lu calls", function->name, mode, calls);
    }
}
