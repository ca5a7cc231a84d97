#include "providers/platforms/gpu/gpu.h"

#include <pthread.h>
#include <stdlib.h>

#include "device_code/gpu/gpu_launch.h"
#include "device_code/hard/scan_kernel.h"
#include "providers/platforms/gpu/batches.h"
#include "providers/platforms/gpu/kernel_source.h"
#include "providers/platforms/gpu/modules.h"
#include "providers/platforms/gpu/rtc.h"

const GpuRuntime *gpu_runtime_of(const Platform *platform, GpuDevice *device) {
    const Gpu *gpu = platform->state;
    *device = gpu->device;
    return gpu->runtime;
}

static bool gpu_compile(Platform *platform, const Job *job, Error *error) {
    Text code = {0};
    for (const Kernel *kernel = job->kernels; kernel < job->kernels + job->kernel_count; kernel++) {
        if (kernel->kind == KERNEL_MODULE)
            build_provider_module(platform, kernel, &code);
        text_free(&code);
    }
    bool compiled = !job->screened || build_checker(platform, job, &code, error);
    text_free(&code);
    return compiled;
}

static bool load_checker(Platform *platform, Job *job, Error *error) {
    Gpu *gpu = platform->state;
    const GpuRuntime *runtime = gpu->runtime;
    Checker *checker = job->state = calloc(1, sizeof *checker);
    if (checker == NULL)
        return fail_for_memory(error);
    Text code = {0};
    if (!build_checker(platform, job, &code, error)) {
        text_free(&code);
        return false;
    }
    int status = 0;
    StreamSlot *slot = take_slot(gpu, false, &status);
    THEN(status, runtime->load_module(&checker->module, code.bytes));
    THEN(status, runtime->find_kernel(&checker->generate, checker->module, "generate"));
    THEN(status, runtime->find_kernel(&checker->screen, checker->module, "screen"));
    if (job->task.rule.properties.applied != 0)
        THEN(status, runtime->find_kernel(&checker->generate_partners, checker->module,
                                          "generate_partners"));
    THEN(status, runtime->allocate((void **)&checker->rule, sizeof(Rule)));
    THEN(status, runtime->upload(checker->rule, &job->task.rule, sizeof(Rule), slot->stream));
    THEN(status, runtime->wait(slot->stream));
    leave_slot(gpu, slot);
    text_free(&code);
    return gpu_report(gpu, status, "loading the screen", error);
}

static bool gpu_load(Platform *platform, Job *job, Error *error) {
    Gpu *gpu = platform->state;
    int status = gpu->runtime->enter(&gpu->device);
    for (int i = 0; i < job->kernel_count; i++) {
        Kernel *kernel = &job->kernels[i];
        if (kernel->kind == KERNEL_BATCH)
            continue;
        Text code = {0};
        build_provider_module(platform, kernel, &code);
        if (code.failed)
            return fail_for_memory(error);
        THEN(status, gpu->runtime->load_module(&kernel->module, code.bytes));
        text_free(&code);
        THEN(status, gpu->runtime->find_kernel(&kernel->entry, kernel->module, kernel->name));
    }
    return gpu_report(gpu, status, "loading a provider's kernel", error) &&
           (!job->screened || load_checker(platform, job, error));
}

static void gpu_unload(Platform *platform, Job *job) {
    Gpu *gpu = platform->state;
    for (Kernel *kernel = job->kernels; kernel < job->kernels + job->kernel_count; kernel++) {
        retire(gpu, gpu->runtime->unload_module, kernel->module);
        kernel->module = NULL;
    }
    Checker *checker = job->state;
    if (checker != NULL) {
        retire(gpu, gpu->runtime->unload_module, checker->module);
        retire(gpu, gpu->runtime->release, checker->rule);
    }
    free(checker);
    job->state = NULL;
}

static bool load_scanner(Platform *platform, int *status, Error *error) {
    Gpu *gpu = platform->state;
    Text code = {0};
    pthread_mutex_lock(&gpu->lock);
    bool compiled =
        gpu->scan_module != NULL || compile_scanner(platform->id, platform->target, &code, error);
    if (compiled && gpu->scan_module == NULL)
        THEN(*status, gpu->runtime->load_module(&gpu->scan_module, code.bytes));
    if (compiled && gpu->scan_kernel == NULL)
        THEN(*status, gpu->runtime->find_kernel(&gpu->scan_kernel, gpu->scan_module, "scan"));
    pthread_mutex_unlock(&gpu->lock);
    text_free(&code);
    return compiled;
}

static bool gpu_scan(Platform *platform, const Polynomial *polynomial, Candidates *candidates,
                     Error *error) {
    Gpu *gpu = platform->state;
    const GpuRuntime *runtime = gpu->runtime;
    int status = 0;
    StreamSlot *slot = take_slot(gpu, false, &status);
    if (!load_scanner(platform, &status, error))
        status = BATCH_FAILED;
    ScanArguments arguments = {*polynomial, slot->listed};
    u32 blocks = blocks_for((u32)line_count(polynomial), SCAN_BLOCK_THREADS * SCAN_THREAD_LINES);
    THEN(status,
         runtime->upload(slot->listed, candidates, offsetof(Candidates, offsets), slot->stream));
    THEN(status, runtime->launch(gpu->scan_kernel, blocks, SCAN_BLOCK_THREADS, slot->stream,
                                 &arguments, sizeof arguments));
    THEN(status, runtime->wait(slot->stream));
    THEN(status, runtime->download(candidates, slot->listed, sizeof *candidates, slot->stream));
    THEN(status, runtime->wait(slot->stream));
    leave_slot(gpu, slot);
    return gpu_report(gpu, status, "scanning for hard cases", error);
}

static void gpu_close(Platform *platform) {
    Gpu *gpu = platform->state;
    if (gpu->scan_module != NULL && gpu->runtime->enter(&gpu->device) == 0)
        gpu->runtime->unload_module(gpu->scan_module);
    free_slots(gpu);
    free(gpu);
}

bool gpu_open(Platform *platform, const GpuRuntime *runtime, int ordinal, Error *error) {
    static const PlatformOps OPS = {gpu_compile,  gpu_load,  gpu_unload, gpu_screen,
                                    gpu_evaluate, gpu_close, gpu_scan,   gpu_time};
    Gpu *gpu = platform->state = calloc(1, sizeof *gpu);
    if (gpu == NULL)
        return fail_for_memory(error);
    gpu->runtime = runtime;
    gpu->device.ordinal = ordinal;
    pthread_mutex_init(&gpu->lock, NULL);
    pthread_cond_init(&gpu->vacancy, NULL);
    platform->ops = &OPS;
    const RtcInfo *compiler =
        runtime->open(ordinal, &gpu->device, error) ? rtc_open(platform->id, error) : NULL;
    if (compiler == NULL)
        return false;
    PRINT_TO(platform->target, "%s", gpu->device.target);
    platform->can_screen = true;
    platform->device_count = gpu->device.count;
    platform->span_size = SPAN_INPUTS;
    platform->block_size = BLOCK_INPUTS;
    platform->useful_threads = LARGE_SLOTS + 1;
    json_object_update_new(platform->facts,
                           json_pack("{s:s, s:i, s:s, s:s, s:s}", "device", gpu->device.name,
                                     "ordinal", gpu->device.ordinal, "target", gpu->device.target,
                                     "driver", gpu->device.driver, "compiler", compiler->name));
    return true;
}

bool caller_device_open(CallerDevice *caller, PlatformId platform, int ordinal, Error *error) {
    *caller = (CallerDevice){platform,
                             .runtime = platform == PLATFORM_CUDA ? &CUDA_RUNTIME : &HIP_RUNTIME};
    return caller->runtime->open(ordinal, &caller->device, error);
}

int caller_device_enter(const CallerDevice *caller, GpuDevice *before) {
    int status = caller->runtime->current(before);
    return THEN(status, caller->runtime->enter(&caller->device));
}

void caller_device_leave(const CallerDevice *caller, const GpuDevice *before) {
    caller->runtime->enter(before);
}
