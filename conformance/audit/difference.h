// Compares what two ways of judging made of the same results.
#pragma once

#include "conformance/oracle/result.h"

typedef struct {
    char text[160];
} Discrepancy;

// If they differ, *first names the first figure that does: "misrounded is 0, not 292".
bool results_differ(const Result *found, const Result *expected, Discrepancy *first);
bool pairs_differ(const Pair *found, const Pair *expected, Discrepancy *first);
