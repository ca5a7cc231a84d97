// The C compiler of this machine.
#pragma once

#include "support/process.h"

// Starts `command` with the words of $CC, which `words` then holds, or else with cc, gcc or clang.
bool host_compiler(Command *command, Text *words, Error *error);
