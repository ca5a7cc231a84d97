// Rows as lines for a test's failure message.
#pragma once

#include <jansson.h>

#include "support/text.h"

void write_row_summary(Text *text, const json_t *row);
