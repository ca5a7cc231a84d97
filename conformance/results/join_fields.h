// How each field of a row, a tally or a comparison is joined.
#pragma once

#include <jansson.h>

#include "support/error.h"

// A new object. NULL if a field is damaged, or must be the same in both and is not; the message
// then goes on from the row's name.
json_t *join_fields(const json_t *first, const json_t *second, Error *error);
