// A diff, as `diff --json` writes it. docs/schema/diff.schema.json describes the fields.
#pragma once

#include <jansson.h>

#include "tools/history/diff.h"

json_t *diff_to_json(const Diff *diff);
