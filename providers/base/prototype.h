// The C prototypes of the functions, as text.
#pragma once

#include "device_code/functions/function.h"
#include "support/text.h"

// What the function returns and takes. `value` is the type for function->format, and `integer` that
// of the n in ldexp(x, n).
typedef struct {
    const char *result;
    char parameters[160];
} Prototype;
Prototype prototype_of(const Function *function, const char *value, const char *integer);

// The types that `integer` may be, and then NULL.
const char *const *integer_types(const Function *function);

// "to be tested as expf, my_exp must be float my_exp(float)"
void describe_misfit(const Function *function, const char *symbol, const char *value, Text *text);
