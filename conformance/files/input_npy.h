// A NumPy array as cases: a row to a case, or every element if the function takes one argument.
#pragma once

#include <stdio.h>

#include "conformance/files/input_cases.h"

// The caller frees the inputs, after a failure too.
bool read_npy_inputs(FILE *stream, Signature signature, InputFile *file, Error *error);
