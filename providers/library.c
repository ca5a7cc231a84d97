// --library: the user's own shared library. It goes by its file's name.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "providers/platforms/loader.h"
#include "providers/provider.h"

static bool open_library(Provider *provider, Error *error) {
    const char *given = provider->options->library;
    Path path; // dlopen would search the system's folders for a bare name
    if (realpath(given, path) == NULL)
        return fail(error, ERROR_USAGE, "cannot read %s: %s", given, strerror(errno));
    bool changed_mode = false;
    provider->state = load_under_test(path, &changed_mode, error);
    if (provider->state == NULL)
        return false;
    PRINT_TO(provider->name, "%s", base_name(given));
    provider_note(provider, "file", path);
    if (provider->options->symbol != NULL)
        provider_note(provider, "symbol", provider->options->symbol);
    if (changed_mode)
        provider_note(provider, "note",
                      "it changes the floating-point mode when loaded; that was undone");
    return true;
}

static void write_symbol(const Provider *provider, const Function *function, Text *symbol) {
    const char *pattern = provider->options->symbol != NULL ? provider->options->symbol : "{}";
    for (const char *slot; (slot = strstr(pattern, "{}")) != NULL; pattern = slot + 2)
        text_print(symbol, "%.*s%s", (int)(slot - pattern), pattern, function->symbol);
    text_print(symbol, "%s", pattern);
}

static void *address(Provider *provider, const Function *function) {
    Text symbol = {0};
    write_symbol(provider, function, &symbol);
    void *found = own_symbol(provider->state, text_string(&symbol));
    text_free(&symbol);
    return found;
}

static bool has(Provider *provider, const Function *function, Error *error) {
    if (address(provider, function) != NULL)
        return true;
    Text symbol = {0};
    write_symbol(provider, function, &symbol);
    error_set(error, ERROR_ABSENT, "%s does not define the symbol %s", provider->options->library,
              text_string(&symbol));
    text_free(&symbol);
    return false;
}

const ProviderKind LIBRARY_PROVIDER = {
    .name = "library",
    .summary = "the file that --library names",
    .platform = PLATFORM_CPU,
    .open = open_library,
    .has = has,
    .address = address,
};
