// CUDA's and HIP's runtimes, behind one interface.
#pragma once

#include <string.h>

#include "providers/platforms/base/platform.h"

typedef struct {
    int ordinal, count;
    void *context;
    char name[256], target[64], driver[128];
} GpuDevice;

// In place of an ordinal: the device, and for CUDA the context, that is current in this thread.
enum { CALLERS_DEVICE = -1 };

// All that we ask of a runtime. Functions that return an int return its status, 0 for success.
// Copies and launches are queued on the stream.
typedef struct {
    const char *name;
    bool (*open)(int ordinal, GpuDevice *device, Error *error);
    const char *(*describe)(int status);
    int (*enter)(const GpuDevice *device); // makes it this thread's device
    int (*allocate)(void **memory, size_t size);
    int (*release)(void *memory);
    int (*create_stream)(void **stream);
    int (*destroy_stream)(void *stream);
    int (*wait)(void *stream);
    int (*upload)(void *to, const void *from, size_t size, void *stream);
    int (*download)(void *to, const void *from, size_t size, void *stream);
    int (*load_module)(void **module, const void *code);
    int (*unload_module)(void *module);
    int (*find_kernel)(void **kernel, void *module, const char *name);
    // `arguments` holds the kernel's parameters, laid out like a struct of them.
    int (*launch)(void *kernel, u32 blocks, u32 threads, void *stream, void *arguments,
                  size_t size);
    int (*current)(GpuDevice *device);  // sets what enter() needs to come back to this thread's
    int (*locate)(const void *address); // succeeds if the runtime has memory there
    // As launch(), with `layers` as the grid's third dimension. A kernel that ignores that
    // dimension does all its work so many times.
    int (*launch_layers)(void *kernel, u32 blocks, u32 layers, u32 threads, void *stream,
                         void *arguments, size_t size);
    int (*copy)(void *to, const void *from, size_t size, void *stream); // within the device
    int (*wait_for_device)(void);                                       // for all its streams
    int (*free_memory)(size_t *bytes);
    // Optional. Appends one module, made of relocatable code or of PTX.
    int (*link)(const Text *parts, int count, Text *code);
    // Optional, and then both: host memory that the device can copy from and to by itself.
    int (*allocate_pinned)(void **memory, size_t size);
    int (*release_pinned)(void *memory);
} GpuRuntime;

// Every other form of a module has zeros in its header.
static inline bool is_ptx(const Text *code) {
    return code->size > 0 && strlen(code->bytes) == code->size;
}

// Runs the call unless an earlier one failed.
#define THEN(status, call) ((status) = (status) != 0 ? (status) : (call))

extern const GpuRuntime CUDA_RUNTIME, HIP_RUNTIME;
