// An open GPU's streams and their memory, which the host's threads borrow in turn.
#pragma once

#include <pthread.h>

#include "providers/platforms/gpu/runtime.h"

// On Hopper, batches small enough for the L2 cache lose more to their launches than they gain. The
// first slots are large, and the rest serve short spans, such as the audit's and a search's.
enum {
    LARGE_SLOTS = 3,
    SLOT_COUNT = LARGE_SLOTS + 13,
    BATCH_BYTES = 320 << 20,
    SMALL_BATCH_BYTES = 8 << 20,
    BATCH_INPUTS = 1 << 24,
    LISTED_BYTES = 8 << 20,
    SPAN_INPUTS = 1 << 26
};

// A stream with its own memory. Several keep the GPU busy while a host thread is with MPFR.
typedef struct {
    bool busy;
    void *stream;
    char *arrays; // BATCH_BYTES or SMALL_BATCH_BYTES, and each array's spare block
    Findings *findings;
    void *listed;                // LISTED_BYTES of a list's inputs; or boxes, or Candidates
    void *staging[MAX_COMPARED]; // on the host, for stored kernels' results on their way up
} StreamSlot;

typedef struct {
    const GpuRuntime *runtime;
    GpuDevice device;
    pthread_mutex_t lock;
    pthread_cond_t vacancy;
    StreamSlot slots[SLOT_COUNT];
    void *scan_module, *scan_kernel; // loaded when first needed, under `lock`
} Gpu;

// Waits for a free slot, and makes the GPU this thread's device. A slot gets its stream and its
// memory when first taken. *status is the runtime's; the slot must be left even if that is not 0.
StreamSlot *take_slot(Gpu *gpu, bool is_large, int *status);
void leave_slot(Gpu *gpu, StreamSlot *slot);

void free_slots(Gpu *gpu);
