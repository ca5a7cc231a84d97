// The jobs of a request, in their fixed order, and the job of each.
#pragma once

#include "conformance/results/results.h"
#include "conformance/run/provider_set.h"

// Providers that can share a screen: on one platform, with at most MAX_COMPARED kernels.
typedef struct {
    int count, most_kernels;
    ProviderSlot *members[MAX_COMPARED];
} Group;

typedef struct {
    const Request *request;
    ProviderSet *provider_set;
    Group groups[MAX_PROVIDER_SLOTS + 1];
    Rounding roundings[NAMED_ROUNDING_COUNT];
    int group_count, rounding_count, job_count;
} Schedule;

void schedule_init(Schedule *schedule, const Request *request, ProviderSet *provider_set);
const Group *group_of_job(const Schedule *schedule, int job);

// The job's compared kernels come first, one for each row. A modelled function has two more among
// those aside, for PUSH_LOW and PUSH_HIGH.
typedef struct {
    const Case *wanted;
    Job job;
    Platform *platform;
    const Provider *providers[MAX_COMPARED];
    int members[MAX_COMPARED]; // each kernel's place in its group
    int pushed[MAX_COMPARED];  // the first of a kernel's two others, or 0
} PreparedJob;

// Providers that have no kernel get a row in `refusals`. `crash_state` and `refusals` may be NULL.
void prepare_job(const Schedule *schedule, Cursor cursor, CrashState *crash_state,
                 PreparedJob *prepared, Results *refusals);

// The job as it will be if its one provider has the function, but with empty kernels. Of several
// providers some may well lack it, so then it has no kernels.
void foresee_job(const Schedule *schedule, int number, PreparedJob *prepared);
