// Whether ulpscope itself works on a platform. Its checker is compiled by the machine's own
// compiler and runs on its device, and we have tried few of those.
#pragma once

#include "providers/platforms/base/platform.h"

// Called after each check, with what it covered or else why it failed.
typedef void SelfTestListener(void *context, const char *name, bool passed, const char *detail);

// `cpu` is needed for any platform, and may be the same.
void self_test(Platform *platform, Platform *cpu, int device, SelfTestListener *listener,
               void *context);
