// A GPU provider's code, made without a GPU.
#pragma once

#include "providers/base/provider.h"

// The GPU that the checks compile for: sm_90 or gfx90a, until another is set.
const char *test_target(PlatformId platform);
void use_target(PlatformId platform, const char *target);

// Opens the provider that `options` names, and gets its kernel for that GPU. The code stays valid
// until the next call. Skips the test if a compiler is missing.
bool compiled_kernel(PlatformId platform, const ProviderOptions *options, const char *function,
                     const Kernel **kernel, Error *error);

// Whether the module holds this constant: as text in PTX, and in binary otherwise.
bool holds_float(const Text *code, float value);

// The compiler refuses the GPU `unknown` with advice, and names `known` among those that it has.
void check_unknown_target(PlatformId platform, const char *unknown, const char *known);
