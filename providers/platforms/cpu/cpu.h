// The CPU as a platform.
#pragma once

#include "device_code/cpu/cpu_block.h"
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

// That of the best variant, whichever a platform uses. NULL if the function or this CPU has none.
const CpuScreen *best_cpu_screen(const Function *function);

// NULL if this CPU cannot screen.
const CpuScreen *cpu_screen_for(const Platform *platform, const Job *job);

// Room for a whole span, for the batch kernels that want more inputs than a block has. A platform
// that only evaluates lends its own, which its device can reach.
typedef struct {
    void *arguments[MAX_ARITY];
    void *results[MAX_COMPARED];
    void *stream; // for their calls
    size_t pitch; // from one argument to the next; needed only by queued kernels
} SpanArrays;

// The CPU's screen() and evaluate(), in those arrays.
bool cpu_screen_in(const SpanArrays *arrays, const Platform *cpu, Job *job,
                   const Generator *generator, const Span *span, Findings *findings, Error *error);
bool cpu_evaluate_in(const SpanArrays *arrays, Job *job, int kernel, const ListedCall *listed,
                     Error *error);

// Model, cores and features.
json_t *cpu_facts(void);
