// --edges: the inputs at which libraries break, which random bits almost never reach.
#pragma once

#include "device_code/cpu/cpu_block.h"
#include "device_code/functions/function.h"
#include "support/text.h"

// Appends Inputs, each once, in the order of a sweep. Without `ranges`, of the whole domain.
void list_edges(const Function *function, const IndexedRange ranges[MAX_ARITY], Text *inputs);

// The same inputs, sooner. `screen` is the function's, or NULL.
void list_edges_with(const CpuScreen *screen, const Function *function,
                     const IndexedRange ranges[MAX_ARITY], Text *inputs);

bool input_is_within(const Function *function, const IndexedRange ranges[MAX_ARITY],
                     const Input *input);
