// The boxes that random inputs are drawn from, for the distributions other than plain bits.
#pragma once

#include "device_code/cpu/cpu_block.h"
#include "device_code/functions/function.h"

// Uniform over the real values of the ranges, as far as those are finite.
void boxes_by_value(const Function *function, const IndexedRange ranges[MAX_ARITY],
                    Box boxes[BOX_COUNT]);

// Seven in eight lie where the result is not trivial; the rest are the whole ranges.
// `screen` is the function's, or NULL; it only saves time.
void boxes_in_focus(const CpuScreen *screen, const Function *function,
                    const IndexedRange ranges[MAX_ARITY], Box boxes[BOX_COUNT]);
