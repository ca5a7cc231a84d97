// Running a loaded job's kernels on a GPU, a batch at a time.
#pragma once

#include "providers/platforms/gpu/stream_slots.h"

// A Job's `state`.
typedef struct {
    void *module, *generate, *generate_partners, *screen;
    Rule *rule; // on the device
} Checker;

// In place of a runtime's status: a batch kernel or a compiler failed, and has set the error.
enum { BATCH_FAILED = -1 };

// True for the status 0. Any other but BATCH_FAILED sets the error.
bool gpu_report(const Gpu *gpu, int status, const char *doing, Error *error);

static inline u32 blocks_for(u32 count, u32 per_block) {
    return (count + per_block - 1) / per_block;
}

// The most inputs that a kernel of the job gets at once.
u32 gpu_batch_capacity(const Job *job);

// See PlatformOps.
bool gpu_screen(Platform *platform, Job *job, const Generator *generator, const Span *span,
                Findings *findings, Error *error);
bool gpu_evaluate(Platform *platform, Job *job, int kernel, const ListedCall *listed, Error *error);
bool gpu_time(Platform *platform, Job *job, int kernel, const TimedCall *call, double *seconds,
              Error *error);
