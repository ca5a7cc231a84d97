#include "conformance/sweep/queued_kernel.h"

#include "providers/platforms/gpu/batches.h"
#include "providers/platforms/gpu/gpu.h"

enum {
    SHORT_LENGTH = 7,    // all of it is the tail of vectors of 8 or more
    SMALL_LENGTH = 4095, // it has the longest tail that any block of up to 4096 can have
};

static u32 at_most(u64 value, u64 limit) { return (u32)(value < limit ? value : limit); }

QueuedKernel queued_kernel_of(const Platform *platform, const Job *job, int kernel,
                              Batching batching) {
    const BatchKernel *batch = &job->kernels[kernel].batch;
    QueuedKernel made = {batch->queue, batch->code, .job = job, .block_size = platform->block_size};
    u64 wanted = batching.size > 0 ? batching.size : UINT32_MAX;
    u32 large = at_most(wanted, 1 << MOST_HOST_BATCH_LOG2);
    if (platform->id != PLATFORM_CPU) {
        made.memory.runtime = gpu_runtime_of(platform, &made.memory.device);
        large = at_most(wanted, gpu_batch_capacity(job));
    }
    u32 small = at_most(SMALL_LENGTH + batching.no_tails, large);
    made.lengths[LENGTH_SHORT] = batching.no_tails ? small : at_most(SHORT_LENGTH, large);
    made.lengths[LENGTH_SMALL] = small;
    made.lengths[LENGTH_MEDIUM] = large / 16 > SMALL_LENGTH ? large / 16 : large;
    made.lengths[LENGTH_LARGE] = large;
    return made;
}

static u64 in_whole_blocks(const QueuedKernel *kernel, u64 count) {
    return (count + kernel->block_size - 1) / kernel->block_size * kernel->block_size;
}

// One call of the code.
typedef struct {
    BatchCall batch; // its inputs, and where its results go
    u32 first;       // of those inputs, for batch.direct
    u32 length;      // of its arrays
    u32 wanted;      // results
    bool is_whole;   // no other call has a part of the batch
    bool is_on_host; // the arrays of `batch` are there, and not in the kernel's memory
} Part;

static int put_arguments(const Memory *memory, const Part *part, const QueuedCall *queued) {
    const BatchCall *call = &part->batch;
    const DirectAccess *direct = call->direct;
    char *data = queued->arguments->data;
    int status = direct != NULL ? direct->generate(direct->context, part->first, call->count, data,
                                                   queued->pitch)
                                : 0;
    for (int i = 0; i < call->signature->arity; i++, data += queued->pitch) {
        size_t size = packed_size(call->signature->arguments[i], part->length);
        size_t filled = packed_size(call->signature->arguments[i], call->count);
        if (direct == NULL)
            THEN(status, (part->is_on_host ? memory_upload : memory_copy)(
                             memory, data, call->arguments[i], filled, call->stream));
        for (; filled < size; filled *= 2)
            THEN(status, memory_copy(memory, data + filled, data, at_most(filled, size - filled),
                                     call->stream));
    }
    return THEN(status, memory_wait(memory, call->stream));
}

static int read_lent_results(const QueuedKernel *kernel, const Part *part,
                             const QueuedCall *queued) {
    enum { ALIGNMENT = 256 }; // of an allocation. A view may have less than the screen needs.
    const Memory *memory = &kernel->memory;
    const BatchCall *call = &part->batch;
    const DirectAccess *direct = call->direct;
    int status = memory->runtime != NULL ? memory->runtime->wait_for_device() : 0;
    if (direct != NULL && direct->screen != NULL && part->is_whole &&
        in_whole_blocks(kernel, call->count) <= part->length &&
        (uintptr_t)queued->lent % ALIGNMENT == 0)
        THEN(status, direct->screen(direct->context, queued->lent));
    else
        THEN(status, (part->is_on_host ? memory_download : memory_copy)(
                         memory, call->results, queued->lent, queued->wanted, call->stream));
    THEN(status, memory_wait(memory, call->stream));
    call_queue_give_back(kernel->queue);
    return status;
}

static bool submit(const QueuedKernel *kernel, const Part *part, Error *error) {
    const Memory *memory = &kernel->memory;
    const Signature *signature = part->batch.signature;
    QueuedCall queued = {kernel->code, kernel->job->function, .count = part->length,
                         .results = part->batch.results,
                         .wanted = packed_size(signature->result, part->wanted)};
    for (int i = 0; i < signature->arity; i++)
        queued.pitch =
            (size_t)count_max(queued.pitch, packed_size(signature->arguments[i],
                                                        in_whole_blocks(kernel, part->length)));
    queued.arguments = shared_array_take(memory, signature->arity * queued.pitch, error);
    bool ok = queued.arguments != NULL &&
              memory_check(memory, put_arguments(memory, part, &queued), error) &&
              call_queue_submit(kernel->queue, &queued, error) &&
              (queued.lent == NULL ||
               memory_check(memory, read_lent_results(kernel, part, &queued), error));
    shared_array_release(queued.arguments);
    return ok;
}

bool queued_kernel_fill(const QueuedKernel *kernel, const BatchCall *call, Error *error) {
    // On the host, a few calls of one length cost less than one of the next.
    const u64 most_parts = kernel->memory.runtime == NULL ? 4 : 1;
    for (u32 done = 0, count; done < call->count; done += count) {
        u32 left = call->count - done, length = 0;
        for (int kind = LENGTH_SMALL; kind < LENGTH_COUNT; kind++) {
            length = kernel->lengths[kind];
            count = length == SMALL_LENGTH ? (length + 1) / 2 : length;
            if (left <= most_parts * count)
                break;
        }
        count = at_most(left, count);
        Part part = {batch_part(call, done, count), done, length, count,
                     .is_whole = count == call->count};
        if (!submit(kernel, &part, error))
            return false;
    }
    return true;
}

bool queued_kernel_call(const QueuedKernel *kernel, const BatchCall *call, u32 length,
                        Error *error) {
    return submit(kernel, &(Part){*call, .length = length, .wanted = length, .is_on_host = true},
                  error);
}
