// Where a ROCm keeps OCML's bitcode, and which version that is.
#pragma once

#include "support/files.h"

enum { MAX_OCML_FILES = 16 };

typedef struct {
    Path files[MAX_OCML_FILES]; // real paths, the newest version first
    int count;
    bool is_named; // by the user, and then there is one
} OcmlFiles;

// `place` is a ROCm's root, a conda prefix, the bitcode's folder or ocml.bc itself. If it is NULL:
// $ROCM_PATH's, or else those of /opt/rocm*, of rocm-6 beside the program, and of the system.
bool rocm_find_ocml(const char *place, OcmlFiles *found, Error *error);

// From the records of whatever installed that very file; else "unknown". The bitcode does not say.
enum { ROCM_VERSION_SIZE = 64 };
void rocm_version(const char *file, char version[ROCM_VERSION_SIZE]);
