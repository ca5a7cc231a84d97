// The CPU as a platform.
#pragma once

#include "device_code/cpu_screen.h"
#include "providers/platforms/platform.h"

// Uses the widest screen that this CPU can run, or the one that $ULPSCOPE_VECTORS names.
bool cpu_open(Platform *platform, Error *error);

typedef struct {
    const char *name;
    const CpuScreen *narrow, *wide; // NULL: MPFR alone
} CpuVariant;

// Those that this CPU can run, the best first. The last is "none".
enum { MAX_CPU_VARIANTS = 4 };
int cpu_variants(const CpuVariant *usable[MAX_CPU_VARIANTS]);
void cpu_use_variant(Platform *platform, const CpuVariant *variant);

// Model, cores and features.
json_t *cpu_facts(void);
