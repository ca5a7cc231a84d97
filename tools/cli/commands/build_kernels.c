// build-kernels: the second half of tools/build-llvm-libm and tools/build-hip-math.
#include <stdio.h>

#include "providers/base/bundle_build.h"
#include "providers/llvm/llvm_bundle.h"
#include "providers/ocml/bundle.h"
#include "support/json.h"
#include "tools/cli/commands.h"
#include "tools/options/command_line.h"

static bool build_llvm_libm(const Options *options, const char *path, Error *error) {
    const char *checkout = path != NULL ? path : options->request.llvm_source;
    if (checkout == NULL || options->targets[0] == NULL || options->word_count > 0)
        return fail(error, ERROR_USAGE,
                    "build-kernels takes --llvm-source DIR and --target TARGET,..., or else "
                    "--provider hip-math");
    Path folder = "";
    if (options->output != NULL)
        PRINT_TO(folder, "%s", options->output);
    else
        llvm_bundle_folder(folder);
    json_t *manifest =
        llvm_bundle_build(checkout, options->targets, folder, options->request.threads, error);
    if (manifest == NULL)
        return false;
    bool complete = bundle_check_complete(manifest, error);
    printf("llvm-libm %s: %zu kernels for each of %zu targets%s, in %s\n",
           json_text(manifest, "version"), json_array_size(json_object_get(manifest, "functions")),
           json_array_size(json_object_get(manifest, "targets")),
           complete ? "" : ", less those that did not compile", folder);
    json_decref(manifest);
    return complete;
}

// `targets` has room for both, and a NULL.
static bool choose_targets(const Options *options, const char *targets[3], Error *error) {
    bool gpu = options->targets[0] == NULL;
    bool cpu = gpu;
    for (const char *const *name = options->targets; *name != NULL; name++) {
        if (!same_text(*name, NVPTX_TARGET) && !same_text(*name, "cpu"))
            return fail(error, ERROR_USAGE,
                        "unknown target '%s': hip-math is built for " NVPTX_TARGET " and cpu",
                        *name);
        *(same_text(*name, "cpu") ? &cpu : &gpu) = true;
    }
    targets[0] = gpu ? NVPTX_TARGET : cpu_target();
    targets[1] = gpu && cpu ? cpu_target() : NULL;
    targets[2] = NULL;
    return true;
}

static bool choose_wanted(Options *options, bool wanted[MAX_FUNCTIONS], Error *error) {
    Request *request = &options->request;
    bool literal = false;
    for (int i = 0; i < options->word_count; i++)
        if (!choose_functions(request, options->words[i], ~0U, &literal, error))
            return false;
    for (int i = 0; i < request->case_count; i++)
        wanted[request->cases[i].function->index] = true;
    return true;
}

static void report_hip_math(json_t *manifest, const char *folder) {
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(manifest, "targets"), name, value)
        printf("hip-math %s: %zu functions for %s, in %s\n",
               json_text(json_object_get(manifest, "facts"), "version"), json_object_size(value),
               name, folder);
    json_object_foreach(json_object_get(manifest, "functions"), name, value) {
        if (*json_text(value, "refused") != '\0')
            printf("%s is left out: there is no model of %s\n", name, json_text(value, "refused"));
    }
}

static bool build_hip_math(Options *options, const char *path, Error *error) {
    const char *targets[3];
    bool wanted[MAX_FUNCTIONS] = {false};
    Path beside = "";
    ocml_bundle_folder(beside);
    BundleOrder order = {.place = path != NULL ? path : options->request.rocm,
                         .targets = targets,
                         .wanted = options->word_count > 0 ? wanted : NULL,
                         .folder = options->output != NULL ? options->output : beside,
                         .threads = options->request.threads};
    json_t *manifest =
        choose_targets(options, targets, error) && choose_wanted(options, wanted, error)
            ? ocml_bundle_build(&order, error)
            : NULL;
    if (manifest == NULL)
        return false;
    report_hip_math(manifest, order.folder);
    bool complete = bundle_check_complete(manifest, error);
    json_decref(manifest);
    return complete;
}

Status command_build_kernels(Options *options) {
    const Request *request = &options->request;
    ProviderOptions named = {.name = "llvm-libm"};
    if (request->provider_count > 0)
        named = request->providers[0];
    Error error;
    bool built = false;
    if (request->provider_count > 1 || !list_has("llvm-libm hip-math", named.name))
        error_set(&error, ERROR_USAGE, "build-kernels takes one provider: llvm-libm or hip-math");
    else if (same_text(named.name, "hip-math"))
        built = build_hip_math(options, named.path, &error);
    else
        built = build_llvm_libm(options, named.path, &error);
    return built ? STATUS_PASSED : complain(&error);
}
