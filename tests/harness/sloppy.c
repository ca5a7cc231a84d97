#include "tests/harness/sloppy.h"

#include <string.h>

#include "providers/platforms/loader/float_mode.h"
#include "tests/harness/blocks.h"
#include "tests/harness/samples.h"

u64 wrong_result(FormatId id, u64 correct, u64 *state) {
    Format format = format_of(id);
    u64 draw = random_next(state);
    bool negative = (draw >> 20 & 1) != 0;
    switch (draw >> 60) {
    case 0: return random_next(state) >> (64 - format_width(format));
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

typedef u64 Spoiler(Signature signature, const Input *input, u64 result);

static void call_spoiled(const Job *job, const void *const arguments[MAX_ARITY], void *out,
                         unsigned long long count, Spoiler *spoil) {
    static _Thread_local CpuBlock block;

    const Signature *signature = &job->task.signature;

    const CpuVariant *variants[MAX_CPU_VARIANTS];
    FloatMode given = float_mode_now();
    float_mode_reset(ROUND_NEAREST);
    cpu_variants(variants);
    block.count = (u32)count;
    memset(block.arguments, 0, sizeof block.arguments); // or stale lanes would raise flags too
    for (int i = 0; i < MAX_ARITY && i < signature->arity; i++)
        memcpy(block.arguments[i], arguments[i],
               count * format_of(signature->arguments[i]).bits / 8);
    screen_for(variants[0], job->function)->enclose(&job->task, &block);
    Format format = format_of(signature->result);
    for (u32 at = 0; at < count; at++) {
        UndecidedInput open = block_input(*signature, &block, at);
        double estimate =
            double_scale(open.value.base,
                         checks_in_binary64(job->function->signature) ? (int)open.value.scale : 0);
        u64 result =
            double_is_nan(estimate) ? format_nan(format) : encoding_toward_zero(format, estimate);
        format_store(format, out, at, spoil(*signature, &open.input, result));
    }
    float_mode_set(&given);
}

static u64 spoil_at_random(Signature signature, const Input *input, u64 result) {
    u64 state = random_state(input->bits[0] ^ splitmix64(input->bits[1]), input->bits[2]);
    return random_next(&state) >> 62 == 0 ? wrong_result(signature.result, result, &state) : result;
}

static u64 spoil_otherwise(Signature signature, const Input *input, u64 result) {
    u64 state = random_state(~input->bits[0] ^ splitmix64(input->bits[1]), input->bits[2]);
    return random_next(&state) >> 63 == 0 ? wrong_result(signature.result, result, &state) : result;
}

static u64 spoil_if_tiny(Signature signature, const Input *input, u64 result) {
    bool tiny = double_abs(argument_value(signature, *input, 0)) < 0x1p-30;
    return tiny && format_magnitude(format_of(signature.result), result) <
                       format_largest(format_of(signature.result))
               ? result + 1
               : result;
}

#define SPOILED_KERNEL(name, spoil)                                                                \
    static void name##_call(void *job, const void *x, const void *y, const void *z, const void *w, \
                            void *out, unsigned long long count) {                                 \
        call_spoiled(job, (const void *const[]){x, y, z, w}, out, count, spoil);                   \
    }                                                                                              \
    Kernel name(const Job *job) {                                                                  \
        return (Kernel){.address = (void *)job, .array_call = name##_call};                        \
    }
SPOILED_KERNEL(sloppy_kernel, spoil_at_random)
SPOILED_KERNEL(one_step_off_kernel, spoil_if_tiny)
SPOILED_KERNEL(other_sloppy_kernel, spoil_otherwise)
