// The binades in which a count changed, for when no single input is known.
#pragma once

#include "tools/results/labels.h"

typedef enum { LOCATE_MISROUNDED, LOCATE_VIOLATIONS } LocatedCount;

// As ", at 2^3 <= x < 2^4", or ", in 3 binades and most at 2^3 <= x < 2^4". Empty
// if the rows cannot say: with two arguments, or with fresh inputs among theirs.
Label where_it_changed(const Row *old, const Row *new, LocatedCount count);
