// The build defines LANES, WIDE, and CPU_SCREEN, the name of this variant.
#include "device_code/cpu_screen.h"

#include "device_code/screens/screens.h"
#include "device_code/sieve.h"

typedef struct {
    _Alignas(64) double at[CPU_BLOCK];
} Column;

INLINE Doubles load(const double *column, u32 at) {
    Doubles lanes;
    __builtin_memcpy(&lanes, column + at, sizeof lanes);
    return lanes;
}

INLINE void store(double *column, u32 at, Doubles lanes) {
    __builtin_memcpy(column + at, &lanes, sizeof lanes);
}

// With the format a constant, each loop vectorises.
static void widen(FormatId format, const void *restrict packed, Column *restrict column) {
    switch (format) {
#define WIDEN_CASE(id, ...)                                                               \
    case FORMAT_##id:                                                                     \
        for (u32 i = 0; i < CPU_BLOCK; i++)                                               \
            column->at[i] = format_value(format_of(FORMAT_##id),                          \
                                         format_load(format_of(FORMAT_##id), packed, i)); \
        break;
        FORMAT_TABLE(WIDEN_CASE)
    default: break;
    }
}

#define ENCLOSE_LOOP(id, name, result, shape, screen, ...)                                       \
    static void enclose_##id(const Column *restrict x, u32 count, Enclosures *restrict out) {    \
        for (u32 at = 0; at < count; at += LANES) {                                              \
            Enclosure value =                                                                    \
                SCREEN_##shape(screen, load(x[0].at, at), load(x[1].at, at), load(x[2].at, at)); \
            store(out->base, at, value.base);                                                    \
            store(out->remainder, at, value.remainder);                                          \
            store(out->radius, at, value.radius);                                                \
            if (WIDE)                                                                            \
                store(out->scale, at, value.scale);                                              \
        }                                                                                        \
    }
OPERATION_TABLE(ENCLOSE_LOOP)

#define ENCLOSE_ENTRY(id, ...) enclose_##id,
static void (*const ENCLOSE_LOOPS[])(const Column *, u32,
                                     Enclosures *) = {OPERATION_TABLE(ENCLOSE_ENTRY)};

static void enclose_block(OperationId operation, Signature signature, CpuBlock *block) {
    Column arguments[MAX_ARITY];
    for (int i = 0; i < signature.arity; i++)
        widen(signature.arguments[i], block->arguments[i], &arguments[i]);
    ENCLOSE_LOOPS[operation](arguments, block->count, &block->values);
}

// Sets a bit in left[at / LANES] for each lane that the sieve cannot take, and returns how many
// others were misrounded.
INLINE u32 sift_block(Format format, Rounding rounding, const CpuBlock *block,
                      const Column *results, Limits limits, u8 *restrict left) {
    const Enclosures *values = &block->values;
    u32 misrounded = 0;
    for (u32 at = 0; at < block->count; at += LANES) {
        Enclosure value = {load(values->base, at), load(values->remainder, at),
                           load(values->radius, at), load(values->scale, at)};
        Doubles got = load(results->at, at);
        u32 taken = 0;
        if (!all_lanes(is_finite(value.base)))
            taken = mask_bits(is_plain_special(rounding, value, got));
        if (taken == (1U << LANES) - 1)
            continue;
        Target target = target_of(format, value);
        Sifting found = sift(format, rounding, &target, value, got, limits);
        u32 present = (1U << (block->count - at < LANES ? block->count - at : LANES)) - 1;
        misrounded += (u32)__builtin_popcount(mask_bits(found.misrounded) & present);
        left[at / LANES] = (u8)(~(taken | mask_bits(found.correct | found.misrounded)) & present);
    }
    return misrounded;
}

static void tally_block(const Task *task, const CpuBlock *block, u32 provider, Findings *findings) {
    Format format = format_of(task->signature.result);
    Tally *tally = &findings->tallies[provider];
    Limits limits = limits_from(tally, tolerance_of(&task->rule), block->start);
    Column results;
    widen(task->signature.result, block->results, &results);
    union {
        u8 groups[CPU_BLOCK / LANES];
        u64 words[CPU_BLOCK / LANES / 8];
    } left = {{0}};
    if (task->rounding == ROUND_NEAREST)
        tally->misrounded +=
            sift_block(format, ROUND_NEAREST, block, &results, limits, left.groups);
    else
        tally->misrounded +=
            sift_block(format, task->rounding, block, &results, limits, left.groups);

    for (u32 word = 0; word < CPU_BLOCK / LANES / 8; word++)
        for (u64 bits = left.words[word]; bits != 0; bits &= bits - 1) {
            u32 bit = (u32)__builtin_ctzll(bits);
            u32 at = (8 * word + bit / 8) * LANES + bit % 8;
            OpenInput input = block_input(task->signature, block, at);
            input.got = format_load(format, block->results, at);
            input.provider = provider;
            Counts counts =
                tally_input(task->signature, task->rounding, &task->rule, findings, &input);
            tally->misrounded += counts.misrounded;
            tally->violations += counts.violations;
        }
}

const CpuScreen CPU_SCREEN = {enclose_block, tally_block};
