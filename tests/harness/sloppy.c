#include "tests/harness/sloppy.h"

#include <string.h>

#include "providers/platforms/float_mode.h"
#include "tests/harness/blocks.h"
#include "tests/harness/samples.h"

u64 wrong_result(FormatId id, u64 correct, u64 *state) {
    Format format = format_of(id);
    u64 draw = random_next(state);
    bool negative = (draw >> 20 & 1) != 0;
    switch (draw >> 60) {
    case 0: return random_next(state) >> (64 - format.bits);
    case 1: return correct ^ format_sign_bit(format);
    case 2: return format_encode(format, negative, 0);
    case 3: return format_encode(format, negative, format_largest(format) + (draw >> 21 & 1));
    case 4: return draw >> 21 & 1 ? format_nan(format) : encoding_near(id, 1);
    case 5: return stepped(id, correct, (i64)(draw >> 22 & 63) - 32);
    case 6:
    case 7:
    case 8: return correct;
    default:
        return stepped(id, correct,
                       (negative ? -1 : 1) *
                           (1 + (i64)(draw >> 22 & 3) / 2 + (i64)(draw >> 22 & 3) / 3));
    }
}

static void sloppy_call(void *context, const void *x, const void *y, const void *z, void *out,
                        unsigned long long count) {
    static _Thread_local CpuBlock block;
    const Job *job = context;
    const Signature *signature = &job->task.signature;
    const void *arguments[] = {x, y, z};
    const CpuVariant *variants[MAX_CPU_VARIANTS];
    FloatMode given = float_mode_now();
    float_mode_reset(ROUND_NEAREST);
    cpu_variants(variants);
    block.count = (u32)count;
    for (int i = 0; i < MAX_ARITY && i < signature->arity; i++)
        memcpy(block.arguments[i], arguments[i],
               count * format_of(signature->arguments[i]).bits / 8);
    screen_for(variants[0], job->function)->enclose(&job->task, &block);
    Format format = format_of(signature->result);
    for (u32 at = 0; at < count; at++) {
        OpenInput open = block_input(*signature, &block, at);
        double estimate = double_scale(open.value.base, (int)open.value.scale);
        u64 result =
            double_is_nan(estimate) ? format_nan(format) : encoding_toward_zero(format, estimate);
        u64 state =
            random_state(open.input.bits[0] ^ splitmix64(open.input.bits[1]), open.input.bits[2]);
        format_store(format, out, at,
                     random_next(&state) >> 62 == 0
                         ? wrong_result(signature->result, result, &state)
                         : result);
    }
    float_mode_set(&given);
}

Kernel sloppy_kernel(const Job *job) {
    return (Kernel){.address = (void *)job, .array_call = sloppy_call};
}
