// The function's screen, for the loops over a block's inputs and for the checker's other parts. The
// host defines OPERATION and SCREEN(x, y, z, w).
#pragma once

#include "device_code/gpu/block_state.h"
#include "device_code/screens/screens.h"

__shared__ BlockState block_states[PROVIDERS];

INLINE Enclosure enclosure_at(Input input) {
    const Format format = format_of(FORMAT);
    const Rounding rounding = ROUNDING;
#define ARGUMENT(i) format_value(format_of(SIGNATURE.arguments[i]), input.bits[i])
    if (OPERATION == OPERATION_convert)
        return conversion_value(SIGNATURE.result, ARGUMENT(0), format_rest(format, input.bits[0]));
    return SCREEN(ARGUMENT(0), ARGUMENT(1), ARGUMENT(2), ARGUMENT(3));
#undef ARGUMENT
}

INLINE Interval interval_of(Enclosure value) {
    Interval interval = {value.base, value.remainder, value.radius, value.scale};
    return interval;
}

EXPORTED Interval interval_at(Setup, Input input) { return interval_of(enclosure_at(input)); }
