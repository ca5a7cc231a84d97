#include <math.h>
#include <string.h>

#include "tests/harness/harness.h"
#include "tests/harness/sweeps.h"

// It is wrong now and then, so that there is something to count.
static float rough_hypotf(float x, float y) {
    return (float)(hypot((double)x, (double)y) * (1 + 0x1p-25));
}

typedef struct {
    atomic_uint largest, calls;
    u32 fails_at; // this call, if not 0
} Calls;

static bool fill_hypotf(void *context, const BatchCall *call, Error *error) {
    Calls *calls = context;
    for (u32 seen = calls->largest; seen < call->count;)
        atomic_compare_exchange_weak(&calls->largest, &seen, call->count);
    for (u32 at = 0; at < call->count; at++)
        ((float *)call->results)[at] = rough_hypotf(((const float *)call->arguments[0])[at],
                                                    ((const float *)call->arguments[1])[at]);
    if (++calls->calls != calls->fails_at)
        return true;
    error_set(error, ERROR_FAILED, "worn out");
    return false;
}

static Job job_with_batches(Calls *calls, u32 size, bool screened) {
    Job job = test_job(function_named("hypotf"), ROUND_NEAREST, "*: 0.5 ulp");
    job.screened = screened && test_platform(PLATFORM_CPU)->can_screen;
    job.kernel_count = 2;
    job.kernels[0].address = (void *)rough_hypotf;
    job.kernels[1] = (Kernel){.kind = KERNEL_BATCH, .batch = {fill_hypotf, calls, .size = size}};
    return job;
}

static const u32 SIZES[] = {1, 100, 512, 513, 2000};

LOOP_TEST(a_batch_of_any_size_gives_what_a_function_does, 2 * COUNT_OF(SIZES)) {
    Calls calls = {0};
    Job job = job_with_batches(&calls, SIZES[_i / 2], _i % 2 == 0);
    InputPlan plan = test_plan(job.function, NULL, 9001);
    SweepOutcome outcome = sweep_job(test_platform(PLATFORM_CPU), &job, &plan, 2);
    check_same_result(job.function, &outcome.results[0], &outcome.results[1]);
    ck_assert_uint_gt(outcome.results[1].violations, 0);
    ck_assert_uint_eq(calls.largest, SIZES[_i / 2]);
    input_plan_free(&plan);
}

LOOP_TEST(a_batch_that_fails_ends_the_run, 2 * COUNT_OF(SIZES)) {
    Calls calls = {.fails_at = 3};
    Job job = job_with_batches(&calls, SIZES[_i / 2], _i % 2 == 0);
    InputPlan plan = test_plan(job.function, NULL, 9001);
    SweepOutcome outcome;
    Error error;
    ck_assert(!try_sweep(test_platform(PLATFORM_CPU), &job, &plan, 1, &outcome, &error));
    ck_assert_str_eq(error.message, "worn out");
    ck_assert_uint_eq(calls.calls, 3);
    input_plan_free(&plan);
}
