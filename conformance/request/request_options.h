// The options of `run` that choose inputs and rules, for the command line and for the C library.
#pragma once

#include "conformance/request/request.h"

// The defaults, for a request that is all zeros.
void request_start(Request *request);

bool is_request_option(const char *name);

// `name` is as "--random". A switch has no value, and the value must outlive the request.
bool request_set(Request *request, const char *name, const char *value, Error *error);

// Such options in one line, split as a shell does.
bool request_set_all(Request *request, const char *line, Error *error);

// After the last option, and once `searches` is set: gives a search its usual time, and checks that
// its options fit together.
bool finalize_search(Request *request, Error *error);

// After the last option: checks that they fit together, and loads the profile unless it
// `has_rules`.
bool request_finalize(Request *request, bool has_rules, Error *error);

bool parse_count_between(const char *value, u64 low, u64 high, u64 *count, Error *error);
