// The thread's floating-point controls: rounding direction, flushing of subnormals, and traps.
// Code under test may change them, when it is loaded or called; the checker must never run so.
#pragma once

#include <fenv.h>

#include "device_code/rules/measure.h"

typedef femode_t FloatMode;

// IEEE 754's defaults, but for the rounding direction.
void float_mode_reset(Rounding rounding);
void float_mode_round(Rounding rounding);
FloatMode float_mode_now(void);
void float_mode_set(const FloatMode *mode);
bool float_mode_is(const FloatMode *mode);

void clear_exceptions(void);

// As RAISED_* bits.
u32 raised_exceptions(void);
