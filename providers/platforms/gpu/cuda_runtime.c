// GpuRuntime over the CUDA driver.
#include <pthread.h>
#include <string.h>

#include "providers/platforms/gpu/cuda_api.h"
#include "providers/platforms/gpu/gpu.h"
#include "providers/platforms/loader/loader.h"
#include "providers/platforms/loader/toolkit.h"

#define POINTER(name, ...) unsigned (*name)(__VA_ARGS__);
#define NAME(name, ...) #name,

static struct {
    CUDA_ENTRIES(POINTER)
} cuda;
static void *library;
static Error load_error;

static void load_driver(void) {
    static const char *const NAMES[] = {CUDA_ENTRIES(NAME)};
    library = load_runtime("ULPSCOPE_CUDA_DRIVER", "libcuda.so.1", &load_error);
    if (library != NULL && !bind_entries(library, NAMES, COUNT_OF(NAMES), &cuda, &load_error))
        library = NULL;
}

static const char *describe(int status) {
    const char *text = NULL;
    cuda.cuGetErrorString((unsigned)status, &text);
    return text != NULL ? text : "unknown CUDA error";
}

// The driver's release is only to be had from its file name, libcuda.so.580.65.06.
static void describe_driver(GpuDevice *device) {
    int version = 0;
    cuda.cuDriverGetVersion(&version);
    char release[64];
    version_in_name(library, release, sizeof release);
    PRINT_TO(device->driver, "%s (CUDA %d.%d)", release, version / 1000, version % 1000 / 10);
}

static bool open_device(int ordinal, GpuDevice *device, Error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_driver);
    if (library == NULL)
        return fail(error, ERROR_UNAVAILABLE,
                    "no CUDA driver (%s). It takes an NVIDIA GPU and NVIDIA's driver",
                    load_error.message);
    int count = 0;
    unsigned status = cuda.cuInit(0);
    THEN(status, cuda.cuDeviceGetCount(&count));
    if (status == CUDA_STATUS_NO_DEVICE || (status == 0 && count == 0))
        return fail(
            error, ERROR_UNAVAILABLE,
            "the CUDA driver finds no NVIDIA GPU. Check nvidia-smi and CUDA_VISIBLE_DEVICES");
    device->count = count;
    ordinal = device_among(ordinal, count);
    if (status == 0 && ordinal >= count)
        return fail(error, ERROR_UNAVAILABLE, "there is no CUDA device %d: the devices are 0 to %d",
                    ordinal, count - 1);
    int handle = 0;
    int major = 0;
    int minor = 0;
    struct CUctx_st *context = NULL;
    if (status == 0 && ordinal == CALLERS_DEVICE)
        status = cuda.cuCtxGetCurrent(&context);
    if (status == 0)
        status = context != NULL ? cuda.cuCtxGetDevice(&handle)
                                 : cuda.cuDeviceGet(&handle, ordinal < 0 ? 0 : ordinal);
    device->ordinal = ordinal == CALLERS_DEVICE ? handle : ordinal;
    THEN(status, cuda.cuDeviceGetName(device->name, sizeof device->name, handle));
    THEN(status, cuda.cuDeviceGetAttribute(&major, CUDA_ATTRIBUTE_MAJOR, handle));
    THEN(status, cuda.cuDeviceGetAttribute(&minor, CUDA_ATTRIBUTE_MINOR, handle));
    if (context == NULL)
        THEN(status, cuda.cuDevicePrimaryCtxRetain(&context, handle));
    if (status != 0)
        return fail(error, ERROR_UNAVAILABLE,
                    "the CUDA driver does not start: %s. Check nvidia-smi", describe((int)status));
    device->context = context;
    PRINT_TO(device->target, "sm_%d%d", major, minor);
    describe_driver(device);
    return true;
}

static int enter(const GpuDevice *device) { return (int)cuda.cuCtxSetCurrent(device->context); }

static int current(GpuDevice *device) {
    return (int)cuda.cuCtxGetCurrent((struct CUctx_st **)&device->context);
}

static int allocate(void **memory, size_t size) {
    unsigned long long address = 0;
    unsigned status = cuda.cuMemAlloc_v2(&address, size);
    memcpy((void *)memory, &address, sizeof *memory);
    return (int)status;
}

static int release(void *memory) { return (int)cuda.cuMemFree_v2((uintptr_t)memory); }

static int allocate_pinned(void **memory, size_t size) {
    return (int)cuda.cuMemAllocHost_v2(memory, size);
}

static int release_pinned(void *memory) { return (int)cuda.cuMemFreeHost(memory); }

static int locate(const void *address) {
    unsigned long long on_device = 0;
    return (int)cuda.cuPointerGetAttribute(&on_device, CUDA_POINTER_ON_DEVICE, (uintptr_t)address);
}

static int create_stream(void **stream) {
    return (int)cuda.cuStreamCreate((struct CUstream_st **)stream, CUDA_STREAM_NON_BLOCKING);
}

static int destroy_stream(void *stream) { return (int)cuda.cuStreamDestroy_v2(stream); }
static int wait_for(void *stream) { return (int)cuda.cuStreamSynchronize(stream); }

static int upload(void *to, const void *from, size_t size, void *stream) {
    return (int)cuda.cuMemcpyHtoDAsync_v2((uintptr_t)to, from, size, stream);
}

static int download(void *to, const void *from, size_t size, void *stream) {
    return (int)cuda.cuMemcpyDtoHAsync_v2(to, (uintptr_t)from, size, stream);
}

static int copy(void *to, const void *from, size_t size, void *stream) {
    return (int)cuda.cuMemcpyDtoDAsync_v2((uintptr_t)to, (uintptr_t)from, size, stream);
}

static int wait_for_device(void) { return (int)cuda.cuCtxSynchronize(); }

static int free_memory(size_t *bytes) { return (int)cuda.cuMemGetInfo_v2(bytes, &(size_t){0}); }

static int link_parts(const Text *parts, int count, Text *code) {
    struct CUlinkState_st *state = NULL;
    void *linked = NULL;
    size_t size = 0;
    unsigned status = cuda.cuLinkCreate_v2(0, NULL, NULL, &state);
    for (const Text *part = parts; part < parts + count; part++) {
        bool is_text = is_ptx(part); // whose size counts its terminator
        THEN(status,
             cuda.cuLinkAddData_v2(state, is_text ? CUDA_INPUT_PTX : CUDA_INPUT_CUBIN, part->bytes,
                                   part->size + is_text, "part", 0, NULL, NULL));
    }
    if (THEN(status, cuda.cuLinkComplete(state, &linked, &size)) == 0)
        text_append(code, linked, size);
    if (state != NULL)
        cuda.cuLinkDestroy(state);
    return (int)status;
}

static int load_module(void **module, const void *code) {
    return (int)cuda.cuModuleLoadData((struct CUmod_st **)module, code);
}

static int unload_module(void *module) { return (int)cuda.cuModuleUnload(module); }

static int find_kernel(void **kernel, void *module, const char *name) {
    return (int)cuda.cuModuleGetFunction((struct CUfunc_st **)kernel, module, name);
}

static int launch_layers(void *kernel, u32 blocks, u32 layers, u32 threads, void *stream,
                         void *arguments, size_t size) {
    void *extra[] = {CUDA_EXTRA_BUFFER, arguments, CUDA_EXTRA_SIZE, &size, CUDA_EXTRA_END};
    return (int)cuda.cuLaunchKernel(kernel, blocks, 1, layers, threads, 1, 1, 0, stream, NULL,
                                    extra);
}

static int launch(void *kernel, u32 blocks, u32 threads, void *stream, void *arguments,
                  size_t size) {
    return launch_layers(kernel, blocks, 1, threads, stream, arguments, size);
}

const GpuRuntime CUDA_RUNTIME = {
    "CUDA",        open_device,     describe,    enter,      allocate,        release,
    create_stream, destroy_stream,  wait_for,    upload,     download,        load_module,
    unload_module, find_kernel,     launch,      current,    locate,          launch_layers,
    copy,          wait_for_device, free_memory, link_parts, allocate_pinned, release_pinned};
