// The method of LLVM's GPU math suite: for each buffer, all host threads make the inputs, the
// GPU evaluates them, and all host threads compare the results with LLVM libc's on the host.
#include <stdlib.h>

#include "device_code/gpu/gpu_launch.h"
#include "providers/platforms/gpu/gpu.h"
#include "support/threads.h"
#include "tools/benchmark/benchmark.h"

enum { BUFFER = 1 << 26 };

typedef struct {
    u64 first;
    int threads;
    u32 *inputs, *outputs;
    float (*reference)(float);
    u64 max_steps[MAX_THREADS];
} HostBuffers;

static u32 share_start(const HostBuffers *buffer, int thread) {
    return (u32)((u64)BUFFER * thread / buffer->threads);
}

static void fill(void *context, int thread) {
    const HostBuffers *buffer = context;
    for (u32 i = share_start(buffer, thread), end = share_start(buffer, thread + 1); i < end; i++)
        buffer->inputs[i] = (u32)encoding_at(format_of(FORMAT_F32), buffer->first + i);
}

static void compare(void *context, int thread) {
    HostBuffers *buffer = context;
    u64 max_steps = buffer->max_steps[thread];
    for (u32 i = share_start(buffer, thread), end = share_start(buffer, thread + 1); i < end; i++) {
        union {
            float value;
            u32 bits;
        } expected = {buffer->reference(bits_float(buffer->inputs[i]))};
        if (classify(format_of(FORMAT_F32), buffer->outputs[i], expected.bits) != CLASS_CORRECT) {
            u64 steps = steps_between(format_of(FORMAT_F32), buffer->outputs[i], expected.bits);
            max_steps = steps > max_steps ? steps : max_steps;
        }
    }
    buffer->max_steps[thread] = max_steps;
}

void benchmark_llvm_method(void) {
    const size_t bytes = BUFFER * sizeof(u32);
    const Function *function = function_named("logf");
    Provider host = open_or_give_up("llvm-libm", PLATFORM_CPU);
    Provider device = open_or_give_up("cuda-math", PLATFORM_CUDA);
    void *kernel = load_on_cuda(&device, function).entry;
    static HostBuffers buffer;
    buffer = (HostBuffers){0,
                           available_cores(),
                           malloc(bytes),
                           malloc(bytes),
                           (float (*)(float))address_or_give_up(&host, function),
                           {0}};
    struct {
        void *inputs, *outputs;
        u64 count;
    } on_device = {NULL, NULL, BUFFER};
    require(buffer.inputs != NULL && buffer.outputs != NULL, "out of memory");
    cuda_must(CUDA_RUNTIME.allocate(&on_device.inputs, bytes));
    cuda_must(CUDA_RUNTIME.allocate(&on_device.outputs, bytes));

    double start = seconds_now();
    for (; buffer.first < 1ULL << 32; buffer.first += BUFFER) {
        run_on_threads(buffer.threads, fill, &buffer);
        cuda_must(CUDA_RUNTIME.upload(on_device.inputs, buffer.inputs, bytes, NULL));
        cuda_must(CUDA_RUNTIME.launch(kernel, BUFFER / BLOCK_THREADS / PROVIDER_THREAD_INPUTS,
                                      BLOCK_THREADS, NULL, &on_device, sizeof on_device));
        cuda_must(CUDA_RUNTIME.download(buffer.outputs, on_device.outputs, bytes, NULL));
        cuda_must(CUDA_RUNTIME.wait(NULL));
        run_on_threads(buffer.threads, compare, &buffer);
    }
    double seconds = seconds_now() - start;
    u64 max_steps = 0;
    for (int i = 0; i < buffer.threads; i++)
        max_steps = buffer.max_steps[i] > max_steps ? buffer.max_steps[i] : max_steps;
    printf("%.2f s for all inputs of cuda-math's logf, at most %lu steps from the host's\n",
           seconds, max_steps);
    free(buffer.inputs);
    free(buffer.outputs);
    provider_close(&host);
    provider_close(&device);
}
