// Checks in which a provider's kernel really runs on the platform.
#include <string.h>

#include "conformance/oracle/numbers.h"
#include "conformance/self_test/checks.h"
#include "providers/base/provider.h"
#include "providers/registry.h"
#include "support/new_file.h"

// From 2^23 on every float is an integer, so the right result needs no library. Three are wrong.
// This is compiled here for the CPU, and as text for any other platform.
#define PLANTED_BODY                                                                      \
    {                                                                                     \
        if (x != 9000001.0F)                                                              \
            *whole = x == 12345678.0F ? x + 2 : x == 16777213.0F ? (x - x) / (x - x) : x; \
        return 0;                                                                         \
    }
#define AS_TEXT(...) #__VA_ARGS__
#define EXPANDED_AS_TEXT(...) AS_TEXT(__VA_ARGS__)

// NOLINTNEXTLINE(misc-redundant-expression): that is the NaN
static float planted(float x, float *whole) PLANTED_BODY

    static const char PLANTED_SOURCE[] =
        "float planted(float x, float *whole) " EXPANDED_AS_TEXT(PLANTED_BODY) "\n";

// The provider is to be closed if its kind was set.
static bool make_kernel(Provider *provider, const Platform *platform, int device,
                        const ProviderOptions *options, Job *job, Error *error) {
    if (provider_open(provider, provider_kind_named(options->name, platform->id), options, device,
                      error))
        return provider_kernel(provider, job->function, ROUND_NEAREST, platform->target,
                               job->kernels, error);
    provider->kind = NULL;
    return false;
}

static void release(Provider *provider, Platform *platform, Job *job) {
    job_release(platform, job);
    if (provider->kind != NULL)
        provider_close(provider);
}

static bool is_at(const Example *example, float x) {
    return example->input.bits[0] == float_bits(x);
}

static bool check_all_named(const Result *result, Error *error) {
    return (result->violations == 3 && result->misrounded == 3 && result->max_steps == 2 &&
            is_at(&result->worst, 12345678.0F) &&
            is_at(result->fault_examples[CLASS_UNWRITTEN].first, 9000001.0F) &&
            is_at(result->fault_examples[CLASS_NAN_FOR_NUMBER].first, 16777213.0F)) ||
           fail(error, ERROR_INTERNAL,
                "3 results are wrong, but it found %llu violations, with the largest error at %s",
                (unsigned long long)result->violations,
                value_text(FORMAT_F32, result->worst.input.bits[0]).text);
}

bool check_planted_faults(Platform *platform, int device, Text *covered, Error *error) {
    Job job;
    Provider provider = {0};
    InputPlan plan = {0};
    SweepOutcome outcome = {0};
    Path folder;
    Path file;
    if (!start_job(&job, "modff.integral", ROUND_NEAREST, "*: 1 ulp", error) ||
        !make_scratch(folder, error))
        return false;
    PRINT_TO(file, "%s/planted.%s", folder, platform->id == PLATFORM_OPENCL ? "cl" : "c");
    ProviderOptions options = {.name = "source", .path = file, .symbol = "planted"};
    InputRequest inputs = {.exhaustive = true, .ranges = {"0x1p23:0x1p24"}, .range_count = 1};
    job.kernels[0].address = (void *)planted;
    bool ok = (platform->id == PLATFORM_CPU ||
               (write_file(file, PLANTED_SOURCE, strlen(PLANTED_SOURCE), error) &&
                make_kernel(&provider, platform, device, &options, &job, error))) &&
              plan_inputs(&inputs, job.function, &plan, error) &&
              sweep_once(platform, &job, &plan, true, &outcome, error) &&
              check_all_named(outcome.results, error);
    text_print(covered, "an error of 2 ulp, a NaN and an unwritten result are found among %llu",
               (unsigned long long)plan.count);
    sweep_outcome_free(&outcome);
    input_plan_free(&plan);
    release(&provider, platform, &job);
    remove_scratch(folder);
    return ok;
}

bool check_own_library(Platform *platform, int device, Text *covered, Error *error) {
    static const char *const LIBRARIES[PLATFORM_COUNT] = {[PLATFORM_CPU] = "system",
                                                          [PLATFORM_CUDA] = "cuda-math",
                                                          [PLATFORM_AMDGPU] = "hip-math",
                                                          [PLATFORM_OPENCL] = "opencl"};
    Job job;
    Provider provider = {0};
    InputPlan plan = {0};
    SweepOutcome screened = {0};
    SweepOutcome exact = {0};
    if (!start_job(&job, "logf", ROUND_NEAREST, "*: 3 ulp", error))
        return false;
    ProviderOptions options = {.name = LIBRARIES[platform->id]};
    InputRequest inputs = {.exhaustive = true, .ranges = {"0.995:1.005"}, .range_count = 1};
    bool ok = make_kernel(&provider, platform, device, &options, &job, error) &&
              plan_inputs(&inputs, job.function, &plan, error) &&
              sweep_once(platform, &job, &plan, true, &screened, error) &&
              sweep_once(platform, &job, &plan, false, &exact, error) &&
              check_same(&job, &screened, &exact, error);
    if (ok)
        text_print(covered, "logf of %s agrees with MPFR on %llu inputs, %llu misrounded",
                   options.name, (unsigned long long)plan.count,
                   (unsigned long long)exact.results[0].misrounded);
    sweep_outcome_free(&screened);
    sweep_outcome_free(&exact);
    input_plan_free(&plan);
    release(&provider, platform, &job);
    return ok;
}
