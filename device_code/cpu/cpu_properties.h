// The properties of one block's results on a CPU, a vector at a time.
#pragma once

#include "device_code/check/property_faults.h"
#include "device_code/cpu/cpu_columns.h"
#include "device_code/cpu/cpu_slow_path.h"

// With the format a constant, each loop vectorises.
INLINE bool has_signalling_nan(FormatId format, const CpuBlock *block) {
    u32 found = 0;
#define SIGNALLING_IF(id, ...)                                   \
    for (u32 i = 0; format == FORMAT_##id && i < CPU_BLOCK; i++) \
        found |= is_signalling(format_of(FORMAT_##id),           \
                               format_load(format_of(FORMAT_##id), block->results, i));
    FORMAT_TABLE(SIGNALLING_IF)
    return found != 0;
}

// `broken` has the Marks of each property, which come cleared.
INLINE void mark_broken_properties(const Task *task, const CpuBlock *block,
                                   Marks *restrict broken) {
    const PropertyRule rule = task->rule.properties;
    const FormatId format = task->signature.result;
    const Format of_x = format_of(task->signature.arguments[0]);
    const u32 count = block->count;
    Column x, got, partner;
    if ((rule.applied >> CLASS_SIGNALLING_NAN & 1) != 0 && has_signalling_nan(format, block))
        for (u32 at = 0; at < count; at++)
            broken[CLASS_SIGNALLING_NAN - FIRST_PROPERTY].vectors[at / LANES] |=
                is_signalling(format_of(format), format_load(format_of(format), block->results, at))
                << at % LANES;
    if ((rule.applied & ~(1U << CLASS_SIGNALLING_NAN)) == 0)
        return;
    widen(task->signature.arguments[0], block->arguments[0], &x);
    widen(format, block->results, &got);
#define MARK(class, mask)                     \
    for (u32 at = 0; at < count; at += LANES) \
    broken[(class) - FIRST_PROPERTY].vectors[at / LANES] = (u8)mask_bits(mask)
    if ((rule.applied >> CLASS_OUT_OF_RANGE & 1) != 0)
        MARK(CLASS_OUT_OF_RANGE, is_out_of_range(&rule, load(got.at, at)));
    if (needs_partner(&rule, PARTNER_BEFORE)) {
        widen(format, block->partners[PARTNER_BEFORE], &partner);
        MARK(CLASS_NON_MONOTONIC, is_non_monotonic(slope_before(of_x, &rule, load(x.at, at)),
                                                   load(got.at, at), load(partner.at, at)));
    }
    if (needs_partner(&rule, PARTNER_MIRROR)) {
        widen(format, block->partners[PARTNER_MIRROR], &partner);
        MARK(CLASS_ASYMMETRIC,
             is_asymmetric(of_x, &rule, load(x.at, at), load(got.at, at), load(partner.at, at)));
    }
}

// For the results that the fast filter took. The slow path counts the faults of the others.
OUT_OF_LINE void count_broken_properties(const Task *task, const CpuBlock *block, u32 provider,
                                         const Marks *left, Findings *findings) {
    Counters *counters = &findings->counters[provider];
    Marks broken[PROPERTY_COUNT];
    for (int property = 0; property < PROPERTY_COUNT; property++)
        clear_marks(&broken[property]);
    mark_broken_properties(task, block, broken);
    for (u32 word = 0; word < MARK_WORDS; word++) {
        u32 first = word * 8 * LANES;
        bool singly = task->rule.properties.has_undefined || !block->one_cell ||
                      first + 8 * LANES > block->count;
        u64 any = 0;
        for (int property = 0; property < PROPERTY_COUNT; property++) {
            u64 marks = broken[property].words[word] &= ~left->words[word];
            any |= marks;
            singly |= marks != 0 && may_be_example(counters, property, block->start + first);
        }
        for (int property = 0; any != 0 && !singly && property < PROPERTY_COUNT; property++)
            counters->faults[FIRST_PROPERTY + property] +=
                (u32)__builtin_popcountll(broken[property].words[word]);
        if (any != 0 && !singly)
            counters->violations[block->cells[0]] += (u32)__builtin_popcountll(any);
        while (singly && any != 0) {
            u32 at = take_mark(&any, word);
            if (at >= block->count)
                return;
            cpu_count_property_faults(task, block, at, provider, findings);
        }
    }
}
