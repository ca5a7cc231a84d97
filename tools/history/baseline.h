// The run that later ones are held against, until the user names another. A history keeps its name
// in a file of its own.
#pragma once

#include "tools/history/history.h"

// False if the folder names none. Without its own file, the runs' record of it will do. The run
// that is named may be gone.
bool named_baseline(const History *history, const char *folder, Path path);
bool name_baseline(const char *folder, const char *path, Error *error);

bool has_baseline_pointer(const char *folder);

// The name that the latest run with such a record has, or "".
const char *recorded_baseline(const History *history);
