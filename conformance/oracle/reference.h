// The exact functions, as MPFR computes them.
#pragma once

#include <stdint.h> // before mpfr.h, which then declares its intmax_t functions

#include <mpfr.h>

#include "device_code/functions/function.h"
#include "device_code/rules/measure.h"

typedef struct {
    mpfr_t arguments[MAX_ARITY];
    Format format;     // for nextafter
    Rounding rounding; // for rint, and the sign of a zero sum
} ReferenceArgs;

// Sets `value` to the result rounded toward zero at its precision, which must be 53 bits or more.
// Returns whether that is inexact.
bool reference_value(OperationId operation, mpfr_t value, const ReferenceArgs *given);
