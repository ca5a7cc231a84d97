// A binary32 sweep without its screen: the same generator and providers' kernels, on batches and
// streams like the platform's. No screen can make a sweep faster than this.
#include "device_code/gpu/gpu_launch.h"
#include "providers/platforms/gpu/gpu.h"
#include "providers/platforms/gpu/kernel_source.h"
#include "support/threads.h"
#include "tools/benchmark/benchmark.h"

enum { STREAMS = 3, BATCH = 1 << 23, MOST_KERNELS = 5, PITCH = (BATCH + BLOCK_INPUTS) * 4 };

typedef struct {
    void *streams[STREAMS], *arrays[STREAMS];
    void *generate;
} Bench;

// A modelled function has a kernel for each push.
static void add_kernels(Provider provider, Job *job) {
    Error error;
    if (!provider.kind->has(&provider, job->function, ROUND_NEAREST, &error))
        return;
    bool modelled = provider_fidelity(&provider, job->function, NULL) == FIDELITY_MODELLED;
    for (int push = 0; push < (modelled ? PUSH_COUNT : 1); push++) {
        provider.push = (Push)push;
        job->kernels[job->kernel_count++] = load_on_cuda(&provider, job->function);
    }
}

// One generator serves every function of one binary32 argument.
static void open_bench(Bench *bench) {
    Job job = {.function = function_named("logf"), .kernel_count = 1};
    Text code = {0};
    Error error;
    void *module = NULL;
    require(compile_checker(PLATFORM_CUDA, cuda_target(), &job, &code, &error), error.message);
    cuda_must(CUDA_RUNTIME.load_module(&module, code.bytes));
    cuda_must(CUDA_RUNTIME.find_kernel(&bench->generate, module, "generate"));
    text_free(&code);
    for (int i = 0; i < STREAMS; i++) {
        cuda_must(CUDA_RUNTIME.create_stream(&bench->streams[i]));
        cuda_must(CUDA_RUNTIME.allocate(&bench->arrays[i], (size_t)(1 + MOST_KERNELS) * PITCH));
    }
}

static double time_job(const Bench *bench, const Job *job) {
    Generator generator = {.ranges = {range_of_all(format_of(FORMAT_F32))}};
    double start = seconds_now();
    for (u64 first = 0; first < 1ULL << 32; first += BATCH) {
        void *stream = bench->streams[first / BATCH % STREAMS];
        char *arrays = bench->arrays[first / BATCH % STREAMS];
        GenerateArguments generate = {
            {{.first = first, .stride = 1, .count = BATCH, .index = first},
             0,
             BATCH,
             arrays,
             PITCH,
             progression_at(&generator, job->function->signature, first, 1, BATCH),
             true,
             job->task.operation},
            generator,
            poison_of(format_of(FORMAT_F32), false),
            (1ULL << job->kernel_count) - 1};
        cuda_must(CUDA_RUNTIME.launch(bench->generate, BATCH / BLOCK_INPUTS, BLOCK_THREADS, stream,
                                      &generate, sizeof generate));
        for (int i = 0; i < job->kernel_count; i++) {
            u64 arguments[] = {(uintptr_t)arrays, (uintptr_t)arrays + (u64)(1 + i) * PITCH, BATCH};
            cuda_must(CUDA_RUNTIME.launch(job->kernels[i].entry,
                                          BATCH / BLOCK_THREADS / PROVIDER_THREAD_INPUTS,
                                          BLOCK_THREADS, stream, arguments, sizeof arguments));
        }
    }
    for (int i = 0; i < STREAMS; i++)
        cuda_must(CUDA_RUNTIME.wait(bench->streams[i]));
    return seconds_now() - start;
}

FirstStages time_first_stages(const Function *function, const Provider *providers, int count) {
    static Bench bench;
    if (bench.generate == NULL)
        open_bench(&bench);
    Job job = {.function = function};
    for (int i = 0; i < count; i++)
        add_kernels(providers[i], &job);
    require(job.kernel_count <= MOST_KERNELS, "too many kernels");
    FirstStages found = {job.kernel_count, job.kernel_count > 0 ? time_job(&bench, &job) : 0};
    for (int i = 0; i < job.kernel_count; i++)
        cuda_must(CUDA_RUNTIME.unload_module(job.kernels[i].module));
    return found;
}
