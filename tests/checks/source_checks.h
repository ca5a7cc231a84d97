// --source for a GPU, as far as its compiler can show.
#pragma once

#include "providers/base/provider.h"

void check_own_function_is_compiled(PlatformId platform);
void check_usual_headers(PlatformId platform);
void check_source_refusals(PlatformId platform);
void check_source_changes_are_seen(PlatformId platform);

// Ordinary C. Each number is a case of its table.
enum { C_CASE_COUNT = 23 };
void check_c_fixtures(PlatformId platform);
void check_c_of_several_files(PlatformId platform);
void check_c_case(PlatformId platform, int number);
