// Where code under test runs. A platform makes inputs, applies providers' kernels, and screens.
#pragma once

#include <jansson.h>
#include <stdatomic.h>

#include "device_code/check/counters.h"
#include "device_code/functions/function.h"
#include "providers/platforms/base/lane_judge.h"
#include "providers/platforms/loader/float_mode.h"
#include "support/error.h"
#include "support/text.h"

typedef enum {
    PLATFORM_CPU,
    PLATFORM_CUDA,
    PLATFORM_AMDGPU,
    PLATFORM_OPENCL,
    PLATFORM_COUNT
} PlatformId;

// Applies a function to packed arrays. One of fewer arguments is given `x` again for the rest.
typedef void ArrayCall(void *address, const void *x, const void *y, const void *z, void *out,
                       unsigned long long count);

typedef char KernelName[256];

// One provider's version of one function.
typedef struct {
    void *address;         // on a CPU: the scalar function
    ArrayCall *array_call; // if set, this is called with `address`, in place of the usual loop
    const void *target;    // what that calls, if `address` only describes it
    const void *recorded;  // or else, the packed outputs for every index of the run
    const u32 *recorded_exceptions; // optional, beside those
    Text code;                      // on a GPU: a module
    u64 source_checksum; // if not 0, it stands for that code, which is never the same twice
    KernelName name;     // which of its kernels is meant
    // Or else, this queues the work on a stream, and is called with `address`.
    void (*queue)(void *address, const void *const *arguments, void *out, u64 count, void *stream);
    const atomic_int *refusal; // optional; once it is not 0, the outputs are no results
    bool thread_for_each;      // it may have no loop, so each input needs a thread of its own
    bool narrow_count;         // its last parameter has 32 bits
    void *module, *entry;
    const FloatMode *mode; // to call it in, if not the default
    bool never_sets_errno;
    bool keeps_subnormals;    // see KEEPS_SUBNORMALS
    LaneJudge *lane_judge;    // of a vector entry point, for the checker to fill in
    bool native_bf16;         // bfloat16 travels in floating-point registers, as __bf16
    atomic_bool changes_mode; // it was seen to leave the floating-point mode changed
} Kernel;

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

// All of a Findings that is in use, up to its open inputs.
static inline size_t findings_head_size(const Job *job) {
    return offsetof(Findings, counters) + (size_t)job->kernel_count * sizeof(Counters);
}

typedef struct Platform Platform;

// screen() and evaluate() may be called from many threads at once. screen() also takes a copy of a
// loaded job in which all kernels are recorded.
typedef struct {
    // Optional: compiles what load() will need into the cache.
    bool (*compile)(Platform *platform, const Job *job, Error *error);
    bool (*load)(Platform *platform, Job *job, Error *error);
    void (*unload)(Platform *platform, Job *job);
    // The first three stages. `findings` comes with its records started and no open input.
    bool (*screen)(Platform *platform, Job *job, const Generator *generator, const Span *span,
                   Findings *findings, Error *error);
    // The second stage alone, over `poison`, for at most UNDECIDED_CAPACITY inputs. `signals` may
    // be NULL.
    bool (*evaluate)(Platform *platform, Job *job, int kernel, const Input *inputs, u32 count,
                     u64 poison, u64 *results, u32 *exceptions, Error *error);
    void (*close)(Platform *platform);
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
