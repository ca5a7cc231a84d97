#include "conformance/audit/failure.h"

#include <stdarg.h>
#include <stdio.h>

#include "conformance/oracle/numbers.h"
#include "support/text.h"

bool audit_failure(Error *error, const Function *function, const Input *input, const char *format,
                   ...) {
    char finding[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding, sizeof finding, format, arguments);
    va_end(arguments);
    Text place = {0};
    for (int i = 0; input != NULL && i < function->signature.arity; i++)
        text_print(&place, "%s%s", i == 0 ? " at " : ", ",
                   replay_text(function->signature.arguments[i], input->bits[i]).text);
    error_set(error, ERROR_INTERNAL,
              "internal error: the audit found the screen of %s wrong%s: %s. The fault is in "
              "ulpscope, its compiler or the device, not in the library. Please report it, with "
              "the output of "
              "'ulpscope doctor --self-test'. Until it is mended, use --oracle mpfr",
              function->name, text_string(&place), finding);
    text_free(&place);
    return false;
}
