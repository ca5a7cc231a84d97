// Rows of a profile that can never apply. Such a file loads, but its user must hear of it: the
// bound that they wrote is not the one that is checked.
#pragma once

#include "conformance/profiles/profile.h"
#include "support/text.h"

// Appends a line for each row that applies to nothing, or that names a function to which it applies
// in no format, and for each domain on an argument that a function lacks. `tested`, which may be
// NULL, has a flag for each of all_functions(): for those, a row that is hidden in their format
// alone is named too.
void write_profile_notes(const Profile *profile, const char *path, const bool *tested, Text *notes);
