// What a reference is asked.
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
