#include "providers/base/provider.h"

#include <stdlib.h>
#include <string.h>

#include "providers/base/prototype.h"
#include "providers/platforms/gpu/kernel_source.h"
#include "providers/platforms/loader/loader.h"
#include "support/new_file.h"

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
    provider->state = kind->state_size > 0 ? calloc(1, kind->state_size) : NULL;
    bool opened = provider->facts == NULL || (kind->state_size > 0 && provider->state == NULL)
                      ? fail_for_memory(error)
                      : kind->open == NULL || kind->open(provider, error);
    if (opened)
        note_if_outdated(kind->name, kind->platform, provider->facts);
    else
        provider_close(provider);
    return opened;
}

void provider_close(Provider *provider) {
    if (provider->kind != NULL && provider->kind->close != NULL && provider->state != NULL)
        provider->kind->close(provider);
    if (provider->kind != NULL && provider->kind->state_size > 0)
        free(provider->state);
    if (provider->facts != NULL)
        text_map_free(provider->facts);
    free(provider->facts);
    provider->facts = NULL;
    provider->state = NULL;
}

static bool comes_through_pointer(Shape shape) {
    return shape == SHAPE_SINCOS_SIN || shape == SHAPE_SINCOS_COS ||
           shape == SHAPE_FREXP_EXPONENT || shape == SHAPE_MODF_INTEGRAL ||
           shape == SHAPE_REMQUO_QUOTIENT;
}

bool provider_kernel(Provider *provider, const Function *function, Rounding rounding,
                     const char *target, Kernel *kernel, Error *error) {
    const ProviderKind *kind = provider->kind;
    if (function->index >= provider->known_functions ||
        !(kind->any_signature || has_one_format(function)))
        return provider_lacks(provider, function, rounding, error);
    if (has_extended(function->signature) && provider->platform != PLATFORM_CPU)
        return fail(error, ERROR_ABSENT, "long double and binary128 are tested only on the CPU");
    if (rounding == ROUND_TIES_AWAY && !is_conversion(function))
        return fail(error, ERROR_ABSENT, "only conversions round ties away from zero");
    if (kind->has != NULL && !kind->has(provider, function, rounding, error))
        return false;
    if (provider->platform == PLATFORM_CPU || kind->compile == NULL) {
        kernel->never_sets_errno =
            provider->options.no_errno || operator_expression(function) != NULL;
        kernel->native_bf16 = provider->options.native_bf16;
        kernel->f16_bits = provider->options.f16_bits;
        kernel->rounding = rounding;
        bool bound = kind->bind == NULL || kind->bind(provider, function, kernel, error);
        kernel->always_writes = is_conversion(function) && kernel->kind == KERNEL_FUNCTION;
        kernel->skips_poison = kernel->kind == KERNEL_FUNCTION && kernel->array_call == NULL &&
                               !comes_through_pointer(function->operation->shape);
        return bound;
    }
    if (!kind->compile(provider, &function, 1, rounding, target, &kernel->code, error))
        return false;
    kernel->kind = KERNEL_MODULE;
    kernel->always_writes = is_conversion(function) && !same_text(kind->name, "module");
    kernel->skips_poison = !kind->is_own_code && !comes_through_pointer(function->operation->shape);
    kernel->takes_steps = !same_text(kind->name, "module") && module_takes_steps(&kernel->code);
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
    return provider->kind->fidelity(provider, function, modelled);
}

const char *fidelity_name(Fidelity fidelity) {
    static const char *const NAMES[] = {"native", "retargeted", "modelled"};
    return NAMES[fidelity];
}

const char *type_as_passed(const ProviderOptions *options, const Function *function,
                           FormatId format) {
    return format == FORMAT_BF16 && options->native_bf16 ? "__bf16"
           : format == FORMAT_F16 && options->f16_bits   ? "unsigned short"
                                                         : c_type(function, format, NULL);
}

Text replaced(const char *text, const char *from, const char *to) {
    Text result = {0};
    for (const char *at; (at = strstr(text, from)) != NULL; text = at + strlen(from))
        text_print(&result, "%.*s%s", (int)(at - text), text, to);
    text_print(&result, "%s", text);
    return result;
}

bool provider_symbol(const Provider *provider, const Function *function, char symbol[SYMBOL_SIZE],
                     Error *error) {
    Text whole = replaced(provider->options.symbol != NULL ? provider->options.symbol : "{}", "{}",
                          function->symbol);
    bool fits = print_to(symbol, SYMBOL_SIZE, "%s", text_string(&whole));
    text_free(&whole);
    return fits || fail(error, ERROR_USAGE, "--symbol is longer than %d bytes", SYMBOL_SIZE - 1);
}

void provider_note(Provider *provider, const char *key, const char *value) {
    if (value != NULL)
        text_map_set(provider->facts, key, value);
}

void note_words(TextMap *facts, const char *key, const char *const *words) {
    Text line = {0};
    print_words(words, &line);
    text_map_set(facts, key, text_string(&line));
    text_free(&line);
}

bool provider_lacks(const Provider *provider, const Function *function, Rounding rounding,
                    Error *error) {
    if (is_conversion(function) && (rounding != ROUND_NEAREST || provider->saturates))
        return fail(error, ERROR_ABSENT, "%s has no %s%s%s", provider->name,
                    provider->saturates ? "saturating " : "", function->symbol,
                    rounding != ROUND_NEAREST ? " in this rounding mode" : "");
    if (rounding != ROUND_NEAREST && provider->platform != PLATFORM_CPU)
        return fail(error, ERROR_ABSENT, "on a GPU, %s claims no %s in this rounding mode",
                    provider->name, function->symbol);
    const char *version = text_map_get(provider->facts, "version");
    return fail(error, ERROR_ABSENT, "%s%s%s has no %s%s", provider->name, *version ? " " : "",
                version, has_width(function) ? function->name : function->symbol,
                function->operation->shape == SHAPE_FROMFP
                    ? " of C23's form. A pattern such as '*fromfp*' takes the older one too"
                    : "");
}

void *load_compiled(const Text *code, const char *name, Error *error) {
    Path scratch;
    if (!make_scratch(scratch, error))
        return NULL;
    const char *path = PRINTED("%s/%s.so", scratch, name);
    bool written = write_file(path, code->bytes, code->size, error);
    void *library = written ? load_under_test(path, NULL, error) : NULL;
    remove_scratch(scratch);
    return library;
}

u64 kernel_checksum(const Kernel *kernel) {
    if (kernel->source_checksum != 0)
        return kernel->source_checksum;
    return image_checksum(kernel->target != NULL ? kernel->target : kernel->address) +
           text_checksum(kernel->code.bytes, kernel->code.size);
}
