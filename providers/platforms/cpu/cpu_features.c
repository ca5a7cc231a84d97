#include <stdio.h>
#include <string.h>

#include "providers/platforms/cpu/cpu.h"
#include "support/threads.h"

int cpu_variants(const CpuVariant *usable[MAX_CPU_VARIANTS]) {
    static const CpuVariant SCALAR = {"scalar", &cpu_screen_scalar_narrow, &cpu_screen_scalar_wide};
    static const CpuVariant NONE = {"none", NULL, NULL};
    int count = 0;
#ifdef __x86_64__
    static const CpuVariant AVX2 = {"avx2", &cpu_screen_avx2_narrow, &cpu_screen_avx2_wide};
    bool has_fma = __builtin_cpu_supports("fma");
#ifdef HAVE_AVX512_SCREENS
    static const CpuVariant AVX512 = {"avx512", &cpu_screen_avx512_narrow, &cpu_screen_avx512_wide};
    if (has_fma && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw"))
        usable[count++] = &AVX512;
#endif
    if (has_fma && __builtin_cpu_supports("avx2"))
        usable[count++] = &AVX2;
#elif defined(__aarch64__) || defined(__FP_FAST_FMA)
    bool has_fma = true;
#else
    bool has_fma = false;
#endif
    if (has_fma)
        usable[count++] = &SCALAR;
    usable[count++] = &NONE;
    return count;
}

const CpuScreen *best_cpu_screen(const Function *function) {
    const CpuVariant *variants[MAX_CPU_VARIANTS];
    cpu_variants(variants);
    return !function->operation->has_screen          ? NULL
           : checks_in_binary64(function->signature) ? variants[0]->wide
                                                     : variants[0]->narrow;
}

// Those that make libraries choose other code.
static const char FEATURES[] = "sse4_1 avx avx2 fma fma4 f16c avx512f avx512dq avx512vl avx512bw "
                               "avx512_fp16 avx512_bf16 asimd asimdhp sve sve2 bf16";

json_t *cpu_facts(void) {
    json_t *features = json_array();
    json_t *facts = json_pack("{s:s, s:i, s:o}", "device", "unknown CPU", "cores",
                              available_cores(), "features", features);
    FILE *info = fopen("/proc/cpuinfo", "re");
    if (info == NULL)
        return facts;
    char line[8192];
    char implementer[32] = "";
    while (fgets(line, sizeof line, info) != NULL && line[0] != '\n') {
        char *value = strchr(line, ':');
        if (value != NULL && starts_with(line, "model name"))
            json_object_set_new(facts, "device", json_string(trim(value + 1)));
        // On aarch64 Linux gives no name, only the numbers of the designer and of the core.
        if (value != NULL && starts_with(line, "CPU implementer"))
            PRINT_TO(implementer, "%s", trim(value + 1));
        if (value != NULL && starts_with(line, "CPU part"))
            json_object_set_new(
                facts, "device",
                json_sprintf("Arm CPU (implementer %s, part %s)", implementer, trim(value + 1)));
        if (value == NULL || !(starts_with(line, "flags") || starts_with(line, "Features")))
            continue;
        char *rest = NULL;
        for (char *word = strtok_r(value + 1, " \n", &rest); word != NULL;
             word = strtok_r(NULL, " \n", &rest))
            if (list_has(FEATURES, word))
                json_array_append_new(features, json_string(word));
    }
    fclose(info);
    return facts;
}
