// The toolchains that tools/fetch-toolchain puts in the build folder. A suite can use only one of a
// kind, since a compiler is loaded once.
#pragma once

// The absolute path of a file in one, as "hip-6/lib". Skips the test if it is not there.
const char *toolchain_file(const char *name);

// Sets the variable to that.
void use_toolchain(const char *variable, const char *name);
