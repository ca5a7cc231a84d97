// Faults to plant in the source of the checker itself, at least one in each fast path.
#pragma once

#include "providers/platforms/base/platform.h"

enum { IN_CPU = 1, IN_GPU = 2, IN_BOTH = IN_CPU | IN_GPU };

typedef struct {
    int platforms;
    const char *sound,
        *faulty; // source text; FAULT is true in the second when this fault is switched on
    const char *function, *profile;
    Rounding rounding;
    bool checks_flags;
    const char *range; // of the inputs, if not the usual one
} CheckerFault;

enum { CHECKER_FAULT_COUNT = 63 };
extern const CheckerFault CHECKER_FAULTS[CHECKER_FAULT_COUNT];

// Puts all of a platform's faults in. Fault i is switched on where `planted_fault` is i.
void plant_checker_faults(Text *source, int platform);

// With two providers, whose kernels are left to fill in.
Job checker_fault_job(const CheckerFault *fault);

// Over an interval of inputs near 1, or where exp overflows, the sweep must end in an internal
// error, and must pass if the fault is off.
void check_audit_catches(Platform *platform, Job *job, const CheckerFault *fault, bool switched_on);
