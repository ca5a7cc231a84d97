// Files and folders whose names may end in a version, as libm.so.6 and /opt/rocm-7.0.1 do.
#pragma once

#include "support/files.h"

// `path` itself if it exists. Otherwise the one with the highest version among those that add to it
// a dot or a dash, and a number.
bool find_versioned(const char *path, Path found);
