#include "providers/platforms/base/platform.h"

static const char *const NAMES[PLATFORM_COUNT] = {"cpu", "cuda", "amdgpu", "opencl"};

const char *platform_name(PlatformId id) { return NAMES[id]; }

bool platform_named(const char *name, PlatformId *id) {
    for (int i = 0; i < PLATFORM_COUNT; i++)
        if (same_text(NAMES[i], name)) {
            *id = (PlatformId)i;
            return true;
        }
    return false;
}

void platform_close(Platform *platform) {
    if (platform->ops != NULL && platform->ops->close != NULL)
        platform->ops->close(platform);
    json_decref(platform->facts);
    *platform = (Platform){0};
}

void job_release(Platform *platform, Job *job) {
    if (platform->ops->unload != NULL)
        platform->ops->unload(platform, job);
    for (int i = 0; i < job->kernel_count; i++)
        text_free(&job->kernels[i].code);
}
