#include "providers/platforms/gpu/batches.h"

#include <stdlib.h>
#include <string.h>

#include "device_code/gpu/gpu_launch.h"
#include "support/threads.h"

bool gpu_report(const Gpu *gpu, int status, const char *doing, Error *error) {
    return status == 0 || (status != BATCH_FAILED &&
                           fail(error, ERROR_FAILED, "%s, while %s: %s", gpu->runtime->name, doing,
                                gpu->runtime->describe(status)));
}

// The largest batch that fits so many bytes, with `count` its capacity. Each array has room for the
// widest format of the signature.
static Batch lay_out(const Job *job, size_t bytes) {
    const Signature *signature = &job->task.signature;
    size_t width = packed_size(signature->result, 1);
    for (int i = 0; i < signature->arity; i++)
        if (width < packed_size(signature->arguments[i], 1))
            width = packed_size(signature->arguments[i], 1);
    size_t arrays = (size_t)signature->arity + (size_t)job->kernel_count;
    if ((job->task.rule.properties.applied & PARTNER_FAULTS) != 0)
        arrays *= 1 + PARTNER_COUNT;
    size_t blocks = bytes / (arrays * width * BLOCK_INPUTS);
    bool is_queued = false;
    for (int i = 0; i < job->kernel_count; i++)
        is_queued |= job->kernels[i].batch.queue != NULL;
    if (is_queued && blocks > 0) // its calls are slow, and have few lengths
        blocks = (size_t)1 << (63 - __builtin_clzll(blocks));
    size_t most = BATCH_INPUTS / BLOCK_INPUTS;
    blocks = blocks < most ? blocks : most;
    return (Batch){.count = (u32)(blocks * BLOCK_INPUTS),
                   .pitch = (blocks + 1) * BLOCK_INPUTS * width,
                   .operation = job->task.operation};
}

u32 gpu_batch_capacity(const Job *job) { return lay_out(job, BATCH_BYTES).count; }

// A small slot if it holds so many inputs at once. Sets *batch as lay_out() does.
static StreamSlot *take_slot_for(Gpu *gpu, const Job *job, u32 inputs, Batch *batch, int *status) {
    bool is_large = lay_out(job, SMALL_BATCH_BYTES).count < inputs;
    StreamSlot *slot = take_slot(gpu, is_large, status);
    *batch = lay_out(job, is_large ? BATCH_BYTES : SMALL_BATCH_BYTES);
    batch->arrays = slot->arrays;
    return slot;
}

// A stored kernel fills the host's memory, which must then stay as it is until the upload is over.
// The stream is idle when a slot is taken, so only a span's later calls wait for that.
static int fill_on_host(const Gpu *gpu, StreamSlot *slot, const Job *job, int kernel,
                        const Batch *batch, BatchCall call, Error *error) {
    void *on_device = call.results;
    size_t size = packed_size(call.signature->result, call.count);
    int status = batch->start > 0 || call.partner_fault != 0 ? gpu->runtime->wait(slot->stream) : 0;
    if (status != 0)
        return status;
    free(slot->staging[kernel]);
    call.results = slot->staging[kernel] = malloc(size);
    bool filled = call.results != NULL ? batch_fill(&job->kernels[kernel].batch, &call, error)
                                       : fail_for_memory(error);
    return filled ? slot_upload(gpu, slot, on_device, call.results, size) : BATCH_FAILED;
}

static char *results_of(const Job *job, int kernel, const Batch *batch) {
    return batch->arrays + (job->task.signature.arity + kernel) * batch->pitch;
}

static int call_batch_kernel(const Gpu *gpu, StreamSlot *slot, const Job *job, int kernel,
                             const Batch *batch, u32 partner_fault, const DirectAccess *direct,
                             Error *error) {
    BatchCall call = {.signature = &job->task.signature,
                      .results = results_of(job, kernel, batch),
                      .count = batch->count,
                      .index = batch->span.index + batch->start * batch->span.stride,
                      .stride = batch->span.stride,
                      .partner_fault = partner_fault,
                      .stream = slot->stream,
                      .direct = direct};
    bool stored = kernel_is_stored(&job->kernels[kernel]);
    for (int i = 0; !stored && i < MAX_ARITY && i < job->task.signature.arity; i++)
        call.arguments[i] = batch->arrays + i * batch->pitch;
    int status = stored ? fill_on_host(gpu, slot, job, kernel, batch, call, error)
                 : batch_fill(&job->kernels[kernel].batch, &call, error) ? 0
                                                                         : BATCH_FAILED;
    if (status == BATCH_FAILED) // nothing may be left running on the slot's arrays
        gpu->runtime->wait(slot->stream);
    return status;
}

// A function of several arguments always loads them. A compiler that saw one to be constant might
// round otherwise, since it could move a product out of the loop and so not fuse it with a sum.
static bool makes_own_inputs(const Job *job, int kernel, const Batch *batch) {
    const Kernel *code = &job->kernels[kernel];
    return code->kind == KERNEL_MODULE && code->takes_steps && job->task.signature.arity == 1 &&
           batch->inputs.step != 0;
}

static int launch_module(const Gpu *gpu, StreamSlot *slot, const Job *job, int kernel,
                         const Batch *batch, u32 passes) {
    size_t arity = 0;
    u64 arguments[MAX_ARITY + 2];
    for (; arity < MAX_ARITY && (int)arity < job->task.signature.arity; arity++)
        arguments[arity] = (uintptr_t)batch->arrays + arity * batch->pitch;
    arguments[arity] = (uintptr_t)results_of(job, kernel, batch);
    arguments[arity + 1] = batch->count;
    if (makes_own_inputs(job, kernel, batch)) {
        Format format = format_of(job->task.signature.arguments[0]);
        arguments[0] = stored_bits(format, batch->inputs.first.bits[0]);
        arguments[arity + 1] |= stored_bits(format, batch->inputs.step) << 32;
    }
    const Kernel *code = &job->kernels[kernel];
    u32 per_block = BLOCK_THREADS * (code->thread_for_each ? 1 : PROVIDER_THREAD_INPUTS);
    size_t size = (arity + 1) * sizeof(u64) + (code->narrow_count ? sizeof(u32) : sizeof(u64));
    return gpu->runtime->launch_layers(code->entry, blocks_for(batch->count, per_block), passes,
                                       BLOCK_THREADS, slot->stream, arguments, size);
}

static int launch_provider(const Gpu *gpu, StreamSlot *slot, const Job *job, int kernel,
                           const Batch *batch, u32 partner_fault, Error *error) {
    return job->kernels[kernel].kind == KERNEL_BATCH
               ? call_batch_kernel(gpu, slot, job, kernel, batch, partner_fault, NULL, error)
               : launch_module(gpu, slot, job, kernel, batch, 1);
}

static size_t listed_size(const Job *job, const Generator *generator) {
    size_t packed = generator->packed != NULL ? packed_input_size(job->task.signature) : 0;
    return packed > 0 ? packed : sizeof(Input);
}

// Sends the batch's part of a list, and aims the generator so that the batch's indices find it.
static int upload_listed(const Gpu *gpu, StreamSlot *slot, const Job *job,
                         GenerateArguments *arguments) {
    Batch *batch = &arguments->batch;
    Generator *generator = &arguments->generator;
    size_t size = listed_size(job, generator);
    const u8 *list = generator->packed != NULL ? generator->packed : (const u8 *)generator->listed;
    list += (batch->span.first + batch->start) * size;
    generator->listed = slot->listed;
    generator->packed = generator->packed != NULL ? slot->listed : NULL;
    batch->span.first = batch->start = 0;
    return slot_upload(gpu, slot, slot->listed, list, batch->count * size);
}

static int launch_partners(const Gpu *gpu, StreamSlot *slot, const Job *job, const Batch *batch,
                           Error *error) {
    const Checker *checker = job->state;
    PartnerArguments arguments = {*batch, checker->rule, slot->findings};
    int status =
        gpu->runtime->launch(checker->generate_partners, blocks_for(batch->count, BLOCK_INPUTS),
                             BLOCK_THREADS, slot->stream, &arguments, sizeof arguments);
    for (int partner = 0; partner < PARTNER_COUNT; partner++) {
        Batch other = *batch;
        other.inputs.step = 0;
        other.arrays = partner_arrays(batch, job->kernel_count, partner);
        for (int i = 0; i < job->kernel_count; i++)
            if (calls_partner(&job->task.rule.properties, &batch->span, partner))
                THEN(status,
                     launch_provider(gpu, slot, job, i, &other, partner_fault(partner), error));
    }
    return status;
}

// Our own kernels for one batch. A queued kernel launches them itself, through a DirectAccess.
typedef struct {
    const Gpu *gpu;
    const Job *job;
    void *stream;
    GenerateArguments generate;
    ScreenArguments screen;
    bool is_screened;
} Stages;

static int launch_generate(const Stages *stages, GenerateArguments *arguments) {
    const Checker *checker = stages->job->state;
    return stages->gpu->runtime->launch(
        checker->generate, blocks_for(arguments->batch.count, BLOCK_INPUTS), BLOCK_THREADS,
        stages->stream, arguments, sizeof *arguments);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes there
static int generate_into(void *context, u32 first, u32 count, char *arrays, size_t pitch) {
    const Stages *stages = context;
    GenerateArguments arguments = stages->generate;
    Batch *part = &arguments.batch;
    part->start += first;
    part->inputs.first.bits[stages->job->task.signature.arity - 1] += first * part->inputs.step;
    part->count = count;
    part->arrays = arrays;
    part->pitch = pitch;
    part->has_arguments = true;
    arguments.poisoned = 0;
    return launch_generate(stages, &arguments);
}

static int screen_with(void *context, const void *last_results) {
    Stages *stages = context;
    const Checker *checker = stages->job->state;
    stages->screen.batch.last_results = last_results;
    stages->is_screened = true;
    return stages->gpu->runtime->launch(
        checker->screen, blocks_for(stages->screen.batch.count, BLOCK_INPUTS), BLOCK_THREADS,
        stages->stream, &stages->screen, sizeof stages->screen);
}

static int launch_batch(const Gpu *gpu, StreamSlot *slot, const Job *job,
                        const Generator *generator, Batch *batch, Error *error) {
    const Checker *checker = job->state;
    const int last = job->kernel_count - 1;
    const bool has_partners = (job->task.rule.properties.applied & PARTNER_FAULTS) != 0;
    batch->inputs = progression_at(generator, job->task.signature, batch->span.first + batch->start,
                                   batch->span.stride, batch->count);
    batch->last_results = results_of(job, last, batch);
    batch->has_arguments = batch->inputs.step == 0;
    u64 poisoned = 0;
    for (int i = 0; i < job->kernel_count; i++) {
        const Kernel *kernel = &job->kernels[i];
        if (kernel->batch.queue != NULL) // it has arguments of its own, and sets every result
            continue;
        batch->has_arguments |= !makes_own_inputs(job, i, batch);
        poisoned |= (u64)(kernel->kind != KERNEL_MODULE || !kernel->skips_poison) << i;
    }
    Stages stages = {
        gpu,
        job,
        slot->stream,
        {*batch, *generator, poison_of(format_of(job->task.signature.result), false), poisoned},
        {*batch, filter_tolerance(&job->task), checker->rule, slot->findings,
         (u64)compared_count(job)},
        .is_screened = false};
    stages.generate.generator.boxes = slot->listed;
    int status =
        generator->kind == GENERATE_LISTED ? upload_listed(gpu, slot, job, &stages.generate) : 0;
    if (batch->has_arguments || poisoned != 0)
        THEN(status, launch_generate(&stages, &stages.generate));
    for (int i = 0; i < job->kernel_count; i++) {
        DirectAccess direct = {generate_into, i == last && !has_partners ? screen_with : NULL,
                               &stages, batch->pitch};
        THEN(status, job->kernels[i].batch.queue != NULL
                         ? call_batch_kernel(gpu, slot, job, i, batch, 0, &direct, error)
                         : launch_provider(gpu, slot, job, i, batch, 0, error));
    }
    if (batch->span.checks_properties && has_partners)
        THEN(status, launch_partners(gpu, slot, job, batch, error));
    return stages.is_screened ? status : THEN(status, screen_with(&stages, batch->last_results));
}

bool gpu_screen(Platform *platform, Job *job, const Generator *generator, const Span *span,
                Findings *findings, Error *error) {
    Gpu *gpu = platform->state;
    int status = 0;
    Batch batch;
    StreamSlot *slot = take_slot_for(gpu, job, span->count, &batch, &status);
    const size_t head = findings_head_size(job);
    THEN(status, slot_upload(gpu, slot, slot->findings, findings, head));
    if (generator->kind == GENERATE_BOXED)
        THEN(status,
             slot_upload(gpu, slot, slot->listed, generator->boxes, BOX_COUNT * sizeof(Box)));
    batch.span = *span;
    u32 capacity = batch.count;
    if (generator->kind == GENERATE_LISTED && capacity > LISTED_BYTES / listed_size(job, generator))
        capacity = (u32)(LISTED_BYTES / listed_size(job, generator));
    for (; batch.start < span->count && status == 0; batch.start += capacity) {
        batch.count = span->count - batch.start < capacity ? span->count - batch.start : capacity;
        status = launch_batch(gpu, slot, job, generator, &batch, error);
    }
    THEN(status, slot_download(gpu, slot, findings, slot->findings, head));
    if (findings->undecided_count > 0 && findings->undecided_count <= UNDECIDED_CAPACITY)
        THEN(status, slot_download(gpu, slot, findings->undecided, slot->findings->undecided,
                                   findings->undecided_count * sizeof(UndecidedInput)));
    if (findings->exceedance_count > 0 && findings->exceedance_count <= EXCEEDANCE_CAPACITY)
        THEN(status, slot_download(gpu, slot, findings->exceedances, slot->findings->exceedances,
                                   findings->exceedance_count * sizeof(Exceedance)));
    leave_slot(gpu, slot);
    return gpu_report(gpu, status, "running kernels", error);
}

bool gpu_evaluate(Platform *platform, Job *job, int kernel, const ListedCall *listed,
                  Error *error) {
    const u32 count = listed->count;
    Value *results = listed->results;
    if (count == 0)
        return true;
    if (listed->exceptions != NULL)
        memset(listed->exceptions, 0, count * sizeof(u32)); // a GPU has no flags
    Gpu *gpu = platform->state;
    const GpuRuntime *runtime = gpu->runtime;
    const Signature *signature = &job->task.signature;
    // Each array is staged apart, so that no upload is waited for: on a shared GPU a wait costs a
    // turn.
    u64 *staging = malloc((size_t)(signature->arity + 1) * count * sizeof(u64));
    if (staging == NULL)
        return fail_for_memory(error);
    int status = 0;
    Batch batch;
    StreamSlot *slot = take_slot_for(gpu, job, count, &batch, &status);
    batch.count = count;
    batch.span = (Span){.index = listed->index, .stride = 1};
    Format format = format_of(signature->result);
    char *array = NULL;
    for (int i = 0; i <= signature->arity; i++) { // the poison is last
        u64 *staged = staging + (size_t)i * count;
        bool argument = i < signature->arity;
        format = format_of(argument ? signature->arguments[i] : signature->result);
        for (u32 at = 0; at < count; at++)
            format_store(format, staged, at,
                         argument ? listed->inputs[at].bits[i] : listed->poison);
        array = batch.arrays + (argument ? i : i + kernel) * batch.pitch;
        THEN(status, runtime->upload(array, staged, (size_t)count * format.bits / 8, slot->stream));
    }
    THEN(status, launch_provider(gpu, slot, job, kernel, &batch, 0, error));
    THEN(status, slot_download(gpu, slot, results, array, (size_t)count * format.bits / 8));
    leave_slot(gpu, slot);
    free(staging);
    for (u32 at = count; at-- > 0;)
        results[at] = format_load(format, results, at);
    return gpu_report(gpu, status, "running a provider's kernel", error);
}

// All passes are one launch, so the arrays stay in the cache and the device is never idle between.
bool gpu_time(Platform *platform, Job *job, int kernel, const TimedCall *call, double *seconds,
              Error *error) {
    Gpu *gpu = platform->state;
    const Signature *signature = &job->task.signature;
    int status = 0;
    Batch batch;
    StreamSlot *slot = take_slot_for(gpu, job, call->batch.count, &batch, &status);
    batch.count = call->batch.count;
    for (int i = 0; i < signature->arity; i++)
        THEN(status,
             gpu->runtime->upload(batch.arrays + i * batch.pitch, call->batch.arguments[i],
                                  packed_size(signature->arguments[i], batch.count), slot->stream));
    THEN(status, gpu->runtime->wait(slot->stream));
    double start = seconds_now();
    THEN(status, launch_module(gpu, slot, job, kernel, &batch, call->passes));
    THEN(status, gpu->runtime->wait(slot->stream));
    *seconds = seconds_now() - start;
    leave_slot(gpu, slot);
    return gpu_report(gpu, status, "timing a provider's kernel", error);
}
