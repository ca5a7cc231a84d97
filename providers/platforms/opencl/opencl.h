// An OpenCL device as a platform. It only evaluates: the CPU makes the inputs, and screens.
#pragma once

#include "providers/platforms/base/platform.h"

bool opencl_open(Platform *platform, int ordinal, Error *error);
