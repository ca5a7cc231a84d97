// The exact functions, as MPFR computes them.
#pragma once

#include "conformance/oracle/reference_args.h"

// Sets `value` to the result rounded toward zero at its precision, which must be 53 bits or more.
// Returns whether that is inexact.
bool reference_value(const Function *function, mpfr_t value, const ReferenceArgs *given);
