// What a row was measured under, as JSON: its bound, and its inputs.
#pragma once

#include "conformance/run/step.h"

json_t *bound_json(const Request *request, const Function *function, Rounding rounding);

// Of one tally's parts; of all with INPUT_SET_COUNT.
json_t *generators_json(const Function *function, const InputPlan *plan, InputSet tally);

// What finishing a row needs, and what shows that two pieces belong together.
void rows_set_part(json_t *rows, const Request *request, const Step *step, const InputPlan *plan);
