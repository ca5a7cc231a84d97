#include "conformance/arrays/device_kernels.h"

#include <stdlib.h>

#include "providers/platforms/gpu/kernel_source.h"
#include "providers/platforms/gpu/rtc.h"

typedef struct {
    void *module, *kernels[2];
} ArrayModule;

typedef struct {
    ArrayModule modules[CHECK_WHOLE + 1][TYPE_LAST + 1][TYPE_LAST + 1];
    ScratchLoan *spare;
} DeviceArrays;

bool device_did(const ulpscope_device *device, int status, const char *what, Error *error) {
    const GpuRuntime *runtime = device->caller.runtime;
    return status == 0 || fail(error, ERROR_FAILED, "%s could not %s: %s", runtime->name, what,
                               runtime->describe(status));
}

bool compile_array_module(PlatformId platform, const char *target, ArrayModuleKey key, Text *code,
                          Error *error) {
    static const char *const NVRTC_FLAGS[] = {"--fmad=false", "--std=c++17", NULL};
    static const char *const HIPRTC_FLAGS[] = {"-ffp-contract=off", "-O3", "-std=c++17", NULL};
    Text source = {0};
    text_print(&source, "#define KIND %d\n#define EXPECTED %d\n#define ACTUAL %d\n", key.kind,
               (int)key.expected, (int)key.actual);
    write_device_source(&source, key.kind == FILL_KIND ? "device_code/arrays/fill_kernel.h"
                                                       : "device_code/arrays/compare_kernel.h");
    const char *const *flags = platform == PLATFORM_CUDA ? NVRTC_FLAGS : HIPRTC_FLAGS;
    bool compiled = source.failed ? fail_for_memory(error)
                                  : rtc_compile(platform, target, &source, flags, code, error);
    text_free(&source);
    return compiled;
}

static void close_arrays(ulpscope_device *device) {
    DeviceArrays *arrays = device->arrays;
    for (int kind = 0; kind <= CHECK_WHOLE; kind++)
        for (int expected = 0; expected <= TYPE_LAST; expected++)
            for (int actual = 0; actual <= TYPE_LAST; actual++)
                if (arrays->modules[kind][expected][actual].module != NULL)
                    device->caller.runtime->unload_module(
                        arrays->modules[kind][expected][actual].module);
    while (arrays->spare != NULL) {
        ScratchLoan *loan = arrays->spare;
        arrays->spare = loan->next;
        device->caller.runtime->release(loan->memory);
        free(loan);
    }
    free(arrays);
}

static bool load_module(ulpscope_device *device, ArrayModuleKey key, ArrayModule *kept,
                        Error *error) {
    const GpuRuntime *runtime = device->caller.runtime;
    ArrayModule loaded = {0};
    Text code = {0};
    bool done = compile_array_module(device->caller.platform, device->caller.device.target, key,
                                     &code, error) &&
                device_did(device, runtime->load_module(&loaded.module, code.bytes),
                           "load the array kernels", error);
    text_free(&code);
    if (!done)
        return false;
    int status = runtime->find_kernel(&loaded.kernels[0], loaded.module,
                                      key.kind == FILL_KIND ? "fill" : "compare");
    if (status == 0 && key.kind != FILL_KIND)
        status = runtime->find_kernel(&loaded.kernels[1], loaded.module, "conclude");
    if (status == 0)
        *kept = loaded;
    else
        runtime->unload_module(loaded.module);
    return device_did(device, status, "find the array kernels", error);
}

static bool find_while_locked(ulpscope_device *device, ArrayModuleKey key, void *kernels[2],
                              Error *error) {
    if (device->arrays == NULL && (device->arrays = calloc(1, sizeof(DeviceArrays))) == NULL)
        return fail_for_memory(error);
    device->close_arrays = close_arrays;
    DeviceArrays *arrays = device->arrays;
    ArrayModule *module = &arrays->modules[key.kind][key.expected][key.actual];
    if (module->module == NULL && !load_module(device, key, module, error))
        return false;
    kernels[0] = module->kernels[0];
    kernels[1] = module->kernels[1];
    return true;
}

bool find_array_kernels(ulpscope_device *device, ArrayModuleKey key, void *kernels[2],
                        Error *error) {
    pthread_mutex_lock(&device->lock);
    bool found = find_while_locked(device, key, kernels, error);
    pthread_mutex_unlock(&device->lock);
    return found;
}

ScratchLoan *borrow_scratch(ulpscope_device *device, Error *error) {
    pthread_mutex_lock(&device->lock);
    DeviceArrays *arrays = device->arrays;
    ScratchLoan *loan = arrays->spare;
    if (loan != NULL)
        arrays->spare = loan->next;
    pthread_mutex_unlock(&device->lock);
    if (loan != NULL)
        return loan;
    loan = malloc(sizeof *loan);
    if (loan == NULL ? fail_for_memory(error)
                     : device_did(device,
                                  device->caller.runtime->allocate((void **)&loan->memory,
                                                                   sizeof(ArrayScratch)),
                                  "allocate memory", error))
        return loan;
    free(loan);
    return NULL;
}

void return_scratch(ulpscope_device *device, ScratchLoan *loan) {
    pthread_mutex_lock(&device->lock);
    DeviceArrays *arrays = device->arrays;
    loan->next = arrays->spare;
    arrays->spare = loan;
    pthread_mutex_unlock(&device->lock);
}
