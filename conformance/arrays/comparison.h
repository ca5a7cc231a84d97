// The state of a comparison of two arrays.
#pragma once

#include "conformance/arrays/view.h"

// It owns no memory.
typedef struct {
    CheckForm form;
    CheckLimits limits;
    ulpscope_type expected, actual;
    int dimensions;
    int64_t shape[ULPSCOPE_MAX_DIMENSIONS];
    u64 elements, added;
    ArrayFindings findings;
} ArrayComparison;
