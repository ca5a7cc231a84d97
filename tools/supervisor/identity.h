// What two runs must have in common for their chunks to be joined. It holds no path, and nothing
// that cannot change a result. Joining checks the rest: each function's inputs, bound and code.
#pragma once

#include "tools/options/options.h"

// `announcement` is a worker's `environment` event.
json_t *run_identity(const Options *options, const json_t *announcement);

// Says how `other` differs, in words that follow its name.
bool check_same_identity(const json_t *identity, const json_t *other, Error *error);
