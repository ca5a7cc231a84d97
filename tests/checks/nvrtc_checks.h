// A sample of every kind of kernel, compiled by an NVRTC for one GPU, which need not be there.
#pragma once

enum { NVRTC_PARTS = 4 };

// The caller has set the variable that leads to the NVRTC of this version.
void check_nvrtc(const char *version, const char *target, int part);
