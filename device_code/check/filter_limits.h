// The errors that the sieve may take without a closer look.
#pragma once

#include "device_code/check/counters.h"

typedef struct {
    double correct_below; // errors under this cannot be the worst
    double wrong_below;   // nor can errors under this break the rule
    double steps;         // a result this many steps off breaks neither the rule nor max_steps
} Limits;

// For the inputs from `offset` on. The cap keeps the sieve's own rounding below its margin.
INLINE Limits limits_from(Counters *counters, Tolerance safe, u32 offset) {
    u64 worst_key = SHARED_READ(u64, counters->worst_key);
    bool wins_ties = (u32)worst_key > place_of_offset(offset);
    double worst = level_threshold((u32)(worst_key >> 32) + wins_ties) * (1 - 0x1p-40);
    u64 max_steps = SHARED_READ(u64, counters->max_steps);
    double steps = max_steps < 1 << 20 ? (double)(u32)max_steps : 0x1p20;
    Limits limits = {worst, safe.ulp < worst ? safe.ulp : worst,
                     safe.steps < steps ? safe.steps : steps};
    return limits;
}
