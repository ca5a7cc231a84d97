// libmvec: glibc's vector math library, whose names follow the vector function ABI.
#include "providers/cpu_libraries/glibc.h"

typedef struct {
    InstructionSet set;
    char letter;
} VectorIsa;

static const VectorIsa VECTOR_ISAS[] = {
    {SET_SSE2, 'b'}, {SET_AVX, 'c'}, {SET_AVX2, 'd'}, {SET_AVX512, 'e'}};

static const VectorIsa *widest(void) {
    const VectorIsa *isa = &VECTOR_ISAS[COUNT_OF(VECTOR_ISAS) - 1];
    while (isa > VECTOR_ISAS && !cpu_has(isa->set))
        isa--;
    return isa;
}

static bool open_libmvec(Provider *provider, Error *error) {
    static const char *const NAMES[] = {"libmvec.so.1", "mathvec/libmvec.so", NULL};
    const VectorIsa *isa = provider->kind->data != NULL ? provider->kind->data : widest();
    Binary *binary = binary_new(provider, error);
    if (binary == NULL || !require_instruction_set(isa->set, provider->kind->name, error))
        return false;
    for (int i = 0; i < function_count(); i++) {
        const Function *function = &all_functions()[i];
        bool is_sincos = same_text(function->operation->stem, "sincos");
        PRINT_TO(binary->symbols[i], "_ZGV%cN%d%.*s_%s", isa->letter,
                 8 * instruction_set_bytes(isa->set) / format_of(function->format).bits,
                 is_sincos ? 3 : function->signature.arity, "vvv", function->symbol);
    }
    provider_note(provider, "vector", instruction_set_name(isa->set));
    return glibc_open(provider, NAMES, error) && require_function(provider, "sin", error);
}

static bool bind(Provider *provider, const Function *function, Kernel *kernel, Error *error) {
    Binary *binary = provider->state;
    VectorCall *call = &binary->calls[function->index];
    if (!describe_by_name(call, function, binary->symbols[function->index], error))
        return false;
    call->address = binary_address(provider, function);
    bind_vector_call(kernel, call);
    return true;
}

#define ROW(suffix, which, isa, variant)                                        \
    {.name = "libmvec" suffix,                                                  \
     .summary = "glibc's vector math library: " which,                          \
     .platform = PLATFORM_CPU,                                                  \
     .data = (isa),                                                             \
     .is_variant = (variant),                                                   \
     .path_help = "another libmvec.so.1 of the running release, or its folder", \
     .open = open_libmvec,                                                      \
     .close = binary_close,                                                     \
     .has = binary_has_nearest,                                                 \
     .bind = bind}

const ProviderKind LIBMVEC_KINDS[] = {
    ROW("", "the widest that this CPU has", NULL, false),
    ROW("-sse", "SSE", &VECTOR_ISAS[0], true),
    ROW("-avx", "AVX", &VECTOR_ISAS[1], true),
    ROW("-avx2", "AVX2", &VECTOR_ISAS[2], true),
    ROW("-avx512", "AVX-512", &VECTOR_ISAS[3], true),
    {0},
};
