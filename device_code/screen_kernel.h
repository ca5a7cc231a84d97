// The GPU kernel of the third stage. The host defines OPERATION, SHAPE, FORMAT, WIDE, ROUNDING,
// PROVIDERS, and SCREEN(x, y, z).
#pragma once

#include "device_code/gpu_launch.h"
#include "device_code/long_way.h"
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
    Input input = {
        {load_argument(batch, 0, at), load_argument(batch, 1, at), load_argument(batch, 2, at)}};
    return input;
}

INLINE Enclosure enclosure_at(Input input) {
    const Format format = format_of(FORMAT);
    const Rounding rounding = ROUNDING;
#define ARGUMENT(i) format_value(format_of(SIGNATURE.arguments[i]), input.bits[i])
    return SCREEN(ARGUMENT(0), ARGUMENT(1), ARGUMENT(2));
#undef ARGUMENT
}

OUT_OF_LINE Interval interval_at(Setup, Input input) {
    Enclosure value = enclosure_at(input);
    Interval interval = {value.base, value.remainder, value.radius, value.scale};
    return interval;
}

OUT_OF_LINE Judgement settle_in_kernel(const Rule *rule, Input input, Interval value, u64 got) {
    Setup setup = {OPERATION, SIGNATURE, ROUNDING, rule};
    return settle(setup, input, value, got);
}

// What a thread finds among its inputs, for one provider.
typedef struct {
    Counts counts;
    u32 left; // a bit for each input that the sieve did not take
} Share;

// Each turn loads for the next; past the end, that reads the arrays' spare room.
INLINE void sift_inputs(const Batch &batch, u32 at, u32 end, const Limits *limits, Share *shares) {
    const Format format = format_of(SIGNATURE.result);
    Input next_input = load_input(batch, at);
    u64 next_got[PROVIDERS];
    UNROLLED
    for (u32 p = 0; p < PROVIDERS; p++)
        next_got[p] = load_result(batch, p, at);
    for (u32 bit = 1; at < end; at += BLOCK_THREADS, bit *= 2) {
        Input input = next_input;
        double got[PROVIDERS];
        next_input = load_input(batch, at + BLOCK_THREADS);
        UNROLLED
        for (u32 p = 0; p < PROVIDERS; p++) {
            got[p] = format_value(format, next_got[p]);
            next_got[p] = load_result(batch, p, at + BLOCK_THREADS);
        }
        Enclosure value = enclosure_at(input);
        if (!is_finite(value.base)) {
            UNROLLED
            for (u32 p = 0; p < PROVIDERS; p++)
                shares[p].left |= is_plain_special(ROUNDING, value, got[p]) ? 0 : bit;
            continue;
        }
        Target target = target_of(format, value);
        UNROLLED
        for (u32 p = 0; p < PROVIDERS; p++) {
            Sifting found = sift(format, ROUNDING, &target, value, got[p], limits[p]);
            shares[p].counts.misrounded += found.misrounded;
            shares[p].left |= found.correct | found.misrounded ? 0 : bit;
        }
    }
}

// The enclosure is computed again, which keeps all this out of the sieve's loop and its registers.
OUT_OF_LINE Counts take_long_way(Batch batch, const Rule *rule, Findings *findings, u32 at,
                                 u32 provider) {
    Setup setup = {OPERATION, SIGNATURE, ROUNDING, rule};
    Input input = load_input(batch, at);
    OpenInput open = {input, 0, interval_at(setup, input), batch.start + at, AUDIT_ONLY, 0};
    Counts none = {0, 0};
    if (provider == AUDIT_ONLY) {
        leave_open(findings, &open);
        return none;
    }
    open.got = load_result(batch, provider, at);
    open.provider = provider;
    return tally_input(setup, findings, &open);
}

INLINE void audit_block(const Batch &batch, Findings *findings, u32 start, u32 end) {
    u32 shift = batch.span.audit_shift;
    u32 last_group = (batch.start + end - 1) >> shift;
    for (u32 group = ((batch.start + start) >> shift) + threadIdx.x; group <= last_group;
         group += BLOCK_THREADS) {
        u32 at = audited_offset(&batch.span, group << shift) - batch.start;
        if (at >= start && at < end)
            take_long_way(batch, 0, findings, at, AUDIT_ONLY);
    }
}

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS, WIDE ? 3 : 4)
    screen(Batch batch, Tolerance safe, const Rule *rule, Findings *findings) {
    __shared__ Limits limits[PROVIDERS];
    __shared__ Counts totals[PROVIDERS];
    u32 start = blockIdx.x * BLOCK_INPUTS;
    u32 end = start + BLOCK_INPUTS < batch.count ? start + BLOCK_INPUTS : batch.count;
    Share shares[PROVIDERS] = {};
    if (threadIdx.x < PROVIDERS) {
        limits[threadIdx.x] =
            limits_from(&findings->tallies[threadIdx.x], safe, batch.start + start);
        totals[threadIdx.x] = shares[0].counts;
    }
    __syncthreads();

    sift_inputs(batch, start + threadIdx.x, end, limits, shares);
    audit_block(batch, findings, start, end);
    UNROLLED
    for (u32 p = 0; p < PROVIDERS; p++) {
        Counts counts = shares[p].counts;
        for (u32 left = shares[p].left; left != 0; left &= left - 1) {
            u32 at = start + threadIdx.x + (__ffs(left) - 1) * BLOCK_THREADS;
            Counts more = take_long_way(batch, rule, findings, at, p);
            counts.misrounded += more.misrounded;
            counts.violations += more.violations;
        }
        if (counts.misrounded != 0)
            atomicAdd(&totals[p].misrounded, counts.misrounded);
        if (counts.violations != 0)
            atomicAdd(&totals[p].violations, counts.violations);
    }
    __syncthreads();
    if (threadIdx.x < PROVIDERS && totals[threadIdx.x].misrounded != 0) {
        count_up(&findings->tallies[threadIdx.x].misrounded, totals[threadIdx.x].misrounded);
        count_up(&findings->tallies[threadIdx.x].violations, totals[threadIdx.x].violations);
    }
}
