// The binades in which a count changed, for when no single input is known.
#pragma once

#include "tools/results/labels.h"

// As ", at 2^3 <= x < 2^4 and in 2 more binades", for the count "misrounded" or "violations". Empty
// if the rows cannot say: with two arguments, or with fresh inputs among theirs.
Label where_it_changed(const json_t *old, const json_t *new, const char *count);
