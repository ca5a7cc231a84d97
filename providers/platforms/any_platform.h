// Opens a platform of any kind.
#pragma once

#include "providers/platforms/base/platform.h"

bool platform_open(Platform *platform, PlatformId id, int device, Error *error);
