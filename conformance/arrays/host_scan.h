// The loop of a comparison in host memory: vectorised, and on several threads if it is long.
#pragma once

#include "conformance/arrays/comparison.h"

// Its indices count within the walk.
ArrayFindings scan_on_host(const Walk *walk, const ArrayComparison *comparison);
