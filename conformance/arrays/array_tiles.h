// Compares two arrays in files, in a few megabytes of memory.
#pragma once

#include "conformance/arrays/array_source.h"

ulpscope_status compare_sources(const ArraySource *expected, const ArraySource *actual,
                                const ulpscope_check *check, ulpscope_answer *answer);
