// Finds the functions that C or C++ text defines. No result rests on it being right: a name that it
// misses is skipped, and one that it imagines fails to compile or to bind.
#pragma once

#include "support/text.h"

// Appends their names to `names`, with ", " between. In a preprocessor's output, what system
// headers define is left out.
void scan_definitions(const char *code, Text *names);

// Of the identifier that starts here; 0 if none does.
size_t identifier_length(const char *text);
