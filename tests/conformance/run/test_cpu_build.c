// A C file's two builds, with plain functions on the CPU standing in for both.
#include <math.h>
#include <stdlib.h>

#include "conformance/run/cpu_build.h"
#include "tests/harness/harness.h"
#include "tests/harness/sweeps.h"

static float right(float x) { return sqrtf(x); }
static float with_other_nan(float x) { return x < 0 ? bits_float(0x7fffffff) : sqrtf(x); }
static float near_in_a_binade(float x) {
    return x >= 64 && x < 128 ? nextafterf(sqrtf(x), 0) : sqrtf(x);
}
static float wrong_in_a_binade(float x) { return x >= 64 && x < 128 ? 0 : sqrtf(x); }
static float wrong_otherwise(float x) { return x >= 64 && x < 128 ? 1 : sqrtf(x); }
static float wrong_at_an_edge(float x) { return x == 0x1p-149F ? 0 : sqrtf(x); }
static float wrong_at_one_input(float x) { return x == 0x1.234568p0F ? 0 : sqrtf(x); }

static const struct {
    float (*on_gpu)(float), (*on_cpu)(float);
    Agreement agreement;
    bool differs;
    const char *refusal;
} CASES[] = {
    {with_other_nan, right, AGREE_IN_RESULTS, false, NULL},
    {right, near_in_a_binade, AGREE_IN_RESULTS, true, "what C leaves undefined"},
    {right, near_in_a_binade, AGREE_IN_VERDICT, true, NULL},
    {right, wrong_in_a_binade, AGREE_IN_VERDICT, true, "0x0p+0 on the CPU, which breaks the bound"},
    {right, wrong_in_a_binade, AGREE_IN_NOTHING, true, NULL},
    {wrong_otherwise, wrong_in_a_binade, AGREE_IN_RESULTS, true, NULL}, // both fail
    {right, wrong_at_an_edge, AGREE_IN_RESULTS, true, "sqrtf(0x1p-149) is"},
    {wrong_at_one_input, right, AGREE_IN_RESULTS, true,
     "sqrtf(0x1.234568p+0) is 0x0p+0 on the GPU"},
};

static GpuBuild build;

static const GpuBuild *build_of(const Provider *provider, const Function *function) {
    (void)provider, (void)function;
    return &build;
}

LOOP_TEST(a_verdict_stands_only_if_it_may_hold_for_the_cpu, COUNT_OF(CASES)) {
    static ProviderSet set;
    static CrashState crash_state;
    static const ProviderKind KIND = {.gpu_build = build_of};
    const Function *function = function_named("sqrtf");
    Provider provider = {.kind = &KIND};
    build = (GpuBuild){.has_cpu_kernel = true,
                       .cpu_kernel.address = (void *)CASES[_i].on_cpu,
                       .agreement = CASES[_i].agreement};
    PreparedJob prepared = {.job = test_job(function, ROUND_NEAREST, "*: 2 ulp"),
                            .platform = test_platform(PLATFORM_CPU),
                            .providers = {&provider},
                            .members = {3}};
    prepared.job.kernel_count = 1;
    prepared.job.kernels[0].address = (void *)CASES[_i].on_gpu;
    InputPlan few = plan_around(function, 0x1.234568p0, 64), all = test_plan(function, NULL, 0);
    SweepOutcome outcome = sweep_job(prepared.platform, &prepared.job, &few, 1);
    Results results = {0};
    LIST_ADD(&results.arena, results.rows, {.function = "sqrtf"});
    Error error;
    bool stands =
        compare_with_cpu_builds(&(Schedule){.provider_set = &set}, &prepared,
                                (Tested){&all, &outcome, NULL}, &crash_state, &results, &error);
    CHECK(stands == (CASES[_i].refusal == NULL), "%s", stands ? "it stands" : error.message);
    const RowGpuBuild *found = results.rows.items->gpu_build;
    if (stands) {
        ck_assert(found->compared > 1 << 18 && (found->differ > 0) == CASES[_i].differs);
        ck_assert(found->differ < found->compared / 50); // one binade, which has many edges
    } else {
        CHECK_CONTAINS(error.message, CASES[_i].refusal);
        ck_assert_int_eq(crash_state.suspect, 3);
    }
    results_free(&results);
    input_plan_free(&few);
    input_plan_free(&all);
}
