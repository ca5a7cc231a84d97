// GpuRuntime over the HIP runtime.
#include <pthread.h>
#include <string.h>

#include "providers/platforms/gpu/gpu.h"
#include "providers/platforms/gpu/hip_api.h"
#include "providers/platforms/loader/loader.h"
#include "providers/platforms/loader/toolkit.h"

#define POINTER(Result, name, ...) Result (*name)(__VA_ARGS__);
#define NAME(Result, name, ...) #name,

static struct {
    HIP_ENTRIES(POINTER)
} hip;
static void *library;
static Error load_error;
static Path load_note;

static void load_hip(void) {
    static const ToolkitLibrary RUNTIME = {"libamdhip64.so", "ULPSCOPE_HIP_RUNTIME", "ROCM_PATH",
                                           "/opt/rocm", .usual_root_first = true};
    // From ROCm 6 the headers give hipGetDeviceProperties this name, and the old one is left for
    // old programs.
    static const char RENAMED[] = "hipGetDevicePropertiesR0600";
    const char *names[] = {HIP_ENTRIES(NAME)};
    library = toolkit_load(&RUNTIME, load_note, &load_error);
    if (library == NULL)
        return;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (same_text(names[i], "hipGetDeviceProperties") && own_symbol(library, RENAMED) != NULL)
            names[i] = RENAMED;
    if (!bind_entries(library, names, COUNT_OF(names), &hip, &load_error))
        library = NULL;
}

const char *hip_library_note(void) { return load_note; }

void *hip_library(Error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_hip);
    if (library == NULL)
        error_set(error, ERROR_UNAVAILABLE,
                  "no HIP runtime (%s). Install ROCm (Debian: libamdhip64-dev), or set ROCM_PATH",
                  load_error.message);
    return library;
}

bool hip_version(char *version, size_t size, Error *error) {
    if (hip_library(error) == NULL)
        return false;
    int number = 0;
    if (hip.hipRuntimeGetVersion(&number) == 0)
        print_to(version, size, "%d.%d.%d", number / 10000000, number / 100000 % 100,
                 number % 100000);
    else // without a GPU that call fails, but the file is named libamdhip64.so.5.2.21153
        version_in_name(library, version, size);
    return true;
}

static const char *describe(int status) { return hip.hipGetErrorString((unsigned)status); }

// hipDeviceProp_t has changed its layout between releases. Past the device's name, the only text
// in it that starts with "gfx" is gcnArchName, as in "gfx90a:sramecc+:xnack-".
static unsigned find_target(GpuDevice *device) {
    _Alignas(16) char properties[HIP_PROPERTIES_ROOM + 1] = {0};
    unsigned status =
        hip.hipGetDeviceProperties((struct hipDeviceProp_t *)properties, device->ordinal);
    const char *name =
        memmem(properties + HIP_NAME_SIZE, HIP_PROPERTIES_ROOM - HIP_NAME_SIZE, "gfx", 3);
    if (name != NULL)
        PRINT_TO(device->target, "%.*s", (int)strcspn(name, ":"), name);
    return status;
}

static bool open_device(int ordinal, GpuDevice *device, Error *error) {
    char version[64];
    if (!hip_version(version, sizeof version, error))
        return false;
    PRINT_TO(device->driver, "HIP %s", version);
    int count = 0;
    unsigned status = hip.hipGetDeviceCount(&count);
    if (status == HIP_STATUS_NO_DEVICE || (status == 0 && count == 0))
        return fail(error, ERROR_UNAVAILABLE,
                    "the HIP runtime (%s%s%s) finds no AMD GPU. If there is one, check that "
                    "/dev/kfd exists and that you are in the group 'render'",
                    version, *load_note != '\0' ? "; " : "", load_note);
    device->count = count;
    ordinal = device_among(ordinal, count);
    if (status == 0 && ordinal >= count)
        return fail(error, ERROR_UNAVAILABLE, "there is no HIP device %d: the devices are 0 to %d",
                    ordinal, count - 1);
    if (status == 0 && ordinal == CALLERS_DEVICE)
        status = hip.hipGetDevice(&ordinal);
    device->ordinal = ordinal;
    THEN(status, hip.hipDeviceGetName(device->name, sizeof device->name, ordinal));
    THEN(status, find_target(device));
    if (status != 0)
        return fail(error, ERROR_UNAVAILABLE, "the HIP runtime does not start: %s. Check rocminfo",
                    describe((int)status));
    if (device->target[0] == '\0')
        return fail(error, ERROR_UNAVAILABLE, "the HIP runtime names no gfx architecture for %s",
                    device->name);
    return true;
}

static int enter(const GpuDevice *device) { return (int)hip.hipSetDevice(device->ordinal); }
static int current(GpuDevice *device) { return (int)hip.hipGetDevice(&device->ordinal); }
static int allocate(void **memory, size_t size) { return (int)hip.hipMalloc(memory, size); }
static int release(void *memory) { return (int)hip.hipFree(memory); }

static int locate(const void *address) {
    void *start = NULL;
    size_t size = 0;
    return (int)hip.hipMemGetAddressRange(&start, &size, (void *)address);
}

static int create_stream(void **stream) {
    return (int)hip.hipStreamCreateWithFlags((struct ihipStream_t **)stream,
                                             HIP_STREAM_NON_BLOCKING);
}

static int destroy_stream(void *stream) { return (int)hip.hipStreamDestroy(stream); }
static int wait_for(void *stream) { return (int)hip.hipStreamSynchronize(stream); }

static int upload(void *to, const void *from, size_t size, void *stream) {
    return (int)hip.hipMemcpyHtoDAsync(to, (void *)from, size, stream);
}

static int download(void *to, const void *from, size_t size, void *stream) {
    return (int)hip.hipMemcpyDtoHAsync(to, (void *)from, size, stream);
}

static int copy(void *to, const void *from, size_t size, void *stream) {
    return (int)hip.hipMemcpyDtoDAsync(to, (void *)from, size, stream);
}

static int wait_for_device(void) { return (int)hip.hipDeviceSynchronize(); }

static int free_memory(size_t *bytes) { return (int)hip.hipMemGetInfo(bytes, &(size_t){0}); }

static int load_module(void **module, const void *code) {
    return (int)hip.hipModuleLoadData((struct ihipModule_t **)module, code);
}

static int unload_module(void *module) { return (int)hip.hipModuleUnload(module); }

static int find_kernel(void **kernel, void *module, const char *name) {
    return (int)hip.hipModuleGetFunction((struct ihipModuleSymbol_t **)kernel, module, name);
}

// HIP 5.2 takes arguments only through `extra`.
static int launch_layers(void *kernel, u32 blocks, u32 layers, u32 threads, void *stream,
                         void *arguments, size_t size) {
    void *extra[] = {HIP_EXTRA_BUFFER, arguments, HIP_EXTRA_SIZE, &size, HIP_EXTRA_END};
    return (int)hip.hipModuleLaunchKernel(kernel, blocks, 1, layers, threads, 1, 1, 0, stream, NULL,
                                          extra);
}

static int launch(void *kernel, u32 blocks, u32 threads, void *stream, void *arguments,
                  size_t size) {
    return launch_layers(kernel, blocks, 1, threads, stream, arguments, size);
}

const GpuRuntime HIP_RUNTIME = {
    "HIP",         open_device,     describe,    enter,       allocate, release,
    create_stream, destroy_stream,  wait_for,    upload,      download, load_module,
    unload_module, find_kernel,     launch,      current,     locate,   launch_layers,
    copy,          wait_for_device, free_memory, .link = NULL};
