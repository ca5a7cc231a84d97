// The table of docs/measurements/hip-math.md, against a run of LLVM's suite.
#pragma once

#include "tests/harness/program.h"

// `outcome` is of one provider, of version 5.2.3 or 6.4.3. Each of its rows must be as the table
// says, and the table's published cell as in tests/data. Returns how many rows there were.
int check_ocml_table(const Outcome *outcome, const char *version);

// The binary16 rows of one argument, which the CPU can do.
void check_small_ocml_rows(const char *place, const char *version);
