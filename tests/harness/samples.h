// Seeded inputs that crowd where screens can go wrong.
#pragma once

#include "device_code/functions/function.h"

// The encoding nearest to a double.
u64 encoding_near(FormatId format, double value);

// Moves along the line of encodings, wrapping at its ends.
u64 stepped(FormatId format, u64 bits, i64 steps);

Input awkward_input(const Function *function, u64 index);

typedef struct {
    char text[160];
} InputText;

InputText input_text(const Function *function, const Input *input);
