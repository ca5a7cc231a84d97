#include "providers/provider.h"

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

bool provider_kernel(Provider *provider, const Function *function, const char *target,
                     Kernel *kernel, Error *error) {
    if (!provider->kind->has(provider, function, error))
        return false;
    if (provider->platform != PLATFORM_CPU)
        return provider->kind->compile(provider, &function, 1, target, &kernel->code, error);
    kernel->address = provider->kind->address(provider, function);
    return true;
}

void provider_note(Provider *provider, const char *key, const char *value) {
    json_set_text(provider->facts, key, value);
}

bool provider_lacks(const Provider *provider, const Function *function, Error *error) {
    const char *version = json_text(provider->facts, "version");
    return fail(error, ERROR_ABSENT, "%s%s%s has no %s", provider->name, *version ? " " : "",
                version, function->symbol);
}
