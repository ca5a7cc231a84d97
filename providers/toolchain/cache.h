// The disk cache of compiled code. It only saves time: a missing, damaged or unwritable cache
// changes no result. It holds about 1 GiB at most, or $ULPSCOPE_CACHE_MB.
#pragma once

#include "support/files.h"

// The key must hold everything that the value depends on.
bool cache_get(const Text *key, Text *value);
void cache_put(const Text *key, const Text *value);

// $ULPSCOPE_CACHE, else $XDG_CACHE_HOME/ulpscope, else ~/.cache/ulpscope.
bool cache_folder(Path folder);
