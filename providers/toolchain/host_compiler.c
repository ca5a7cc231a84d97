#include "providers/toolchain/host_compiler.h"

#include "support/files.h"

bool host_compiler(Command *command, Text *words, Error *error) {
    static const char *const NAMES[] = {"cc", "gcc", "clang"};
    Path found;
    if (setting("CC") != NULL) {
        if (!command_add_line(command, setting("CC"), words, error))
            return fail(error, ERROR_UNAVAILABLE, "$CC: %s", error->message);
        return (command->count > 0 && find_program(command->words[0], found)) ||
               fail(error, ERROR_UNAVAILABLE, "$CC is '%s', which names no program", setting("CC"));
    }
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (find_program(NAMES[i], found)) {
            COMMAND_ADD(command, NAMES[i]);
            return true;
        }
    return fail(error, ERROR_UNAVAILABLE, "no C compiler. Install gcc, or set CC");
}
