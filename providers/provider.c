#include "providers/provider.h"

#include "providers/operators.h"
#include "support/json.h"

const ProviderKind *const PROVIDER_KINDS[] = {
    &LLVM_LIBM_CUDA_PROVIDER,
    &LLVM_LIBM_AMDGPU_PROVIDER,
    &LLVM_LIBM_CPU_PROVIDER,
    &HIP_MATH_PROVIDER,
    &CUDA_MATH_PROVIDER,
    &SYSTEM_PROVIDER,
    NULL,
};

bool provider_open(Provider *provider, const ProviderKind *kind, const ProviderOptions *options,
                   Error *error) {
    *provider = (Provider){
        .kind = kind, .platform = kind->platform, .options = options, .facts = json_object()};
    PRINT_TO(provider->name, "%s", kind->name);
    if (kind->open(provider, error))
        return true;
    provider_close(provider);
    return false;
}

void provider_close(Provider *provider) {
    if (provider->kind != NULL && provider->kind->close != NULL && provider->state != NULL)
        provider->kind->close(provider);
    json_decref(provider->facts);
    provider->facts = NULL;
    provider->state = NULL;
}

bool provider_kernel(Provider *provider, const Function *function, Rounding rounding,
                     const char *target, Kernel *kernel, Error *error) {
    if (!provider->kind->has(provider, function, rounding, error))
        return false;
    if (provider->platform != PLATFORM_CPU)
        return provider->kind->compile(provider, &function, 1, rounding, target, &kernel->code,
                                       error);
    kernel->address = provider->kind->address(provider, function);
    bool own = provider->kind == &LIBRARY_PROVIDER;
    kernel->never_sets_errno =
        (own && provider->options->no_errno) || operator_expression(function) != NULL;
    kernel->mode = provider->mode;
    kernel->native_bf16 = own && provider->options->native_bf16;
    return true;
}

void provider_note(Provider *provider, const char *key, const char *value) {
    json_set_text(provider->facts, key, value);
}

bool provider_lacks(const Provider *provider, const Function *function, Rounding rounding,
                    Error *error) {
    if (rounding != ROUND_NEAREST && provider->platform != PLATFORM_CPU)
        return fail(error, ERROR_ABSENT, "on a GPU, %s claims no %s in this rounding mode",
                    provider->name, function->symbol);
    const char *version = json_text(provider->facts, "version");
    return fail(error, ERROR_ABSENT, "%s%s%s has no %s", provider->name, *version ? " " : "",
                version, function->symbol);
}
