// How the latest few probes or climbs of one kind did, as error levels.
#pragma once

#include "device_code/rules/measure.h"
#include "generators/random.h"

enum { SCORES_KEPT = 16 };

typedef struct {
    u64 count;               // of all that were ever added
    u32 scores[SCORES_KEPT]; // a ring
} Scores;

void scores_add(Scores *scores, u32 score);

// Where a new score would stand, from 0 for the best to 1. Chance breaks ties, and fills in while
// there are few.
double scores_place(const Scores *scores, u32 score, u64 *state);

// NO_LEVEL while there are none. As a floor for the next probe's find, it spares the screen and
// MPFR the inputs that lead for a while, and seldom hides the find.
u32 scores_least(const Scores *scores);

// A probe that found nothing above its floor scores a little less, so that a floor can sink.
INLINE u32 probe_score(bool found, u32 level) { return found ? level : level - level / 32; }

INLINE double draw_fraction(u64 *state) { return (double)(random_next(state) >> 11) * 0x1p-53; }
