// The checker on a CPU: the same screens, fast filter and slow path as on a GPU, over a block of
// inputs that stays in the first-level cache. check/counters.h gives the contract.
//
// For each block, the platform fills the arguments and calls enclose() once. Then it has each
// provider fill the results, and calls count(). Last it calls compare() for each pair of providers.
#pragma once

#include "device_code/check/counters.h"
#include "device_code/functions/operations.h"

enum { CPU_BLOCK = 512 };

// One field of an Enclosure for each input.
typedef struct {
    _Alignas(64) double base[CPU_BLOCK];
    double remainder[CPU_BLOCK], radius[CPU_BLOCK], scale[CPU_BLOCK];
} Enclosures;

// The arrays are packed in their formats, and must be initialised past `count` too.
typedef struct {
    _Alignas(64) u64 arguments[MAX_ARITY][CPU_BLOCK];
    u64 results[CPU_BLOCK];                 // of one provider at a time
    u64 partners[PARTNER_COUNT][CPU_BLOCK]; // its results for those, where a property needs them
    u32 exceptions[CPU_BLOCK];              // of those results, if the rule checks any
    Enclosures values;                      // of the exact values
    u32 start, count;       // the first input's offset in the span, and how many there are
    u32 index;              // of the first input in the run, modulo 2^32
    u32 cells[CPU_BLOCK];   // each input's cell_of(); with `one_cell`, only the first is set
    bool one_cell;          // all of those are the same
    bool in_progression;    // its inputs are a Progression
    bool checks_properties; // as its Span does
    Progression of_span;    // the platform's, while it fills the blocks of a span
} CpuBlock;

// A set of a block's inputs. Byte i has a bit for each lane of vector i.
typedef union {
    u8 vectors[CPU_BLOCK];
    u64 words[CPU_BLOCK / 8];
} Marks;

// What the fast filter made of one provider's results. Those in neither set are correct.
typedef struct {
    Marks misrounded; // taken, and counted as misrounded
    Marks other;      // taken as correct, and may differ from another such result
    Marks left;       // left to the slow path
    _Alignas(64) u64 results[CPU_BLOCK]; // kept only to compare
} FilteredBlock;

typedef struct {
    // Fills block->values and block->cells.
    void (*enclose)(const Task *task, CpuBlock *block);
    // Counts block->results, or leaves them undecided, and marks them in `filtered`.
    void (*count)(const Task *task, const CpuBlock *block, u32 provider, FilteredBlock *filtered,
                  Findings *findings);
    // For two providers that were counted. `all` has each one's FilteredBlock.
    void (*compare)(const Task *task, const CpuBlock *block, const FilteredBlock *all, u32 provider,
                    u32 rival, Findings *findings);
    // Fills block->arguments with random or boxed inputs from `index` on, but for `whole_second`.
    void (*draw)(const Generator *generator, Signature signature, u64 index, CpuBlock *block);
    // fill_progression(), in this variant's vectors.
    void (*fill_progression)(FormatId format, void *array, u32 count, u64 first, u64 step);
    // The screen, for one input.
    Interval (*enclose_one)(Setup setup, Input input);
    // How many of the block's inputs have a bound.
    u32 (*count_rated)(const Task *task, const CpuBlock *block);
} CpuScreen;

// array[i] = first + i step, in the format's width. With that a constant, each loop vectorises.
INLINE void fill_progression(Format format, void *array, u64 count, u64 first, u64 step) {
#define FILL_IF_WIDTH(width)                                              \
    if (format.bits == (width)) {                                         \
        u##width value = (u##width)stored_bits(format, first);            \
        const u##width stored_step = (u##width)stored_bits(format, step); \
        for (u64 i = 0; i < count; i++, value += stored_step)             \
            ((u##width *)array)[i] = value;                               \
    }
    FILL_IF_WIDTH(8) FILL_IF_WIDTH(16) FILL_IF_WIDTH(32) FILL_IF_WIDTH(64)
}

INLINE UndecidedInput block_input(Signature signature, const CpuBlock *block, u32 at) {
    const Enclosures *values = &block->values;
    UndecidedInput undecided = {
        .value = {values->base[at], values->remainder[at], values->radius[at], values->scale[at]},
        .offset = block->start + at,
        .provider = AUDIT_ONLY};
    for (int i = 0; i < signature.arity; i++)
        undecided.input.bits[i] =
            format_load(format_of(signature.arguments[i]), block->arguments[i], at);
    return undecided;
}

// cpu_screen.c is compiled once for each of these.
extern const CpuScreen cpu_screen_scalar_narrow, cpu_screen_scalar_wide;
extern const CpuScreen cpu_screen_avx2_narrow, cpu_screen_avx2_wide;
extern const CpuScreen cpu_screen_avx512_narrow, cpu_screen_avx512_wide;
