// Calls the code behind a queued_kernel(): an operator on whole arrays, as a framework has them.
//
// Such code may be compiled anew for each length, so its arrays have one of four. A batch is
// repeated until it fills one. The two shortest lengths are odd, so that a loop over vectors or
// blocks has a tail there. A batch keeps clear of that tail, or else its results would depend on
// how a run is divided. The tails, and the other positions, are for positions.h to try.
//
// The code may change or keep its arguments, so each call has its own, which nothing else reads. It
// may also write its next results over its last, so those are screened or copied before any further
// call. With a DirectAccess, the arguments are made where the code gets them, and the results are
// screened where it left them.
#pragma once

#include "conformance/request/request.h"
#include "providers/platforms/call_queue.h"

enum { LENGTH_SHORT, LENGTH_SMALL, LENGTH_MEDIUM, LENGTH_LARGE, LENGTH_COUNT };

typedef struct {
    CallQueue *queue;
    int code;
    const Job *job;
    Memory memory;
    u32 block_size; // the platform's
    u32 lengths[LENGTH_COUNT];
} QueuedKernel;

QueuedKernel queued_kernel_of(const Platform *platform, const Job *job, int kernel,
                              Batching batching);

// Fills a batch of any size.
bool queued_kernel_fill(const QueuedKernel *kernel, const BatchCall *call, Error *error);

// One call with arrays of `length`, whose element i is that of i modulo call->count. The arrays of
// `call` are in the host's memory, and it gets all `length` results.
bool queued_kernel_call(const QueuedKernel *kernel, const BatchCall *call, u32 length,
                        Error *error);
