// What two runs must have in common for their chunks to be merged. It holds no path, and nothing
// that cannot change a result. Merging checks the rest: each function's inputs, bound and code.
#pragma once

#include "tools/options/options.h"

// `announcement` is a worker's `environment` event.
json_t *run_identity(const Options *options, const json_t *announcement);

// Says how `other` differs, in words that follow its name.
bool check_same_identity(const json_t *identity, const json_t *other, Error *error);

// The same for identities as JSON text, which is how a Shard has them.
bool check_same_identity_text(const char *identity, const char *other, Error *error);
