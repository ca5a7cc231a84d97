// Values of one argument at which libraries tend to break, whatever the function.
#pragma once

#include "generators/extended.h"
#include "support/arena.h"
#include "support/text.h"

// A growing list of values. Start from {.arena, .format}.
typedef struct {
    Arena *arena;
    FormatId format;
    LIST_OF(Value);
} ValueList;

// Adds a value and those up to `steps` away on either side.
void values_add(ValueList *values, Value value, int steps);

// The same for a number, truncated, and for its negative.
void values_add_both(ValueList *values, Quad size, int steps);

// Into the order of a sweep, each once.
void values_sort(ValueList *values);
void sort_inputs(Text *inputs, Signature signature);

// The binades that get values of their own, from the least subnormal one. That is all of them, but
// of an extended format's 32,000 only about 700: those near 1 and near a limit, and a sample.
int next_binade(Format format, int exponent);
#define FOR_EACH_BINADE(exponent, format)                                  \
    for (int(exponent) = (format).min_exponent - precision_of(format) + 1; \
         (exponent) <= (format).max_exponent; (exponent) = next_binade(format, exponent))

// Each set includes the one before: about 50 values, about 250, and several in every binade.
typedef enum { SPECIAL_FEW, SPECIAL_SOME, SPECIAL_ALL } SpecialSet;
void add_special_values(ValueList *values, SpecialSet level);

// In every binade, the values nearest to a multiple of pi/2, and of pi.
void add_near_multiples_of_half_pi(ValueList *values);
