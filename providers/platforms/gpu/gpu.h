// A GPU as a platform, over either vendor's runtime.
#pragma once

#include "providers/platforms/gpu/runtime.h"

bool gpu_open(Platform *platform, const GpuRuntime *runtime, int ordinal, Error *error);

// Of an open GPU.
const GpuRuntime *gpu_runtime_of(const Platform *platform, GpuDevice *device);

// The GPU context of a program that uses us as a library.
typedef struct {
    PlatformId platform;
    const GpuRuntime *runtime;
    GpuDevice device;
} CallerDevice;

// CALLERS_DEVICE takes what is current in this thread; with no CUDA context there, the primary one
// of device 0. Another ordinal takes that device's primary context.
bool caller_device_open(CallerDevice *caller, PlatformId platform, int ordinal, Error *error);

// Makes it this thread's, and notes what was in *before. Returns the runtime's status.
int caller_device_enter(const CallerDevice *caller, GpuDevice *before);
void caller_device_leave(const CallerDevice *caller, const GpuDevice *before);
