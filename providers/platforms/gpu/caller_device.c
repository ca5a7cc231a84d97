#include "providers/platforms/gpu/caller_device.h"

bool caller_device_open(CallerDevice *caller, PlatformId platform, Error *error) {
    *caller = (CallerDevice){.platform = platform,
                             .runtime = platform == PLATFORM_CUDA ? &CUDA_RUNTIME : &HIP_RUNTIME};
    return caller->runtime->open(CALLERS_DEVICE, &caller->device, error);
}

int caller_device_enter(const CallerDevice *caller, GpuDevice *before) {
    int status = caller->runtime->current(before);
    return status != 0 ? status : caller->runtime->enter(&caller->device);
}

void caller_device_leave(const CallerDevice *caller, const GpuDevice *before) {
    caller->runtime->enter(before);
}
