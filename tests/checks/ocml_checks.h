// What must hold of each version of OCML, off AMD hardware.
#pragma once

#include "providers/ocml/ocml.h"

#define DEBIAN_OCML "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode"

// Opened once, for this CPU. Skips the suite if that version, or clang, is not there.
const Ocml *debian_ocml(void); // 5.2.3
const Ocml *conda_ocml(void);  // 6.4.3, from tools/fetch-rocm-6

// Skips the suite if there is no clang.
const Clang *test_clang(void);

// Every function is as near to MPFR as OCML is meant to be, but for those of `broken`.
void check_ocml_accuracy(const Ocml *ocml, const char *broken);

// The instructions that each function is said to reach are those in AMD's real code for gfx1030, as
// `compiler` makes it.
void check_ocml_fidelity(const Ocml *ocml, const char *compiler);

// Of the function as compiled alone, on awkward_input() for each index below `count`.
void ocml_results(const Ocml *ocml, const Function *function, Push push, u32 count, u64 *results);
