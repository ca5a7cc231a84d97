// The fast filter looks only at values. Under a rule that checks flags or errno, it may therefore
// take only a result whose exceptions are certainly right. This file marks all the others.
//
// What rules/exceptions.h expects follows mostly from the kind of the exact value. So it is asked
// once for each kind, about a correct result of plain arguments. Any other result or arguments only
// make more exceptions optional, so what passes here passes there. The two cases in which that is
// not so get no kind: a NaN from a NaN, and the functions of needs_each_input().
#pragma once

#include "device_code/cpu/cpu_columns.h"

typedef enum {
    VALUE_EXACT,     // finite, and in the format
    VALUE_INEXACT,   // normal, and below the top binade
    VALUE_TINY,      // inexact, and too small to round to the least normal
    VALUE_OVERFLOWS, // finite, and beyond the top binade
    VALUE_INVALID,   // a NaN, though no argument is
    VALUE_KIND_COUNT
} ValueKind;

// Exceptions are right if those in `fixed` are as in `wanted`.
typedef struct {
    u64 wanted, fixed;
} RightExceptions;

INLINE bool needs_each_input(const Task *task) {
    const OperationId operation = task->operation;
    return format_of(task->signature.result).kind != KIND_IEEE || operation == OPERATION_convert ||
           operation == OPERATION_rint || operation == OPERATION_nextafter ||
           is_fromfp(operation) || is_fromfpx(operation);
}

// `facts` is NEVER_SETS_ERRNO or 0, and a result must agree in that too.
OUT_OF_LINE void find_right_exceptions(const Task *task, u32 facts, RightExceptions *right) {
    const Format format = format_of(task->signature.result);
    const u64 normal = 2 * format_least_normal(format);
    const Reference references[VALUE_KIND_COUNT] = {
        [VALUE_EXACT] = {.correct = normal},
        [VALUE_INEXACT] = {.correct = normal, .inexact = true},
        [VALUE_TINY] = {.correct = 1, .inexact = true, .tiny = true},
        [VALUE_OVERFLOWS] = {.correct = format_largest(format) + 1,
                             .inexact = true,
                             .overflows = true},
        [VALUE_INVALID] = {.correct = format_nan(format), .undefined = true}};
    Input ones = {{0}};
    for (int i = 0; i < task->signature.arity; i++)
        ones.bits[i] = encoding_toward_zero(format_of(task->signature.arguments[i]), 1);
    ROLLED
    for (int kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        Expectation expect = expected_exceptions(setup_of(task), ones, references[kind].correct,
                                                 references[kind], facts);
        right[kind].wanted = expect.required | facts;
        right[kind].fixed = (task->rule.checked_exceptions & ~expect.optional) | NEVER_SETS_ERRNO;
    }
}

INLINE Mask are_right(RightExceptions right, Words exceptions) {
    return ((exceptions ^ right.wanted) & right.fixed) == 0;
}

// The lanes whose value is finite and certainly of one kind, and whose exceptions suit that.
INLINE Mask suit_finite_value(Format format, const RightExceptions *right, Enclosure value,
                              Words exceptions) {
    const double least_normal = (double)format_least_normal(format); // in ulps
    ScaledEnclosure scaled = scale_enclosure(format, value);
    // In ulps, from a number of the format. Under 3/4, the enclosure cannot reach the next one.
    Doubles apart = abs_of((scaled.hi - nearest_integer(scaled.hi)) + scaled.lo);
    Mask inexact = scaled.ordinary & (apart >= scaled.radius) & (apart > 0) & (apart < 0.75);
    Mask exact = scaled.ordinary & (apart == 0) & (value.radius == 0) & (value.remainder == 0) &
                 ((scaled.hi > 0) | (value.base == 0));
    Mask overflows = scaled.overflows & ((value.radius > 0) | is_finite(value.base));
    return (exact & are_right(right[VALUE_EXACT], exceptions)) |
           (inexact & (scaled.binade >= least_normal) &
            are_right(right[VALUE_INEXACT], exceptions)) |
           (inexact & (scaled.hi < least_normal - 2) & are_right(right[VALUE_TINY], exceptions)) |
           (overflows & are_right(right[VALUE_OVERFLOWS], exceptions));
}

// For a task that does not need each input. `doubted` comes cleared.
OUT_OF_LINE void mark_doubted_exceptions(const Task *task, const CpuBlock *block,
                                         Marks *restrict doubted) {
    const Format format = format_of(task->signature.result);
    const int arity = task->signature.arity;
    RightExceptions right[VALUE_KIND_COUNT];
    find_right_exceptions(task, block->exceptions[0] & NEVER_SETS_ERRNO, right);
    Column seen; // as Words
    for (u32 i = 0; i < CPU_BLOCK; i++)
        seen.at[i] = bits_double(block->exceptions[i]);
    Column arguments[MAX_ARITY];
    for (int i = 0; i < arity; i++)
        widen(task->signature.arguments[i], block->arguments[i], &arguments[i]);
    for (u32 at = 0, count = block->count; at < count; at += LANES) {
        Enclosure value = load_enclosure(&block->values, at);
        Words exceptions = words_of(load(seen.at, at));
        Mask undefined = is_nan(value.base);
        Mask sound = undefined & are_right(right[VALUE_INVALID], exceptions);
        for (int i = 0; i < arity; i++)
            sound &= not_in(is_nan(load(arguments[i].at, at)));
        if (!all_lanes(undefined))
            sound |= suit_finite_value(format, right, value, exceptions);
        doubted->vectors[at / LANES] = (u8)(~mask_bits(sound) & lanes_present(count, at));
    }
}
