// Where code under test runs. A platform makes inputs, applies providers' kernels, and screens.
#pragma once

#include <jansson.h>

#include "device_code/check/counters.h"
#include "device_code/functions/function.h"
#include "providers/platforms/base/kernel.h"

typedef enum {
    PLATFORM_CPU,
    PLATFORM_CUDA,
    PLATFORM_AMDGPU,
    PLATFORM_OPENCL,
    PLATFORM_COUNT
} PlatformId;

// One function of several providers, who all get the same inputs.
typedef struct {
    const Function *function;
    Task task;
    bool screened;
    int kernel_count;
    int aside_count; // the last so many are measured, but not compared with the others
    Kernel kernels[MAX_COMPARED];
    bool audited; // its fast paths have been tried on planted results
    void *state;  // the platform's
} Job;

static inline int compared_count(const Job *job) { return job->kernel_count - job->aside_count; }

static inline u32 pair_count(const Job *job) { return pair_index(0, (u32)compared_count(job)); }

// All of a Findings that is in use, up to its undecided inputs.
static inline size_t findings_head_size(const Job *job) {
    return offsetof(Findings, counters) + (size_t)job->kernel_count * sizeof(Counters);
}

// A list of inputs for one kernel, and room for what it gives.
typedef struct {
    const Input *inputs;
    u32 count;  // at most UNDECIDED_CAPACITY
    u64 index;  // of the first in the run, for a stored kernel
    u64 poison; // what a result is if the kernel does not write it
    Value *results;
    u32 *exceptions; // may be NULL
} ListedCall;

// A kernel's calls whose time is wanted, and not their results.
enum { MOST_PASSES = 1 << 15 };
typedef struct {
    // In the host's memory. Its count is a multiple of 64, and at most 2^18.
    BatchCall batch;
    u32 passes;   // over that batch, up to MOST_PASSES
    bool chained; // each call waits for the result of the one before; only on the CPU
} TimedCall;

typedef struct Platform Platform;
typedef struct Polynomial Polynomial; // see device_code/hard/
typedef struct Candidates Candidates;

// screen() and evaluate() may be called from many threads at once. screen() also takes a copy of a
// loaded job in which all kernels are stored.
typedef struct {
    // Optional: compiles what load() will need into the cache. The kernels may have no code yet.
    bool (*compile)(Platform *platform, const Job *job, Error *error);
    bool (*load)(Platform *platform, Job *job, Error *error);
    void (*unload)(Platform *platform, Job *job);
    // The first three stages. `findings` comes with its records started and no undecided input.
    bool (*screen)(Platform *platform, Job *job, const Generator *generator, const Span *span,
                   Findings *findings, Error *error);
    // The second stage alone.
    bool (*evaluate)(Platform *platform, Job *job, int kernel, const ListedCall *listed,
                     Error *error);
    void (*close)(Platform *platform);
    // Optional: scan_lines() on all lines of the polynomial, from many threads at once.
    bool (*scan)(Platform *platform, const Polynomial *polynomial, Candidates *candidates,
                 Error *error);
    // The wall time of the calls, without that of copying their inputs to a device.
    bool (*time)(Platform *platform, Job *job, int kernel, const TimedCall *call, double *seconds,
                 Error *error);
} PlatformOps;

struct Platform {
    const PlatformOps *ops;
    PlatformId id;
    char target[64]; // what a compiler calls this GPU
    json_t *facts;   // for the results' environment
    bool can_screen;
    u32 span_size;      // inputs that one screen() should take
    u32 block_size;     // inputs that the screen takes together
    int useful_threads; // more callers than this gain nothing; 0: one for each core
    int device_count;   // that could share a run; 0 for the CPU
    void *state;
};

const char *platform_name(PlatformId id);
bool platform_named(const char *name, PlatformId *id);

// DEVICE_IN_TURN + n counts round the devices that there are.
enum { DEVICE_IN_TURN = 1 << 24 };

static inline int device_among(int device, int count) {
    return device >= DEVICE_IN_TURN && count > 0 ? (device - DEVICE_IN_TURN) % count : device;
}

void platform_close(Platform *platform);

// Also frees the kernels' code. Safe after a failed load, and with none.
void job_release(Platform *platform, Job *job);
