// Each run's summary, kept in a folder beside the results. It only saves time: a summary that is
// missing, damaged or of other contents is made again.
#pragma once

#include "support/error.h"
#include "tools/results/summary.h"

#define SUMMARY_FOLDER ".summaries"

// With `keeps`, a summary that had to be made is stored. Fails as read_results() does.
bool summary_of_file(const char *path, bool keeps, SummaryStore *store, Summary *summary,
                     Error *error);
