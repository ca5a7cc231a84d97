// libmvec: glibc's vector math library, whose names follow the vector function ABI.
#include "providers/cpu_libraries/glibc.h"

typedef struct {
    InstructionSet set;
    char letter;
} Flavour;

static const Flavour FLAVOURS[] = {
    {SET_SSE2, 'b'}, {SET_AVX, 'c'}, {SET_AVX2, 'd'}, {SET_AVX512, 'e'}};

static const Flavour *widest(void) {
    const Flavour *flavour = &FLAVOURS[COUNT_OF(FLAVOURS) - 1];
    while (flavour > FLAVOURS && !cpu_has(flavour->set))
        flavour--;
    return flavour;
}

static bool open_libmvec(Provider *provider, Error *error) {
    static const char *const NAMES[] = {"libmvec.so.1", "mathvec/libmvec.so", NULL};
    const Flavour *flavour = provider->kind->data != NULL ? provider->kind->data : widest();
    Binary *binary = binary_new(provider, error);
    if (binary == NULL || !require_instruction_set(flavour->set, provider->kind->name, error))
        return false;
    for (int i = 0; i < function_count(); i++) {
        const Function *function = &all_functions()[i];
        bool is_sincos = same_text(function->operation->stem, "sincos");
        PRINT_TO(binary->symbols[i], "_ZGV%cN%d%.*s_%s", flavour->letter,
                 8 * instruction_set_bytes(flavour->set) / format_of(function->format).bits,
                 is_sincos ? 3 : function->signature.arity, "vvv", function->symbol);
    }
    provider_note(provider, "vector", instruction_set_name(flavour->set));
    return glibc_open(provider, NAMES, error) && require_function(provider, "sin", error);
}

static bool bind(Provider *provider, const Function *function, Kernel *kernel, Error *error) {
    Binary *binary = provider->state;
    VectorCall *call = &binary->calls[function_index(function)];
    if (!describe_by_name(call, function, binary->symbols[function_index(function)], error))
        return false;
    call->address = binary_address(provider, function);
    bind_vector_call(kernel, call);
    return true;
}

#define ROW(suffix, which, flavour, variant)                                    \
    {.name = "libmvec" suffix,                                                  \
     .summary = "glibc's vector math library: " which,                          \
     .platform = PLATFORM_CPU,                                                  \
     .data = (flavour),                                                         \
     .is_variant = (variant),                                                   \
     .path_help = "another libmvec.so.1 of the running release, or its folder", \
     .open = open_libmvec,                                                      \
     .close = binary_close,                                                     \
     .has = binary_has_nearest,                                                 \
     .bind = bind}

const ProviderKind LIBMVEC_KINDS[] = {
    ROW("", "the widest that this CPU has", NULL, false),
    ROW("-sse", "SSE", &FLAVOURS[0], true),
    ROW("-avx", "AVX", &FLAVOURS[1], true),
    ROW("-avx2", "AVX2", &FLAVOURS[2], true),
    ROW("-avx512", "AVX-512", &FLAVOURS[3], true),
    {0},
};
