// The array checks again, as plainly as possible, with libm and long double. It shares no code with
// the library's.
#pragma once

#include <stdbool.h>

#include "conformance/include/ulpscope.h"

typedef struct {
    long double parts[2];
} PlainNumber;

PlainNumber plain_number(ulpscope_type type, const char *address);

typedef struct {
    long double error;
    bool mismatch, warning;
} PlainGrade;

PlainGrade plain_grade(const ulpscope_check *check, const ulpscope_array *expected,
                       const ulpscope_array *actual, uint64_t index);
