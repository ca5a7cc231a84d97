#include "conformance/library/caller_code.h"

// Once a callback has refused, it is not called again. On the host it is given its first argument
// again for those that the function lacks.
static bool call_back(void *context, const BatchCall *call, Error *error) {
    CallerCode *code = context;
    const void *arguments[MAX_ARITY];
    for (int i = 0; i < MAX_ARITY; i++)
        arguments[i] = call->arguments[i < call->signature->arity || call->stream != NULL ? i : 0];
    pthread_mutex_lock(&code->lock);
    if (code->refusal == 0)
        code->refusal =
            code->callback(code->context, arguments, call->results, call->count, call->stream);
    int refusal = code->refusal;
    pthread_mutex_unlock(&code->lock);
    return refusal == 0 || fail(error, ERROR_FAILED, "the callback returned %d", refusal);
}

static bool open_code(Provider *provider, Error *error) {
    (void)provider, (void)error;
    return true;
}

static bool has(Provider *provider, const Function *function, Rounding rounding, Error *error) {
    (void)provider, (void)function, (void)rounding, (void)error;
    return true;
}

static bool bind(Provider *provider, const Function *function, Kernel *kernel, Error *error) {
    (void)function, (void)error;
    CallerCode *code = (CallerCode *)provider->kind->data;
    kernel->kind = code->callback != NULL ? KERNEL_BATCH : KERNEL_FUNCTION;
    kernel->address = (void *)code->function;
    kernel->batch = (BatchKernel){.fill = call_back, .context = code};
    return true;
}

ProviderKind caller_kind(CallerCode *code, PlatformId platform) {
    return (ProviderKind){.name = "caller",
                          .summary = "the calling program's own code",
                          .platform = platform,
                          .data = code,
                          .any_signature = true,
                          .open = open_code,
                          .has = has,
                          .bind = bind};
}
