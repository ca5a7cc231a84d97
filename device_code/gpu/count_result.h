// The part of the checker that holds count_input(): see kernel_batch.h.
#pragma once

#include "device_code/check/slow_path.h"
#include "device_code/gpu/kernel_batch.h"

EXPORTED void count_result(OperationId operation, const Rule *rule, Findings *findings,
                           const UndecidedInput *result) {
    count_input(kernel_setup(operation, rule), findings, result);
}
