// Values of one argument at which libraries tend to break, whatever the function.
#pragma once

#include "generators/range.h"
#include "support/text.h"

// A growing list of encodings. Start from {format}.
typedef struct {
    FormatId format;
    Text bytes;
} ValueList;

size_t values_count(const ValueList *values);
u64 value_at(const ValueList *values, size_t index);

// Adds an encoding and those up to `steps` away on either side.
void values_add(ValueList *values, u64 bits, int steps);

// The same for a number, truncated, and for its negative.
void values_add_both(ValueList *values, double size, int steps);

// Into the order of a sweep, each once.
void values_sort(ValueList *values);

// Each set includes the one before: about 50 values, about 250, and several in every binade.
typedef enum { SPECIAL_FEW, SPECIAL_SOME, SPECIAL_ALL } SpecialSet;
void add_special_values(ValueList *values, SpecialSet level);

// In every binade, the values nearest to a multiple of pi/2, and of pi.
void add_near_multiples_of_half_pi(ValueList *values);
