// Applies a vector entry point to arrays, so that each result depends on its input alone.
#pragma once

#include "providers/native/vector_abi.h"
#include "providers/platforms/base/platform.h"

// The call must outlive the kernel.
void bind_vector_call(Kernel *kernel, VectorCall *call);
