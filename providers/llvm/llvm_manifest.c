#include "providers/llvm/llvm_manifest.h"

#include "providers/toolchain/bundle_place.h"
#include "providers/toolchain/clang.h"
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

bool llvm_is_bundle_for(const char *folder, PlatformId platform) {
    Error ignored;
    json_t *manifest = llvm_bundle_manifest(folder, &ignored);
    const json_t *targets = json_object_get(manifest, "targets");
    bool has_nvptx = json_has_text(targets, NVPTX_TARGET);
    bool has_amd = json_array_size(targets) > (has_nvptx ? 1U : 0U);
    json_decref(manifest);
    return platform == PLATFORM_CUDA ? has_nvptx : platform == PLATFORM_AMDGPU && has_amd;
}
