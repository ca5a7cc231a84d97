// An OpenCL device only evaluates. Once loaded, its kernels are batch kernels for the CPU's screen,
// in arrays that the device can reach. Each host thread takes a slot of those: while one waits for
// the device, the others work.
#include <pthread.h>
#include <stdlib.h>

#include "providers/platforms/opencl/opencl_slot.h"
#include "support/threads.h"

enum { SPAN_INPUTS = 1 << 20 };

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

// The slot is to be returned even if it cannot be made `ready`.
static QueueSlot *take_slot(State *state, const Job *job, u32 count, SpanArrays *arrays,
                            bool *ready, Error *error) {
    pthread_mutex_lock(&state->lock);
    while (state->idle == NULL)
        pthread_cond_wait(&state->returned, &state->lock);
    QueueSlot *slot = state->idle;
    state->idle = slot->next;
    pthread_mutex_unlock(&state->lock);
    opencl_enter();
    *ready = slot_prepare(slot, job, count, arrays, error);
    opencl_leave();
    return slot;
}

static bool screen(Platform *platform, Job *job, const Generator *generator, const Span *span,
                   Findings *findings, Error *error) {
    State *state = platform->state;
    SpanArrays arrays;
    bool done = false;
    QueueSlot *slot = take_slot(state, job, span->count, &arrays, &done, error);
    done = done && cpu_screen_in(&arrays, &state->cpu, job, generator, span, findings, error);
    return_slot(state, slot);
    return done;
}

static bool evaluate(Platform *platform, Job *job, int kernel, const ListedCall *listed,
                     Error *error) {
    SpanArrays arrays;
    bool done = false;
    if (listed->count == 0)
        return true;
    QueueSlot *slot = take_slot(platform->state, job, listed->count, &arrays, &done, error);
    done = done && cpu_evaluate_in(&arrays, job, kernel, listed, error);
    return_slot(platform->state, slot);
    return done;
}

static bool time_kernel(Platform *platform, Job *job, int kernel, const TimedCall *call,
                        double *seconds, Error *error) {
    SpanArrays unused;
    bool done = false;
    QueueSlot *slot = take_slot(platform->state, job, call->batch.count, &unused, &done, error);
    done = done && slot_time(slot, job->kernels[kernel].entry, call, seconds, error);
    return_slot(platform->state, slot);
    return done;
}

static bool compile(Platform *platform, const Job *job, Error *error) {
    const State *state = platform->state;
    bool built = true;
    for (const Kernel *kernel = job->kernels; built && kernel < job->kernels + job->kernel_count;
         kernel++)
        built =
            kernel->code.size == 0 || opencl_program(state->device, &kernel->code, error) != NULL;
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
        kernel->kind = KERNEL_BATCH;
        kernel->batch = (BatchKernel){slot_fill, kernel->entry, .size = SPAN_INPUTS};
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
    static const PlatformOps OPS = {compile,  load,           unload, screen,
                                    evaluate, close_platform, NULL,   time_kernel};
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
    platform->span_size = SPAN_INPUTS;
    platform->block_size = state->cpu.block_size;
    PRINT_TO(platform->target, "device %d", device->ordinal);
    platform->device_count = device->peer_count;
    json_object_update(platform->facts, device->facts);
    json_object_set(platform->facts, "screen", json_object_get(state->cpu.facts, "screen"));
    return true;
}
