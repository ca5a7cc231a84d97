// A review, as text for a terminal or cron's mail.
#pragma once

#include "tools/cli/review.h"

void print_changes(const Diff *diff, const char *since, bool only_regressions);

// The failures that are not known, and with `errors` what could not run; then known failures that
// now pass, and the problems.
void print_row_statuses(const Review *review, bool failures, bool errors);
