// The CPU as a platform.
#pragma once

#include "device_code/cpu/cpu_screen.h"
#include "providers/platforms/base/platform.h"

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

// NULL if this CPU cannot screen.
const CpuScreen *cpu_screen_for(const Platform *platform, const Job *job);

// For a platform that only evaluates. Each array is packed, and starts at the span's first input.
typedef struct {
    void *arguments[MAX_ARITY];
    void *results[MAX_COMPARED];
} SpanArrays;

// Fills the arguments, and fills each kernel's results with poison.
bool cpu_generate_arrays(const Platform *cpu, const Job *job, const Generator *generator,
                         const Span *span, const SpanArrays *arrays, Error *error);
bool cpu_screen_arrays(const Platform *cpu, Job *job, const Span *span, const SpanArrays *arrays,
                       Findings *findings, Error *error);

// Model, cores and features.
json_t *cpu_facts(void);
