#include "providers/native/instruction_set.h"

const char *instruction_set_name(InstructionSet set) {
    static const char *const NAMES[] = {"any",  "SSE2",         "SSE4.1", "AVX",
                                        "FMA4", "AVX2 and FMA", "AVX-512"};
    return NAMES[set];
}

int instruction_set_bytes(InstructionSet set) {
    return set == SET_AVX512 ? 64 : set >= SET_AVX ? 32 : 16;
}

bool cpu_has(InstructionSet set) {
#ifdef __x86_64__
    switch (set) {
    case SET_SSE4: return __builtin_cpu_supports("sse4.1");
    case SET_AVX: return __builtin_cpu_supports("avx");
    case SET_FMA4: return __builtin_cpu_supports("fma4");
    case SET_AVX2: return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    case SET_AVX512: return __builtin_cpu_supports("avx512f");
    default: return true;
    }
#else
    return set == SET_ANY;
#endif
}

bool require_instruction_set(InstructionSet set, const char *who, Error *error) {
    if (set != SET_ANY && !cpu_has(SET_SSE2)) // which every x86-64 has
        return fail(error, ERROR_UNAVAILABLE, "%s can be tested only on x86-64", who);
    return cpu_has(set) || fail(error, ERROR_UNAVAILABLE, "%s needs %s, which this CPU lacks", who,
                                instruction_set_name(set));
}
