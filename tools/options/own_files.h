// No file that a command writes may be one that it reads.
#pragma once

#include "tools/options/options.h"

bool check_nothing_is_overwritten(const Options *options, Error *error);
