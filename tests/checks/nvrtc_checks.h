// A sample of every kind of kernel, compiled by an NVRTC for one GPU, which need not be there.
#pragma once

#include "providers/platforms/base/platform.h"

enum { NVRTC_PARTS = 4 };

// The caller has set the variable that leads to the NVRTC of this version.
void check_nvrtc(const char *version, const char *target, int part);

// The checker's parts compile as relocatable code, and their symbols fit each other.
void check_checker_parts(const char *target, const Job *job);
