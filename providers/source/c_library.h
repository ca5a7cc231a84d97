// The C library that a C file finds on a GPU: device_code/functions/c_runtime.h, and the vendor's
// math functions.
#pragma once

#include "support/text.h"

#define C_RUNTIME "device_code/functions/c_runtime.h"

bool c_library_has(const char *name);

// Whether it is a math function whose results differ between libraries, as logf's do and fma's not.
bool c_library_approximates(const char *name);

// Defines it, with RENAMED before its name, if it is a math function.
void write_library_function(const char *name, Text *text);
