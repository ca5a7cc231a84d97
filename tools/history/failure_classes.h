// Whether some classes of fault account for all the violations of a row.
#pragma once

#include "conformance/results/row.h"
#include "generators/portable.h"

// The bit of the class of fault that has this name, or 0.
u32 fault_bit(const char *name);

// `listed` has a bit for each ResultClass. Gives another class that may have a violation, which can
// be "numeric"; or NULL if the row shows that none has.
const char *unlisted_class(u32 listed, const Row *row);
