// --suite: a fixed list of functions, each with its inputs and its tolerance.
#pragma once

#include "conformance/request/request.h"

// Replaces the request's cases by the suite's; if it has any, by those for the same functions.
// Inputs that the request names take the place of the suite's, within the suite's ranges.
// Sets `profile`, unless that is NULL, to the suite's tolerances.
bool load_named_suite(Request *request, const char *name, u32 formats, Profile *profile,
                      Error *error);
