#include "conformance/sweep/sweep_setup.h"

#include <stdlib.h>

bool sweep_outcome_new(SweepOutcome *outcome, const Job *job, Error *error) {
    *outcome = (SweepOutcome){.results = calloc((size_t)job->kernel_count, sizeof(Result)),
                              .pairs = calloc(pair_count(job) + 1, sizeof(Pair))};
    return (outcome->results != NULL && outcome->pairs != NULL) || fail_for_memory(error);
}

void sweep_outcome_merge(SweepOutcome *outcome, const SweepOutcome *more, const Job *job) {
    for (int i = 0; i < job->kernel_count; i++)
        result_merge(&outcome->results[i], &more->results[i]);
    for (u32 i = 0; i < pair_count(job); i++)
        pair_merge(&outcome->pairs[i], &more->pairs[i]);
    outcome->mpfr_calls += more->mpfr_calls;
    outcome->seconds += more->seconds;
}

void sweep_outcome_free(SweepOutcome *outcome) {
    free(outcome->results);
    free(outcome->pairs);
    *outcome = (SweepOutcome){0};
}

u32 audit_shift_for(u64 count) {
    int shift = 63 - __builtin_clzll(count | 1) - 8;
    return (u32)(shift < 0 ? 0 : shift < 21 ? shift : 21);
}
