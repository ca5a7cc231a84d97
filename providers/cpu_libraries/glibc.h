// glibc's libm and libmvec: the system's, or another build.
#pragma once

#include "providers/native/binary.h"

// Opens the provider's binary, and notes its version. `names` are the library's as installed, then
// any others, such as that in glibc's build folder.
bool glibc_open(Provider *provider, const char *const *names, Error *error);
