// One reader for each kind of input file. The caller frees the inputs, after a failure too.
#pragma once

#include "conformance/input_file.h"
#include "conformance/input_stream.h"

bool read_text_inputs(InputStream *stream, Signature signature, InputFile *file, Error *error);
bool read_npy_inputs(InputStream *stream, Signature signature, InputFile *file, Error *error);
