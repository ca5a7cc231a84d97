// Cases that the user lists in a file: text with one case to a line, or a NumPy array.
#pragma once

#include "conformance/files/input_cases.h"

// The content decides the kind of file, which may be a pipe. `reason` says why a row has as many
// columns as the signature has arguments, or is NULL if they are a function's. A bad file is an
// ERROR_USAGE. After a failure there is nothing to free.
bool read_input_file(const char *path, Signature signature, const char *reason, InputFile *file,
                     Error *error);
