#include "providers/base/provider.h"

#include <stdlib.h>

#include <string.h>

#include "providers/base/operators.h"
#include "providers/base/outdated.h"
#include "providers/platforms/gpu/kernel_source.h"

void provider_identify(Provider *provider, const ProviderKind *kind,
                       const ProviderOptions *options) {
    *provider = (Provider){.kind = kind, .platform = kind->platform, .options = *options};
    provider->options.name = kind->name;
    provider->known_functions = function_count();
    PRINT_TO(provider->name, "%s",
             options->label != NULL ? options->label
             : kind->is_own_code    ? base_name(options->path)
                                    : kind->name);
}

bool provider_open(Provider *provider, const ProviderKind *kind, const ProviderOptions *options,
                   int device, Error *error) {
    provider_identify(provider, kind, options);
    provider->device = device;
    provider->facts = calloc(1, sizeof *provider->facts);
    if (provider->facts == NULL)
        return fail_for_memory(error);
    if (kind->open(provider, error)) {
        note_if_outdated(kind->name, kind->platform, provider->facts);
        return true;
    }
    provider_close(provider);
    return false;
}

void provider_close(Provider *provider) {
    if (provider->kind != NULL && provider->kind->close != NULL && provider->state != NULL)
        provider->kind->close(provider);
    if (provider->facts != NULL)
        text_map_free(provider->facts);
    free(provider->facts);
    provider->facts = NULL;
    provider->state = NULL;
}

bool provider_kernel(Provider *provider, const Function *function, Rounding rounding,
                     const char *target, Kernel *kernel, Error *error) {
    const ProviderKind *kind = provider->kind;
    if (function->index >= provider->known_functions ||
        !(kind->any_signature || has_one_format(function)))
        return provider_lacks(provider, function, rounding, error);
    if (!kind->has(provider, function, rounding, error))
        return false;
    if (kind->bind != NULL && (provider->platform == PLATFORM_CPU || kind->compile == NULL)) {
        kernel->never_sets_errno =
            provider->options.no_errno || operator_expression(function) != NULL;
        kernel->native_bf16 = provider->options.native_bf16;
        return kind->bind(provider, function, kernel, error);
    }
    if (!kind->compile(provider, &function, 1, rounding, target, &kernel->code, error))
        return false;
    kernel->kind = KERNEL_MODULE;
    kernel_name(function, kernel->name);
    if (kind->name_kernel != NULL)
        kind->name_kernel(provider, function, kernel);
    return true;
}

Fidelity provider_fidelity(const Provider *provider, const Function *function, TextList *modelled) {
    if (provider->kind->fidelity == NULL)
        return FIDELITY_NATIVE;
    if (provider->facts == NULL) // it could not be opened
        return FIDELITY_RETARGETED;
    TextList unwanted = {0};
    Fidelity fidelity =
        provider->kind->fidelity(provider, function, modelled != NULL ? modelled : &unwanted);
    text_list_free(&unwanted);
    return fidelity;
}

const char *fidelity_name(Fidelity fidelity) {
    static const char *const NAMES[] = {"native", "retargeted", "modelled"};
    return NAMES[fidelity];
}

bool provider_symbol(const Provider *provider, const Function *function, char symbol[SYMBOL_SIZE],
                     Error *error) {
    Text start = {0};
    const char *rest = provider->options.symbol != NULL ? provider->options.symbol : "{}";
    for (const char *slot; (slot = strstr(rest, "{}")) != NULL; rest = slot + 2)
        text_print(&start, "%.*s%s", (int)(slot - rest), rest, function->symbol);
    bool fits = print_to(symbol, SYMBOL_SIZE, "%s%s", text_string(&start), rest);
    text_free(&start);
    return fits || fail(error, ERROR_USAGE, "--symbol is longer than %d bytes", SYMBOL_SIZE - 1);
}

void provider_note(Provider *provider, const char *key, const char *value) {
    text_map_set(provider->facts, key, value);
}

bool provider_lacks(const Provider *provider, const Function *function, Rounding rounding,
                    Error *error) {
    if (rounding != ROUND_NEAREST && provider->platform != PLATFORM_CPU)
        return fail(error, ERROR_ABSENT, "on a GPU, %s claims no %s in this rounding mode",
                    provider->name, function->symbol);
    const char *version = text_map_get(provider->facts, "version");
    return fail(error, ERROR_ABSENT, "%s%s%s has no %s", provider->name, *version ? " " : "",
                version, function->symbol);
}
