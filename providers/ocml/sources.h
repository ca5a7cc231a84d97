// The C++ that is compiled with OCML: our stand-ins for AMD's operations, and what HIP's headers
// put between a C function and the library.
#pragma once

#include "device_code/functions/function.h"
#include "support/text.h"

// device_code/ocml/. Without the models, the approximate instructions are only declared.
void write_operations(Text *source, int back_end, bool with_models);

// Whether HIP has the function, given the text of OCML's IR.
bool hip_has(const char *ir, const Function *function);

// Defines it, with C's signature, under entry_name().
void write_entry(Text *source, const Function *function);

typedef char EntryName[64];
void entry_name(const Function *function, EntryName name);

// _Float16, float or double; NULL for a format that OCML lacks.
const char *entry_type(const Function *function);
