// add, sub, mul, div and recip, which C has as operators: the CPU's own arithmetic.
#pragma once

#include "device_code/functions/function.h"

// NULL for any other function.
void *cpu_operator(const Function *function);

// The same for a GPU compiler: "a + b" and so on, in terms of a and b.
const char *operator_expression(const Function *function);
