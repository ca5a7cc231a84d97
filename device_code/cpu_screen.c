// The build defines LANES, WIDE, and CPU_SCREEN, the name of this variant.
#include "device_code/cpu_screen.h"

#include "device_code/cpu_generate.h"
#include "device_code/long_way.h"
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

typedef void EncloseLoop(const Column *x, u32 count, Format format, Rounding rounding,
                         Enclosures *out);

#define ENCLOSE_LOOP(id, name, result, shape, screen, ...)                                       \
    static void enclose_##id(const Column *restrict x, u32 count, Format format,                 \
                             Rounding rounding, Enclosures *restrict out) {                      \
        (void)x, (void)format, (void)rounding;                                                   \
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
static EncloseLoop *const ENCLOSE_LOOPS[] = {OPERATION_TABLE(ENCLOSE_ENTRY)};

static void enclose_block(const Task *task, CpuBlock *block) {
    Column arguments[MAX_ARITY];
    for (int i = 0; i < task->signature.arity; i++)
        widen(task->signature.arguments[i], block->arguments[i], &arguments[i]);
    ENCLOSE_LOOPS[task->operation](arguments, block->count, format_of(task->signature.arguments[0]),
                                   task->rounding, &block->values);
}

OUT_OF_LINE Interval interval_at(Setup setup, Input input) {
    Column arguments[MAX_ARITY];
    Enclosures values;
    for (int i = 0; i < MAX_ARITY; i++)
        store(arguments[i].at, 0, SPREAD(argument_value(setup.signature, input, i)));
    ENCLOSE_LOOPS[setup.operation](arguments, 1, format_of(setup.signature.arguments[0]),
                                   setup.rounding, &values);
    return (Interval){values.base[0], values.remainder[0], values.radius[0],
                      WIDE ? values.scale[0] : 0};
}

// Sets a bit in left[at / LANES] for each lane that the sieve cannot take, and returns how many
// others were misrounded.
INLINE u32 sift_block(Format format, Rounding rounding, const CpuBlock *block,
                      const Column *results, Limits limits, u8 *restrict left) {
    const Enclosures *values = &block->values;
    const u32 count = block->count;
    u32 misrounded = 0;
    for (u32 at = 0; at < count; at += LANES) {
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
        if (all_lanes(found.correct))
            continue;
        u32 present = (1U << (count - at < LANES ? count - at : LANES)) - 1;
        misrounded += (u32)__builtin_popcount(mask_bits(found.misrounded) & present);
        left[at / LANES] = (u8)(~(taken | mask_bits(found.correct | found.misrounded)) & present);
    }
    return misrounded;
}

INLINE void tally_lane_as(Setup setup, const CpuBlock *block, u32 at, u32 provider,
                          Findings *findings) {
    OpenInput input = block_input(setup.signature, block, at);
    input.got = format_load(format_of(setup.signature.result), block->results, at);
    input.provider = provider;
    input.signals = block->signals[at];
    Counts counts = tally_input(setup, findings, &input);
    findings->tallies[provider].misrounded += counts.misrounded;
    findings->tallies[provider].violations += counts.violations;
}

// The usual case gets a copy in which the formats are constant.
static void tally_lane(const Task *task, const CpuBlock *block, u32 at, u32 provider,
                       Findings *findings) {
    const FormatId usual = WIDE ? FORMAT_F64 : FORMAT_F32;
    Setup setup = setup_of(task);
    if (setup.signature.arguments[0] == usual && setup.signature.arguments[1] == usual &&
        setup.signature.result == usual) {
        setup.signature = make_signature(usual, setup.signature.arity, -1, false);
        tally_lane_as(setup, block, at, provider, findings);
    } else {
        tally_lane_as(setup, block, at, provider, findings);
    }
}

static void tally_block(const Task *task, const CpuBlock *block, u32 provider, Findings *findings) {
    if (task->rule.checked_signals != 0) { // the sieve looks only at values
        for (u32 at = 0; at < block->count; at++)
            tally_lane(task, block, at, provider, findings);
        return;
    }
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
            tally_lane(task, block, (8 * word + bit / 8) * LANES + bit % 8, provider, findings);
        }
}

static void fill_block(int arity, const Generator *generator, u64 index, CpuBlock *block) {
    fill_from_boxes(format_of(WIDE ? FORMAT_F64 : FORMAT_F32), arity, generator, index, block);
}

const CpuScreen CPU_SCREEN = {enclose_block, tally_block, fill_block};
