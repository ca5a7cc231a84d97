// Tells one build of a kernel from another, even where only a header has changed.
#pragma once

#include "providers/platforms/base/platform.h"

// Of its module; or on a CPU, of the shared object that it lies in, without those that this loads.
u64 kernel_checksum(const Kernel *kernel);

// Of our own code that goes into kernels.
u64 wrapper_checksum(void);
