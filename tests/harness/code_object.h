// Reads an AMD code object's metadata, with llvm-readelf.
#pragma once

#include "support/text.h"

typedef struct {
    Text notes;
} CodeObject;

CodeObject read_code_object(const Text *code, const char *target);

// The kernel's explicit arguments, as "pointer@0 8@8 ": kind or size, and offset.
void check_kernel_arguments(const CodeObject *object, const char *kernel, const char *expected);
