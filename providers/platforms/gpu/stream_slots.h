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
    PINNED_BYTES = 1 << 20,
    MOST_RETIRED = 1 << 10,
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
    char *pinned;                // PINNED_BYTES on the host, or NULL
    size_t pinned_used;          // by copies that may still be under way
} StreamSlot;

typedef struct {
    const GpuRuntime *runtime;
    GpuDevice device;
    pthread_mutex_t lock;
    pthread_cond_t vacancy;
    StreamSlot slots[SLOT_COUNT];
    void *scan_module, *scan_kernel; // loaded when first needed, under `lock`
    struct Retired {
        int (*release)(void *);
        void *resource;
    } retired[MOST_RETIRED]; // under `lock`
    int retired_count;
} Gpu;

// Waits for a free slot, and makes the GPU this thread's device. A slot gets its stream and its
// memory when first taken. *status is the runtime's; the slot must be left even if that is not 0.
StreamSlot *take_slot(Gpu *gpu, bool is_large, int *status);
void leave_slot(Gpu *gpu, StreamSlot *slot);

// Copies on the slot's stream. One from or to ordinary memory holds up other threads' calls, so
// short ones go through pinned memory. `from` must not change before the stream is next idle, and
// `to` is ready on return.
int slot_upload(const Gpu *gpu, StreamSlot *slot, void *to, const void *from, size_t size);
int slot_download(const Gpu *gpu, StreamSlot *slot, void *to, const void *from, size_t size);

// Releasing a module or memory waits for all the device's work, and so would stall other jobs.
// This puts it off until there are many, or the GPU is closed. `resource` may be NULL.
void retire(Gpu *gpu, int (*release)(void *), void *resource);

// Also releases what is retired.
void free_slots(Gpu *gpu);
