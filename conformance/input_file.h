// Cases that the user lists in a file: text with one case to a line, or a NumPy array.
#pragma once

#include "generators/generator.h"
#include "support/error.h"

typedef struct {
    Input *inputs; // malloc'd; bits past the arity are zero
    u64 count;
    u64 rounded_count;       // values that had to be rounded to the format
    char first_rounded[160]; // e.g. "line 3: 0.1 became 0x1.99999ap-4"
} InputFile;

// The content decides the kind of file, which may be a pipe. A bad file is an ERROR_USAGE. After a
// failure there is nothing to free.
bool read_input_file(const char *path, Signature signature, InputFile *file, Error *error);
