// These libraries choose their code for the CPU by reading a private struct of the loader's, whose
// layout changes between releases. So another build is sound only if it is of the running release.
#include "providers/cpu_libraries/glibc.h"

#include <gnu/lib-names.h>
#include <gnu/libc-version.h>
#include <stdlib.h>
#include <string.h>

#include "providers/platforms/loader/loader.h"

enum { FILE_LIMIT = 256 << 20, RELEASE_SIZE = 16 };

static const char *find_in(const Text *file, const char *from, const char *part) {
    return memmem(from, file->size - (size_t)(from - text_string(file)), part, strlen(part));
}

// libm does not know its release, but the libc beside it does; a build folder has that one level
// up.
static bool release_beside(const char *library, char release[RELEASE_SIZE]) {
    static const char *const PLACES[] = {LIBC_SO, "libc.so", "../libc.so"};
    static const char BANNER[] = " release version ";
    const char *found = NULL;
    for (size_t i = 0; i < COUNT_OF(PLACES) && found == NULL; i++) {
        Path path;
        Text file = {0};
        Error ignored;
        if (PRINT_TO(path, "%.*s%s", (int)(base_name(library) - library), library, PLACES[i]) &&
            is_file(path) && read_file(path, FILE_LIMIT, &file, &ignored))
            found = find_in(&file, text_string(&file), BANNER);
        if (found != NULL) {
            const char *number = found + strlen(BANNER);
            size_t size = strspn(number, "0123456789.");
            print_to(release, RELEASE_SIZE, "%.*s", (int)size - (number[size - 1] == '.'), number);
        }
        text_free(&file);
    }
    return found != NULL;
}

// The largest n in the symbol versions GLIBC_2.n; 0 if it does not use glibc's private interface.
static long newest_symbol_version(const char *path) {
    static const char PREFIX[] = "GLIBC_2.";
    Text file = {0};
    Error ignored;
    long newest = 0;
    if (is_file(path) && read_file(path, FILE_LIMIT, &file, &ignored) &&
        find_in(&file, text_string(&file), "GLIBC_PRIVATE") != NULL)
        for (const char *at = file.bytes; (at = find_in(&file, at, PREFIX)) != NULL; at++) {
            long number = strtol(at + strlen(PREFIX), NULL, 10);
            newest = number > newest ? number : newest;
        }
    text_free(&file);
    return newest;
}

static bool check_release(Provider *provider, const char *path, const char *systems, Error *error) {
    const char *running = gnu_get_libc_version();
    char release[RELEASE_SIZE] = "";
    long newest = newest_symbol_version(path);
    if (is_archive(path))
        return fail(error, ERROR_USAGE, "%s is a static archive, but %s takes a shared library",
                    path, provider->kind->name);
    bool told = newest != 0 && release_beside(path, release);
    if (told ? !same_text(release, running)
             : newest != 0 && newest != newest_symbol_version(systems))
        return fail(error, ERROR_UNAVAILABLE,
                    "%s is of %s%s, and would not run soundly on this glibc, %s. Run ulpscope on a "
                    "system or in a container that has that release",
                    path, told ? "glibc " : "another release of glibc", release, running);
    if (!told)
        provider_note(provider, "version", "unknown");
    if (!told && newest != 0)
        provider_note(provider, "note",
                      "no libc is beside it to tell its release; its symbol versions are this "
                      "system's");
    return true;
}

bool glibc_open(Provider *provider, const char *const *names, Error *error) {
    char version[64];
    PRINT_TO(version, "glibc %s", gnu_get_libc_version());
    provider_note(provider, "version", version);
    // The program needs libm, so this finds the system's, whichever others were loaded since.
    void *libm = load_under_test(LIBM_SO, NULL, error);
    if (libm == NULL)
        return false;
    Path systems;
    const char *beside = library_path(libm);
    PRINT_TO(systems, "%.*s%s", (int)(base_name(beside) - beside), beside, names[0]);
    if (provider->options.path == NULL)
        return is_file(systems) ? binary_open(provider, systems, error)
                                : fail(error, ERROR_UNAVAILABLE, "%s has no %s", version, names[0]);
    Path path;
    Path real;
    return file_at_path(provider, names, path, error) &&
           (realpath(path, real) == NULL || check_release(provider, real, systems, error)) &&
           binary_open(provider, path, error);
}
