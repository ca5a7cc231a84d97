// Whether all that was asked for ran.
#pragma once

#include "support/text_list.h"
#include "tools/supervisor/supervisor.h"

// Appends a text to `gaps` for each function or provider that was named and was only skipped. A row
// that is an error says why itself.
bool ran_everything(const Options *options, const Gathered *gathered, TextList *gaps);
