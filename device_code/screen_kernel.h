// The GPU kernel of the third stage. The host defines SHAPE, FORMAT, WIDE, ROUNDING, PROVIDERS,
// and SCREEN(x, y, z).
#pragma once

#include "device_code/gpu_launch.h"
#include "device_code/operations.h"
#include "device_code/screens/screens.h"
#include "device_code/sieve.h"

#define SIGNATURE signature_of(SHAPE, FORMAT)

INLINE u64 load_argument(const Batch &batch, int i, u32 at) {
    if (i >= SIGNATURE.arity)
        return 0;
    return format_load(format_of(SIGNATURE.arguments[i]), batch.arrays + i * batch.pitch, at);
}

INLINE u64 load_result(const Batch &batch, u32 provider, u32 at) {
    const char *results = batch.arrays + (SIGNATURE.arity + provider) * batch.pitch;
    return format_load(format_of(SIGNATURE.result), results, at);
}

INLINE Input load_input(const Batch &batch, u32 at) {
    Input input = {{load_argument(batch, 0, at), load_argument(batch, 1, at), load_argument(batch, 2, at)}};
    return input;
}

INLINE Enclosure enclosure_at(Input input) {
#define ARGUMENT(i) format_value(format_of(SIGNATURE.arguments[i]), input.bits[i])
    return SCREEN(ARGUMENT(0), ARGUMENT(1), ARGUMENT(2));
#undef ARGUMENT
}

// Out of line, so that its registers do not weigh on the loop.
OUT_OF_LINE Counts take_long_way(const Rule *rule, Findings *findings, Input input, u64 got,
                                 Enclosure value, u32 offset, u32 provider) {
    OpenInput open = {input, got, {value.base, value.remainder, value.radius, value.scale}, offset, provider};
    if (provider != AUDIT_ONLY)
        return tally_input(SIGNATURE, ROUNDING, rule, findings, &open);
    leave_open(findings, &open);
    Counts none = {0, 0};
    return none;
}

// Audit groups are whole blocks, or divide one.
INLINE bool is_audited(const Span *span, u32 offset, u32 block_audit) {
    return offset == ((1U << span->audit_shift) >= BLOCK_INPUTS ? block_audit : audited_offset(span, offset));
}

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS, 4)
    screen(Batch batch, Tolerance safe, const Rule *rule, Findings *findings) {
    const Format format = format_of(SIGNATURE.result);
    __shared__ Limits limits[PROVIDERS];
    __shared__ Counts totals[PROVIDERS];
    u32 block_start = blockIdx.x * BLOCK_INPUTS;
    u32 at = block_start + threadIdx.x;
    u32 end = block_start + BLOCK_INPUTS < batch.count ? block_start + BLOCK_INPUTS : batch.count;

    // Each turn of the loop loads for the next; past the end that reads the arrays' spare room.
    Input next_input = load_input(batch, at);
    u64 next_got[PROVIDERS];
    Counts counts[PROVIDERS];
    UNROLLED
    for (u32 p = 0; p < PROVIDERS; p++) {
        next_got[p] = load_result(batch, p, at);
        counts[p].misrounded = counts[p].violations = 0;
    }
    if (threadIdx.x < PROVIDERS) {
        limits[threadIdx.x] = limits_from(&findings->tallies[threadIdx.x], safe, batch.start + block_start);
        totals[threadIdx.x] = counts[0];
    }
    __syncthreads();

    u32 block_audit = audited_offset(&batch.span, batch.start + block_start);
    for (; at < end; at += BLOCK_THREADS) {
        Input input = next_input;
        u64 got[PROVIDERS];
        next_input = load_input(batch, at + BLOCK_THREADS);
        UNROLLED
        for (u32 p = 0; p < PROVIDERS; p++) {
            got[p] = next_got[p];
            next_got[p] = load_result(batch, p, at + BLOCK_THREADS);
        }
        Enclosure value = enclosure_at(input);
        u32 offset = batch.start + at;
        if (is_audited(&batch.span, offset, block_audit))
            take_long_way(rule, findings, input, 0, value, offset, AUDIT_ONLY);

        bool plain = !is_finite(value.base);
        UNROLLED
        for (u32 p = 0; p < PROVIDERS; p++)
            plain = plain && is_plain_special(ROUNDING, value, format_value(format, got[p]));
        if (plain)
            continue;
        Target target = target_of(format, value);
        UNROLLED
        for (u32 p = 0; p < PROVIDERS; p++) {
            Sifting found = sift(format, ROUNDING, &target, value, format_value(format, got[p]), limits[p]);
            counts[p].misrounded += found.misrounded;
            if (found.correct | found.misrounded)
                continue;
            Counts more = take_long_way(rule, findings, input, got[p], value, offset, p);
            counts[p].misrounded += more.misrounded;
            counts[p].violations += more.violations;
        }
    }

    UNROLLED
    for (u32 p = 0; p < PROVIDERS; p++) {
        if (counts[p].misrounded != 0)
            atomicAdd(&totals[p].misrounded, counts[p].misrounded);
        if (counts[p].violations != 0)
            atomicAdd(&totals[p].violations, counts[p].violations);
    }
    __syncthreads();
    if (threadIdx.x < PROVIDERS && totals[threadIdx.x].misrounded != 0) {
        count_up(&findings->tallies[threadIdx.x].misrounded, totals[threadIdx.x].misrounded);
        count_up(&findings->tallies[threadIdx.x].violations, totals[threadIdx.x].violations);
    }
}
