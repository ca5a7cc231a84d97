// NVRTC and hipRTC have the math library built in. These write what goes before a user's file, so
// that each name in it means the function that its author meant.
#pragma once

#include "device_code/functions/function.h"
#include "support/text.h"

// Goes before a name, by a macro, to part it from the built-in function of that name.
#define RENAMED "ulpscope_own_"

// __builtin_fmaf and its kind, as far as `code` names them.
void write_gcc_builtins(const char *code, Text *text);

// In C, exp(1.0f) is computed in double. C++, as which the file is compiled, would choose expf.
void write_c_rules(const char *definitions, Text *text);

// A C++ file's exp(__half) may call the built-in exp(float), which renaming would hide.
void write_other_overloads(const Function *function, const char *tested, Text *text);

// Renames the file's functions that have the library's names, and always the one under test: so a
// kernel can reach none but the file's own. This comes last.
void write_renamings(const char *definitions, const char *tested, Text *text);
