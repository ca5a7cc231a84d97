// Rows as lines for a test's failure message.
#pragma once

#include "conformance/results/row.h"
#include "support/text.h"

void write_row_summary(Text *text, const Row *row);
