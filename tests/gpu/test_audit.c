// Faults planted in the source of the GPU's fast paths must each end the run in an internal error.
#include <string.h>

#include "providers/platforms/gpu/gpu.h"
#include "providers/platforms/gpu/kernel_source.h"
#include "providers/platforms/gpu/rtc.h"
#include "providers/registry.h"
#include "support/threads.h"
#include "tests/checks/checker_faults.h"
#include "tests/harness/harness.h"
#include "tests/harness/program.h"
#include "tests/harness/sweeps.h"

static Text faulty_checkers[CHECKER_FAULT_COUNT];
static const Job *loading;
static const Text *replacement; // or NULL

static void compile_some(void *next, int thread) {
    (void)thread;
    for (int i; (i = atomic_fetch_add((atomic_int *)next, 1)) < CHECKER_FAULT_COUNT;) {
        if ((CHECKER_FAULTS[i].platforms & IN_GPU) == 0)
            continue;
        Job job = checker_fault_job(&CHECKER_FAULTS[i]);
        Text source = {0};
        Error error;
        text_print(&source, "#define planted_fault %d\n", i);
        write_checker(&source, &job, PART_SCREEN, LAST_PART);
        plant_checker_faults(&source, IN_GPU);
        CHECK_OK(rtc_compile(PLATFORM_CUDA, test_platform(PLATFORM_CUDA)->target, &source,
                             checker_flags(PLATFORM_CUDA), &faulty_checkers[i], &error));
        text_free(&source);
    }
}

// The module that is no provider's is the checker.
static int load_module(void **module, const void *code) {
    const Text *providers = &loading->kernels[0].code;         // the two have the same
    bool is_checker = memcmp(code, providers->bytes, 64) != 0; // the header has the sizes
    return CUDA_RUNTIME.load_module(module,
                                    is_checker && replacement != NULL ? replacement->bytes : code);
}

LOOP_TEST(a_fault_in_any_fast_path_is_an_internal_error, CHECKER_FAULT_COUNT) {
    static atomic_int next;
    static GpuRuntime runtime;
    static Platform gpu = {.id = PLATFORM_CUDA};
    static Provider provider;
    const CheckerFault *fault = &CHECKER_FAULTS[_i];
    Error error;
    test_platform(PLATFORM_CUDA);
    if (next == 0) {
        run_on_threads(available_cores(), compile_some, &next);
        runtime = CUDA_RUNTIME;
        runtime.load_module = load_module;
        CHECK_OK(gpu_open(&gpu, &runtime, 0, &error) &&
                 provider_open(&provider, provider_kind_named("cuda-math", PLATFORM_CUDA),
                               &(ProviderOptions){0}, 0, &error));
    }
    Job job = checker_fault_job(fault);
    for (int i = 0; i < job.kernel_count;
         i++) // logf has no directed mode, so it is misrounded there
        CHECK_OK(provider_kernel(&provider, job.function, ROUND_NEAREST, gpu.target,
                                 &job.kernels[i], &error));
    job.kernels[1].takes_steps = false; // so that the generator's kernel runs too
    loading = &job;
    for (int on = 0; on < 2 && (fault->platforms & IN_GPU) != 0; on++) {
        replacement = on ? &faulty_checkers[_i] : NULL;
        check_audit_catches(&gpu, &job, fault, on);
    }
    job_release(&gpu, &job);
}

TEST(the_self_test_passes) {
    test_platform(PLATFORM_CUDA);
    const Outcome *outcome = ULPSCOPE("doctor", "--self-test", "--platform", "cuda");
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->out, "passed on cuda");
}
