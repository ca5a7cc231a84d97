// Learns a function's shape from MPFR, so that no table has to list its thresholds.
#pragma once

#include "conformance/inputs/special_values.h"
#include "conformance/oracle/oracle.h"

typedef struct {
    Task task;
    Oracle oracle;
} Survey;

void survey_init(Survey *survey, const Function *function);
void survey_clear(Survey *survey);

// Rounded to nearest.
u64 survey_result(Survey *survey, const Input *input);

// Not NaN, infinite, zero, 1 or one of the arguments, in size.
bool survey_is_plain(Survey *survey, const Input *input);

// Varies one argument of `input` over `points`, which must be sorted. Wherever the kind of result
// changes between two (overflow, underflow, a domain's end, a pole, a zero, the start of a flat
// tail), bisects to the last argument before the change, and adds it to `thresholds`.
void find_thresholds(Survey *survey, Input input, int argument, const Values *points,
                     Values *thresholds);

// Points that bracket every threshold of a function of one argument.
void add_survey_points(Values *points);
