// Where kernels that were compiled ahead are kept.
#pragma once

#include "support/files.h"

// Whether this program was put here by cmake --install or a package, and so has no tools/ folder.
bool program_is_installed(void);

// The folder that `variable` names. Else `name` in lib/ulpscope for an installed program, and
// beside any other.
bool bundle_folder(const char *variable, const char *name, Path folder);
