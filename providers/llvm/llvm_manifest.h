// The file that says what a folder of LLVM's kernels holds: see llvm_bundle.h.
#pragma once

#include <jansson.h>

#include "providers/platforms/base/platform.h"
#include "support/files.h"

void llvm_manifest_path(const char *folder, Path path);

// Version, compiler, flags, "targets" and "functions". NULL if there is no bundle.
json_t *llvm_bundle_manifest(const char *folder, Error *error);

bool llvm_is_bundle_for(const char *folder, PlatformId platform);

// What this program's user runs to make one, but for its --target.
const char *llvm_bundle_command(void);
