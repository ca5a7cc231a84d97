// Hands out the pieces of a run, and gathers their rows in order.
#pragma once

#include "tools/supervisor/gathered.h"

// Called for each row as it comes, if it is not NULL.
typedef void RowHandler(void *context, const Gathered *gathered, const json_t *row);

// False if the run had to stop, or was interrupted; `gathered` then holds what there was.
bool supervise(const Options *options, RowHandler *handle, void *context, Gathered *gathered,
               Error *error);
