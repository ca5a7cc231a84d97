// All that a run or an evaluation is asked to do.
#pragma once

#include "conformance/inputs.h"
#include "conformance/profile.h"
#include "providers/provider.h"

enum { MAX_PROVIDERS = 32 };

typedef struct {
    const Function *functions[FUNCTION_COUNT];
    int function_count;
    const char *providers[MAX_PROVIDERS]; // NAME, NAME:PLATFORM or all
    int provider_count;
    ProviderOptions provider_options;
    Profile profile;
    bool roundings[ROUNDING_COUNT];
    bool mpfr_only;
    int threads, device;
    InputRequest inputs;
    // If set, the one input to evaluate, in place of `inputs`.
    const char *arguments[MAX_ARITY];
    int argument_count;
} Request;

// Adds the functions that a name, a pattern or "all" chooses, within `formats` (a bit for each).
// *literal says whether it was a plain name.
bool choose_functions(Request *request, const char *word, u32 formats, bool *literal, Error *error);

// Finds what is wrong with a request before anything runs.
bool check_request(const Request *request, Error *error);

bool parse_input(const Request *request, const Function *function, Input *input, Error *error);

Task task_for(const Request *request, const Function *function, Rounding rounding);
