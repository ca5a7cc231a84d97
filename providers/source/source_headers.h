// The usual headers, for a user's file under NVRTC or hipRTC, which have none. Each vendor's
// headers stand in for the other's where the names agree.
#pragma once

#include "providers/platforms/base/platform.h"

// Writes them into `folder`. With ULPSCOPE_SCAN defined they are all but empty, for a host's
// preprocessor.
bool source_headers_write(const char *folder, PlatformId platform, Error *error);

// Leaves `folder` without subfolders.
void source_headers_remove(const char *folder);

// What must come before the user's `code`, which is preprocessed if that could be done.
void source_headers_prelude(const char *code, Text *prelude);

// The types that may hold the format, the most usual first, and then NULL.
const char *const *source_value_types(PlatformId platform, FormatId format, const char *code);
