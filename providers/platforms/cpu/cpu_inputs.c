#include "providers/platforms/cpu/cpu_inputs.h"

#include <string.h>

#include "support/count.h"

INLINE void fill_singly(const Generator *generator, GeneratorKind kind, Signature signature,
                        u64 index, u64 stride, CpuBlock *block) {
    Generator local = *generator; // which the stores below cannot alias
    local.kind = kind;
    for (u32 at = 0, count = block->count; at < count; at++, index += stride) {
        Input input = generate_input(&local, signature, index);
        for (int i = 0; i < signature.arity; i++)
            format_store(format_of(signature.arguments[i]), block->arguments[i], at, input.bits[i]);
    }
}

static void unpack_block(const u8 *packed, Signature signature, CpuBlock *block) {
    size_t pitch = packed_input_size(signature);
    for (int i = 0; i < signature.arity; i++) {
        size_t size = packed_size(signature.arguments[i], 1);
        // With a constant size, a copy is one move.
        for (u32 at = 0; at < block->count && size == sizeof(u64); at++)
            memcpy(&block->arguments[i][at], packed + at * pitch, sizeof(u64));
        for (u32 at = 0; at < block->count && size != sizeof(u64); at++)
            memcpy((u8 *)block->arguments[i] + at * size, packed + at * pitch, size);
        packed += size;
    }
}

void cpu_write_progression(const CpuScreen *screen, const Signature *signature,
                           const Progression *inputs, u64 skipped, u32 count, char *arrays,
                           size_t pitch) {
    for (int i = 0; i < signature->arity; i++, arrays += pitch) {
        u64 step = i == signature->arity - 1 ? inputs->step : 0;
        screen->fill_progression(signature->arguments[i], arrays, count,
                                 inputs->first.bits[i] + skipped * step, step);
    }
}

// Mostly the whole span is one, which saves looking at each block.
static bool fill_if_progression(const CpuScreen *screen, const Generator *generator,
                                const Signature *signature, const Span *span, CpuBlock *block) {
    if (block->start == 0)
        block->of_span =
            progression_at(generator, *signature, span->first, span->stride, span->count);
    const Progression *inputs = &block->of_span;
    u64 skipped = block->start;
    Progression own;
    if (inputs->step == 0) {
        own = progression_at(generator, *signature, span->first + skipped, span->stride,
                             block->count);
        inputs = &own;
        skipped = 0;
    }
    if (inputs->step != 0)
        cpu_write_progression(screen, signature, inputs, skipped, block->count,
                              (char *)block->arguments, sizeof block->arguments[0]);
    return inputs->step != 0;
}

// Other inputs of a sweep in order. The last argument counts up, and all are worked out anew only
// when it starts again.
static void fill_in_order(const Generator *generator, Signature signature, u64 index,
                          CpuBlock *block) {
    const int last = signature.arity - 1;
    const Format format = format_of(signature.arguments[last]);
    const IndexedRange range = generator->ranges[last];
    for (u32 at = 0, count = 0; at < block->count; at += count) {
        Input input = exhaustive_input(generator, signature, index + at);
        u64 digit = range_divide(&range, &(u64){index + at});
        count = 1 + (u32)count_min(range.last_index - digit, block->count - at - 1);
        for (int i = 0; i < last; i++)
            fill_progression(format_of(signature.arguments[i]),
                             (char *)block->arguments[i] + packed_size(signature.arguments[i], at),
                             count, input.bits[i], 0);
        for (u32 i = 0; i < count; i++)
            format_store(format, block->arguments[last], at + i,
                         range_encoding(format, &range, digit + i));
    }
}

static void fill_block(const Generator *generator, Signature signature, u64 index, u64 stride,
                       CpuBlock *block) {
    if (generator->kind == GENERATE_LISTED && generator->packed != NULL && stride == 1) {
        unpack_block(generator->packed + index * packed_input_size(signature), signature, block);
        return;
    }
    if (generator->kind == GENERATE_EXHAUSTIVE && stride == 1 && signature.arity > 0) {
        fill_in_order(generator, signature, index, block);
        return;
    }
    // For a pilot. A constant kind and signature make the loop several times faster.
#define FILL_IF(wanted, format, count)                                                          \
    if (generator->kind == (wanted) && signature.arity == (count) &&                            \
        signature.arguments[0] == (format) && signature.arguments[1] == (format)) {             \
        fill_singly(generator, wanted, make_signature(format, count, -1, false), index, stride, \
                    block);                                                                     \
        return;                                                                                 \
    }
#define FILL_RANDOM_IF(format, count) \
    FILL_IF(GENERATE_RANDOM, format, count) FILL_IF(GENERATE_BOXED, format, count)
    FILL_RANDOM_IF(FORMAT_F32, 1)
    FILL_RANDOM_IF(FORMAT_F32, 2)
    FILL_RANDOM_IF(FORMAT_F64, 1)
    FILL_RANDOM_IF(FORMAT_F64, 2)
    fill_singly(generator, generator->kind, signature, index, stride, block);
}

void cpu_generate_block(const CpuScreen *screen, const Job *job, const Generator *generator,
                        const Span *span, CpuBlock *block) {
    Signature signature = job->task.signature;
    u64 index = span->first + block->start * span->stride;
    block->in_progression =
        fill_if_progression(screen, generator, &job->task.signature, span, block);
    if (block->in_progression)
        return;
    if ((generator->kind != GENERATE_BOXED && generator->kind != GENERATE_RANDOM) ||
        span->stride != 1) {
        fill_block(generator, signature, index, span->stride, block);
        return;
    }
    screen->draw(generator, signature, index, block);
    Format second = format_of(signature.arguments[1]);
    for (u32 at = 0; signature.arity > 1 && generator->whole_second && at < block->count; at++)
        format_store(second, block->arguments[1], at,
                     rounded_to_whole(second, format_load(second, block->arguments[1], at)));
}
