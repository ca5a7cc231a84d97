// system: the C library's libm, and the CPU's arithmetic.
#include <gnu/lib-names.h>

#include "providers/base/operators.h"
#include "providers/cpu_libraries/glibc.h"

static bool open_system(Provider *provider, Error *error) {
    static const char *const NAMES[] = {LIBM_SO, "math/libm.so", NULL};
    Binary *binary = binary_new(provider, error);
    if (binary == NULL)
        return false;
    for (int i = 0; i < function_count(); i++)
        PRINT_TO(binary->symbols[i], "%s", all_functions()[i].symbol);
    return glibc_open(provider, NAMES, error) && require_function(provider, "sin", error);
}

static void *address(Provider *provider, const Function *function) {
    return operator_expression(function) != NULL ? cpu_operator(function)
                                                 : binary_address(provider, function);
}

static bool has(Provider *provider, const Function *function, Rounding rounding, Error *error) {
    return address(provider, function) != NULL ||
           provider_lacks(provider, function, rounding, error);
}

static bool bind(Provider *provider, const Function *function, Kernel *kernel, Error *error) {
    (void)error;
    kernel->address = address(provider, function);
    return true;
}

const ProviderKind SYSTEM_KINDS[] = {
    {.name = "system",
     .summary = "the C library's own libm",
     .platform = PLATFORM_CPU,
     .any_signature = true,
     .path_help = "another libm.so.6 of the running release, or its folder",
     .open = open_system,
     .close = binary_close,
     .has = has,
     .bind = bind},
    {0},
};
