// doctor --self-test: a report that can be pasted into a bug.
#pragma once

#include "tools/options/options.h"

bool check_self_test_options(const Options *options, Error *error);

// Tests each platform in a process of its own, and prints each check as it ends. That process is
// forked, so this one must have no threads and no device yet. Gives the "self_test" of the JSON.
json_t *run_self_test(const Options *options);

// Prints the last lines.
Status conclude_self_test(const Options *options, const json_t *self_test);
