// A binary32 sweep without its screen: the providers' kernels alone, on batches and streams like
// the platform's. No screen can make a sweep faster than this.
#include "device_code/gpu/gpu_launch.h"
#include "providers/platforms/gpu/stream_slots.h"
#include "support/threads.h"
#include "tools/benchmark/benchmark.h"

static double time_kernel(const Kernel *kernel) {
    static void *streams[LARGE_SLOTS];
    static void *results[LARGE_SLOTS];
    require(kernel->takes_steps, "a bundle of kernels is too old to make its own inputs");
    for (int i = 0; i < LARGE_SLOTS && streams[i] == NULL; i++) {
        cuda_must(CUDA_RUNTIME.create_stream(&streams[i]));
        cuda_must(CUDA_RUNTIME.allocate(&results[i], BATCH_INPUTS * sizeof(float)));
    }
    double start = seconds_now();
    for (u64 first = 0; first < 1ULL << 32; first += BATCH_INPUTS) {
        u64 slot = first / BATCH_INPUTS % LARGE_SLOTS;
        u64 arguments[] = {first, (uintptr_t)results[slot], 1ULL << 32 | BATCH_INPUTS}; // step 1
        cuda_must(CUDA_RUNTIME.launch(kernel->entry,
                                      BATCH_INPUTS / BLOCK_THREADS / PROVIDER_THREAD_INPUTS,
                                      BLOCK_THREADS, streams[slot], arguments, sizeof arguments));
    }
    for (int i = 0; i < LARGE_SLOTS; i++)
        cuda_must(CUDA_RUNTIME.wait(streams[i]));
    return seconds_now() - start;
}

// A modelled function has a kernel for each push.
double time_first_stages(const Function *function, Provider provider) {
    Error error;
    if (!provider.kind->has(&provider, function, ROUND_NEAREST, &error))
        return 0;
    bool modelled = provider_fidelity(&provider, function, NULL) == FIDELITY_MODELLED;
    double seconds = 0;
    for (int push = 0; push < (modelled ? PUSH_COUNT : 1); push++) {
        provider.push = (Push)push;
        Kernel kernel = load_on_cuda(&provider, function);
        seconds += time_kernel(&kernel);
        cuda_must(CUDA_RUNTIME.unload_module(kernel.module));
    }
    return seconds;
}
