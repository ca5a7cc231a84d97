// A quick reading of an OpenCL C file and its headers, before any compiler runs.
#pragma once

#include "support/files.h"

// Start from {0}. The lists are for list_has().
typedef struct {
    Text used;     // all outside comments and strings
    Text defined;  // as functions
    bool has_more; // a macro, or a header that was not found, may make other names
    int files_read;
    uint64_t checksum; // of their contents
} OpenclNames;

bool opencl_read_names(OpenclNames *names, const char *path, Error *error);
void opencl_read_flag_names(OpenclNames *names, const char *flags);
void opencl_names_free(OpenclNames *names);
