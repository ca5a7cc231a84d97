// Shared libraries, loaded at run time.
#pragma once

#include "providers/platforms/loader/float_mode.h"
#include "support/files.h"

// Leaves the floating-point mode as it was. The library's calls of its own functions stay its own,
// rather than going to the system's. `its_mode`, if not NULL, gets the mode that loading set.
void *load_under_test(const char *path, FloatMode *its_mode, Error *error);

// Where the system has a library. dlopen() of the bare name would instead answer with any other
// build of it that is already loaded.
bool find_installed_library(const char *name, Path path);

// errno as code under test sees it, which may have a C library of its own.
void clear_errno(void);
int errno_under_test(void);

// NULL unless the library itself defines it: dlsym alone would also search its dependencies.
void *own_symbol(void *library, const char *name);

// The file that the variable `override` names, or else the first of `names` that loads.
void *load_runtime(const char *override, const char *const *names, Error *error);

// Looks up `count` names, in order, into a struct of that many function pointers.
bool bind_entries(void *library, const char *const *names, size_t count, void *entries,
                  Error *error);

const char *library_path(void *library);
