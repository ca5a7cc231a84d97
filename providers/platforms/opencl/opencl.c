// Each host thread takes a station, makes a span's inputs, has the device evaluate them, and
// screens. While one waits for the device, the others work.
#include "providers/platforms/opencl/opencl.h"

#include <pthread.h>
#include <stdlib.h>

#include "providers/platforms/opencl/opencl_slot.h"
#include "support/threads.h"

typedef struct {
    const OpenclDevice *device;
    Platform cpu;
    pthread_mutex_t lock; // over all below
    pthread_cond_t returned;
    QueueSlot *idle;
    QueueSlot slots[];
} State;

static void return_slot(State *state, QueueSlot *slot) {
    pthread_mutex_lock(&state->lock);
    slot->next = state->idle;
    state->idle = slot;
    pthread_cond_signal(&state->returned);
    pthread_mutex_unlock(&state->lock);
}

static QueueSlot *take_slot(State *state, const Job *job, u32 count, SpanArrays *arrays,
                            Error *error) {
    pthread_mutex_lock(&state->lock);
    while (state->idle == NULL)
        pthread_cond_wait(&state->returned, &state->lock);
    QueueSlot *slot = state->idle;
    state->idle = slot->next;
    pthread_mutex_unlock(&state->lock);
    opencl_enter();
    bool ready = slot_prepare(slot, job, count, arrays, error);
    opencl_leave();
    if (!ready)
        return_slot(state, slot);
    return ready ? slot : NULL;
}

static bool run(QueueSlot *slot, const Job *job, int first, int end, u32 count, u64 poison,
                Error *error) {
    opencl_enter();
    bool done = slot_run(slot, job, first, end, count, poison, error);
    opencl_leave();
    return done;
}

static bool screen(Platform *platform, Job *job, const Generator *generator, const Span *span,
                   Findings *findings, Error *error) {
    State *state = platform->state;
    if (job->kernels[0].recorded != NULL)
        return state->cpu.ops->screen(&state->cpu, job, generator, span, findings, error);
    SpanArrays arrays = {0};
    QueueSlot *slot = take_slot(state, job, span->count, &arrays, error);
    if (slot == NULL)
        return false;
    u64 poison = poison_of(format_of(job->task.signature.result), false);
    bool done = cpu_generate_arrays(&state->cpu, job, generator, span, &arrays, error) &&
                run(slot, job, 0, job->kernel_count, span->count, poison, error) &&
                cpu_screen_arrays(&state->cpu, job, span, &arrays, findings, error);
    return_slot(state, slot);
    return done;
}

static bool evaluate(Platform *platform, Job *job, int kernel, const Input *inputs, u32 count,
                     u64 poison, u64 *results, u32 *exceptions, Error *error) {
    const Signature *signature = &job->task.signature;
    SpanArrays arrays = {0};
    if (count == 0)
        return true;
    QueueSlot *slot = take_slot(platform->state, job, count, &arrays, error);
    if (slot == NULL)
        return false;
    for (int i = 0; i < signature->arity; i++)
        for (u32 at = 0; at < count; at++)
            format_store(format_of(signature->arguments[i]), arrays.arguments[i], at,
                         inputs[at].bits[i]);
    bool done = run(slot, job, kernel, kernel + 1, count, poison, error);
    for (u32 at = 0; done && at < count; at++) {
        results[at] = format_load(format_of(signature->result), arrays.results[kernel], at);
        if (exceptions != NULL)
            exceptions[at] = 0;
    }
    return_slot(platform->state, slot);
    return done;
}

static bool compile(Platform *platform, const Job *job, Error *error) {
    const State *state = platform->state;
    bool built = true;
    for (int i = 0; built && i < job->kernel_count; i++)
        built = opencl_program(state->device, &job->kernels[i].code, error) != NULL;
    return built;
}

static bool load(Platform *platform, Job *job, Error *error) {
    const State *state = platform->state;
    for (Kernel *kernel = job->kernels; kernel < job->kernels + job->kernel_count; kernel++) {
        ClProgram program = opencl_program(state->device, &kernel->code, error);
        if (program == NULL)
            return false;
        int status = 0;
        opencl_enter();
        kernel->entry = opencl.clCreateKernel(program, kernel->name, &status);
        opencl_leave();
        if (!opencl_succeeded(status, "clCreateKernel", error))
            return false;
    }
    return true;
}

static void unload(Platform *platform, Job *job) {
    (void)platform;
    opencl_enter();
    for (Kernel *kernel = job->kernels; kernel < job->kernels + job->kernel_count; kernel++) {
        if (kernel->entry != NULL)
            opencl.clReleaseKernel(kernel->entry);
        kernel->entry = NULL;
    }
    opencl_leave();
}

static void close_platform(Platform *platform) {
    State *state = platform->state;
    opencl_enter();
    for (QueueSlot *slot = state->idle; slot != NULL; slot = slot->next)
        slot_close(slot);
    opencl_leave();
    platform_close(&state->cpu);
    pthread_mutex_destroy(&state->lock);
    pthread_cond_destroy(&state->returned);
    free(state);
}

bool opencl_open(Platform *platform, int ordinal, Error *error) {
    static const PlatformOps OPS = {.compile = compile,
                                    .load = load,
                                    .unload = unload,
                                    .screen = screen,
                                    .evaluate = evaluate,
                                    .close = close_platform};
    const OpenclDevice *device = opencl_device(ordinal, error);
    if (device == NULL)
        return false;
    int slot_count = available_cores();
    State *state = calloc(1, sizeof *state + (size_t)slot_count * sizeof(QueueSlot));
    if (state == NULL)
        return fail_for_memory(error);
    platform->state = state;
    platform->ops = &OPS;
    state->device = device;
    pthread_mutex_init(&state->lock, NULL);
    pthread_cond_init(&state->returned, NULL);
    for (int i = 0; i < slot_count; i++) {
        state->slots[i].device = device;
        return_slot(state, &state->slots[i]);
    }
    state->cpu = (Platform){.id = PLATFORM_CPU, .facts = json_object()};
    if (!cpu_open(&state->cpu, error))
        return false;
    platform->can_screen = state->cpu.can_screen;
    platform->span_size = 1 << 20;
    platform->block_size = state->cpu.block_size;
    PRINT_TO(platform->target, "device %d", device->ordinal);
    platform->device_count = device->peer_count;
    json_object_update(platform->facts, device->facts);
    json_object_set(platform->facts, "screen", json_object_get(state->cpu.facts, "screen"));
    return true;
}
