// What keeps the fast filters exact. A filter only counts a result, so it may take one only if the
// slow path would have done no more: the result must break no rule and beat no record. These
// limits, and the ceiling of the input's cell, say how large an error that allows.
//
// Records only rise, so limits that were read earlier are still safe.
#pragma once

#include "device_code/check/counters.h"

typedef struct {
    double correct_below; // in ulps: an error under this cannot be the worst
    double wrong_below;   // an error under this cannot break the rule either
    double steps;         // a result this many steps off breaks neither the rule nor max_steps
} Limits;

// For the inputs from `offset` on. If the worst input so far comes before them, it wins ties, so
// they may reach its error level. The factor 1 - 2^-40 covers the filter's own rounding. The cap of
// 2^20 steps keeps the errors so small that their rounding is below FILTER_MARGIN.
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
