#include "providers/llvm/llvm_manifest.h"

#include "providers/toolchain/bundle_place.h"
#include "support/json.h"

const char *llvm_bundle_command(void) {
    return program_is_installed() ? "ulpscope build-kernels --llvm-source CHECKOUT"
                                  : "tools/build-llvm-libm";
}

void llvm_manifest_path(const char *folder, Path path) {
    print_to(path, sizeof(Path), "%s/manifest.json", folder);
}

json_t *llvm_bundle_manifest(const char *folder, Error *error) {
    Path path;
    llvm_manifest_path(folder, path);
    json_t *manifest = json_load_file(path, 0, NULL);
    if (manifest == NULL)
        error_set(error, ERROR_UNAVAILABLE,
                  "its GPU kernels are not built (no readable %s). Run %s%s, or "
                  "name a checkout with --llvm-source",
                  path, llvm_bundle_command(), program_is_installed() ? " --target TARGET" : "");
    return manifest;
}
