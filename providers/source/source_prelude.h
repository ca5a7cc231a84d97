// What goes before a user's file under NVRTC or hipRTC.
#pragma once

#include "providers/platforms/base/platform.h"

// These compilers have none of the usual headers. Each vendor's stand in for the other's where the
// names agree. This writes them into `folder` and its subfolder hip. With ULPSCOPE_SCAN defined
// they are all but empty, for a host's preprocessor.
bool source_headers_write(const char *folder, PlatformId platform, Error *error);

// What must come before the user's `code`, which is preprocessed if that could be done.
void source_headers_prelude(const char *code, Text *prelude);

// The types that may hold the format, the most usual first, and then NULL. A conversion may also
// have binary16 as its bits.
const char *const *source_value_types(PlatformId platform, FormatId format, bool converts,
                                      const char *code);

// They have the math library built in. The rest makes each name in the file mean the function that
// its author meant.

// Goes before a name, by a macro, to part it from the built-in function of that name.
#define RENAMED "ulpscope_own_"

// Defines `prefix` and its name as a call of the built-in function, on values of `type`.
void write_forwarder(const Function *function, const char *prefix, const char *type,
                     const char *more_parameters, Text *text);

// __builtin_fmaf and its kind, as far as `code` names them.
void write_gcc_builtins(const char *code, Text *text);

// In C, exp(1.0f) is computed in double. C++, as which the file is compiled, would choose expf.
void write_c_rules(const char *definitions, Text *text);

// A C++ file's exp(__half) may call the built-in exp(float), which renaming would hide.
void write_other_overloads(const Function *function, const char *tested, Text *text);

// Renames the file's functions that have the library's names, and always the one under test: so a
// kernel can reach none but the file's own. This comes last.
void write_renamings(const char *definitions, const char *tested, Text *text);
