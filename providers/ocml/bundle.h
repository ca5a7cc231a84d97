// hip-math, compiled ahead for machines that have no clang or no OCML: a folder with manifest.json,
// and for each target a subfolder with each function's code.
#pragma once

#include "providers/ocml/ocml.h"

#define OCML_BUNDLE_COMMAND "ulpscope build-kernels --provider hip-math"

// $ULPSCOPE_HIP_MATH, else hip-math in the place that bundle_place.h describes.
bool ocml_bundle_folder(Path folder);

bool is_ocml_bundle(const char *folder);

// An Ocml's manifest, with "targets" too. NULL if it has no code for this one.
json_t *ocml_bundle_manifest(const char *folder, const char *target, Error *error);

bool ocml_bundle_read(const char *folder, const json_t *manifest, const Function *function,
                      const char *target, Text *code, Error *error);

typedef struct {
    const char *place;          // as for rocm_find_ocml()
    const char *const *targets; // ends with NULL
    const bool *wanted;         // for each of all_functions(); NULL for all
    const char *folder;
    int threads;
} BundleOrder;

// Returns the new manifest, which may list functions that did not compile: see bundle_build.h.
json_t *ocml_bundle_build(const BundleOrder *order, Error *error);
