#include "tests/harness/toolchains.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/harness/harness.h"

const char *toolchain_file(const char *name) {
    Path below;
    PRINT_TO(below, "../%s", name);
    const char *path = built_file(below);
    if (access(path, F_OK) != 0) {
        char remedy[128];
        PRINT_TO(remedy, "run tools/fetch-toolchain %.*s", (int)strcspn(name, "/"), name);
        skip_test(NEED_CONDA, remedy);
    }
    return path;
}

void use_toolchain(const char *variable, const char *name) {
    setenv(variable, toolchain_file(name), 1);
}
