// The parts of a cache's key that stand for files.
#pragma once

#include "support/files.h"

// What changes with any write to the file, even one that keeps its size and its time.
void key_add_file(Text *key, const char *path);

// Each file of the folder whose name starts so.
void key_add_files(Text *key, const char *folder, const char *prefix);

// Each environment variable whose name starts so.
void key_add_settings(Text *key, const char *prefix);

// For compilers that cannot list their headers: every file that an #include of `source` might mean,
// however deep and under whatever #if. `flags` ends with NULL.
// False if that cannot be told: the result must then not be cached.
bool key_add_headers(Text *key, const char *source, const char *const *flags);
