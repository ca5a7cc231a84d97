// Learns a function's shape from MPFR, so that no table has to list its thresholds.
#pragma once

#include "conformance/inputs/special_values.h"
#include "conformance/oracle/oracle.h"
#include "device_code/cpu/cpu_block.h"

typedef struct {
    Task task;
    Oracle oracle;
    const CpuScreen *screen; // NULL at first; it only saves calls of MPFR, and changes no answer
    Placement placed;   // the last result: its reference and its sign, even if it is not `known`
    bool may_oscillate; // then only a few changes are followed far from 1, as for sin(x) > 0
} ThresholdFinder;

void finder_init(ThresholdFinder *finder, const Function *function);
void finder_clear(ThresholdFinder *finder);

// Rounded to nearest.
Value finder_result(ThresholdFinder *finder, const Input *input);

// Not NaN, infinite, zero, 1 or one of the arguments, in size.
bool finder_is_plain(ThresholdFinder *finder, const Input *input);

// Varies one argument of `input` over `points`, which must be sorted. Wherever the kind of result
// changes between two (overflow, underflow, a domain's end, a pole, a zero, the start of a flat
// tail), bisects to the last argument before the change, and adds it to `thresholds`.
void find_thresholds(ThresholdFinder *finder, Input input, int argument, const ValueList *points,
                     ValueList *thresholds);

// The same for the places where a formula changes its branch: where a comparison turns, or fmax,
// fabs and the like have their kink.
void find_branch_changes(const Function *function, Input input, int argument,
                         const ValueList *points, ValueList *thresholds);

// Points that bracket every threshold of a function of one argument.
void add_finder_points(ValueList *points);
