// Shared libraries, loaded at run time.
#pragma once

#include "providers/platforms/loader/float_mode.h"
#include "support/files.h"

// Leaves the floating-point mode as it was. The library's calls of its own functions stay its own,
// rather than going to the system's. `its_mode`, if not NULL, gets the mode that loading set.
void *load_under_test(const char *path, FloatMode *its_mode, Error *error);

// Of the code and data of the library under test that holds `address`, and of its place there. 0 if
// there is none. The library's file may be deleted once it is loaded.
u64 image_checksum(const void *address);
void keep_image(void *library); // which load_under_test() does

// lgamma writes the global signgam at each call. Cores that call it at once then spend their time
// passing that cache line round, and 16 are no faster than two. So this gives the same function in
// a copy of its library, with a signgam of its own, which is loaded once for the calling core. If
// the library has no signgam, keeps another state or cannot be copied safely, it gives `address`
// itself.
void *in_copy_for_this_core(void *address);

// Code under test may fork, and return in both processes. The copy must not go on to judge or
// report. The first marks this process as the original. The second does nothing until then, and
// costs one load, so it can follow every block of calls.
void guard_against_forks(void);
void exit_if_forked(void);

// Where the system has a library. dlopen() of the bare name would instead answer with any other
// build of it that is already loaded.
bool find_installed_library(const char *name, Path path);

// errno as code under test sees it, which may have a C library of its own.
void clear_errno(void);
int errno_under_test(void);

// NULL unless the library itself defines it: dlsym alone would also search its dependencies.
void *own_symbol(void *library, const char *name);

// The file that the variable `override` names, or else `name`.
void *load_runtime(const char *override, const char *name, Error *error);

// Looks up `count` names, in order, into a struct of that many function pointers.
bool bind_entries(void *library, const char *const *names, size_t count, void *entries,
                  Error *error);

const char *library_path(void *library);
