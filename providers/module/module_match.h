// Which kernel of a module is meant for a function, and whether it fits.
#pragma once

#include "providers/base/provider.h"
#include "providers/module/module_file.h"

// NULL with ERROR_ABSENT if there is none, and with ERROR_FAILED if it does not fit.
const ModuleKernel *module_match(const ModuleFile *module, const Provider *provider,
                                 const Function *function, Error *error);
