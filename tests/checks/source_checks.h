// --source for a GPU, as far as its compiler can show.
#pragma once

#include "providers/base/provider.h"

void check_own_function_is_compiled(PlatformId platform);
void check_usual_headers(PlatformId platform);
void check_source_refusals(PlatformId platform);
void check_source_changes_are_seen(PlatformId platform);
