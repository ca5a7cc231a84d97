// The one message of all the audit's checks.
#pragma once

#include "device_code/functions/function.h"
#include "support/error.h"

// Sets an ERROR_INTERNAL, and returns false. `input` may be NULL.
bool audit_failure(Error *error, const Function *function, const Input *input, const char *format,
                   ...) __attribute__((format(printf, 4, 5)));
