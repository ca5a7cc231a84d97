// What the options of `arrays` mean.
#pragma once

#include "conformance/arrays/array_source.h"

// As they were typed. Any text may be NULL.
typedef struct {
    const char *check, *rtol, *atol, *tol, *steps, *type, *shape;
    bool equal_nan, equal_inf, bitwise, quick, raw;
} ArrayOptions;

bool parse_array_check(const ArrayOptions *options, ulpscope_check *check, Error *error);

// Of the expected array and the actual one; 0 where none is named.
bool parse_array_types(const ArrayOptions *options, ulpscope_type types[2], Error *error);

// With negative dimensions if none is named.
bool parse_array_shape(const ArrayOptions *options, ArrayForm *form, Error *error);
