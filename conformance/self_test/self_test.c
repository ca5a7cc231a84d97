#include "conformance/self_test/self_test.h"

#include "conformance/self_test/checks.h"
#include "support/threads.h"

typedef struct {
    Platform *platform;
    SelfTestListener *listener;
    void *context;
    atomic_int next; // agreement to compile
    Text covered;
    Error error;
} SelfTest;

static void compile_some(void *context, int thread) {
    (void)thread;
    SelfTest *test = context;
    for (int number; (number = test->next++) < AGREEMENT_COUNT;)
        compile_agreement(test->platform, number);
}

static void report(SelfTest *test, const char *name, bool passed) {
    test->listener(test->context, name, passed,
                   passed ? text_string(&test->covered) : test->error.message);
    text_free(&test->covered);
}

// An OpenCL device only evaluates: the screen and the array checks are then the CPU's.
void self_test(Platform *platform, Platform *cpu, int device, SelfTestListener *listener,
               void *context) {
    SelfTest test = {.platform = platform, .listener = listener, .context = context};
    Text *covered = &test.covered;
    Error *error = &test.error;
    report(&test, "planted faults", check_planted_faults(platform, device, covered, error));
    report(&test, "own library", check_own_library(platform, device, covered, error));
    if (platform->id == PLATFORM_OPENCL)
        return;
    if (platform->can_screen) {
        run_on_threads((int)count_min((Count)available_cores(), AGREEMENT_COUNT), compile_some,
                       &test);
        for (int number = 0; number < AGREEMENT_COUNT; number++)
            report(&test, agreement_name(number),
                   check_agreement(platform, cpu, number, covered, error));
        report(&test, "audit", check_audit(platform, cpu, covered, error));
    }
    report(&test, "arrays", check_arrays(platform, device, covered, error));
}
