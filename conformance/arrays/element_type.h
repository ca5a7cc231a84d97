// The names, sizes and text of the elements of arrays.
#pragma once

#include "conformance/include/ulpscope.h"
#include "device_code/arrays/element.h"

bool is_element_type(ulpscope_type type);

// "f32", "e4m3fnuz", "c64", "u8". These two need a valid type.
const char *element_type_name(ulpscope_type type);
size_t element_type_size(ulpscope_type type);

bool element_type_named(const char *name, ulpscope_type *type);

typedef struct {
    char text[64];
} ElementText;

// An integer in full, or the shortest decimal that reads back as the same double: "0.1", "-inf",
// "nan", "1.5-2i".
ElementText element_text(ulpscope_type type, const uint64_t bits[2]);
ElementText double_text(double value);
