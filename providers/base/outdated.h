// Tells a user who is testing an old release of a library, whose faults may long be mended.
#pragma once

#include "providers/platforms/base/platform.h"
#include "support/text_map.h"

// Sets the fact "outdated" to a sentence that says how to get a newer release, if the fact
// "version" is two or more major releases behind the newest that this program knows of.
void note_if_outdated(const char *provider, PlatformId platform, TextMap *facts);
