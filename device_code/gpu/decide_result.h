// The part of the checker that holds decide(): see kernel_batch.h.
#pragma once

#include "device_code/check/slow_path.h"
#include "device_code/gpu/kernel_batch.h"

EXPORTED Judgement decide_in_kernel(OperationId operation, const Rule *rule, Input input,
                                    Interval value, u64 got) {
    return decide(kernel_setup(operation, rule), input, value, got);
}
