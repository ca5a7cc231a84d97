// The variants of cuda-math and hip-math, as far as their compilers can show.
#pragma once

#include "providers/base/provider.h"

// Its code for the function is not that of the plain library, and its flags hold `flag`.
void check_variant_differs(PlatformId platform, const char *variant, const char *function,
                           const char *flag);

// Every function that it claims compiles.
void check_variant_compiles(PlatformId platform, const char *variant, int least_count);
