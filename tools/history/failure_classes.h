// Whether some classes of fault account for all the violations of a row.
#pragma once

#include <jansson.h>

// `listed` has a key for each class. Gives another class that may have a violation, which can be
// "numeric"; or NULL if the row shows that none has.
const char *unlisted_class(const json_t *listed, const json_t *row);
