// The exact functions, as MPFR computes them.
#pragma once

#include <stdint.h> // before mpfr.h, which then declares its intmax_t functions

#include <mpfr.h>

#include "providers/function.h"

// Sets `value` to the result rounded toward zero at its precision. Returns whether that is inexact.
bool reference_value(OperationId operation, mpfr_t value, mpfr_t arguments[MAX_ARITY]);
