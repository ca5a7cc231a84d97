// Finds and loads a library of ROCm or of the CUDA toolkit, of whatever release.
#pragma once

#include "support/files.h"

typedef struct {
    const char *name;          // with no version, as "libnvrtc.so"
    const char *file_variable; // may name the very file
    const char *root_variable; // may name the toolkit's root
    const char *usual_root;    // which may be followed by a version
    bool usual_root_first;     // it comes before the folders of the system's loader
    const char *other_name;    // optional: a soname that does not end in a single number
} ToolkitLibrary;

// The first that exists is taken. If it does not load, that is an error, since another release in
// its place would be tested unasked. If the root that the user names has no such file, `note` says
// what was taken instead; otherwise it is empty.
void *toolkit_load(const ToolkitLibrary *wanted, Path note, Error *error);

// The library of this name, and of any version, in the folder of `file`.
bool find_beside(const char *file, const char *name, Path found);

// What follows ".so." in the real name of a loaded library; or "unknown".
void version_in_name(void *library, char *version, size_t size);
