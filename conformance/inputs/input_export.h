// Writes a run's inputs to a file, in order, for whatever is to record its outputs.
#pragma once

#include "conformance/inputs/inputs.h"

// A .npy file, a raw one, or else text, by the path's ending. "-" is standard output.
bool export_inputs(const Function *function, const InputPlan *plan, const char *path, bool raw,
                   Error *error);
