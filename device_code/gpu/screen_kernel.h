// The GPU kernel of the third stage. The host defines PROVIDERS, and all that kernel_batch.h needs.
#pragma once

#include "device_code/gpu/filter_block_f32.h"

// Each turn loads for the next; past the end, that reads the arrays' spare room. A ceiling may be
// read from a stale cache, since it only rises. Returns whether all had one cell.
INLINE bool filter_inputs(const Batch &batch, u32 at, u32 end, const Counters *counters,
                          Share *kept) {
    const Format format = format_of(SIGNATURE.result);
    Input next_input = load_input(batch, at);
    u32 first_cell = cell_of(SIGNATURE, next_input);
    u32 other_cells = 0;
    u32 key = ((u32)batch.span.index + batch.start + at) * CHECKSUM_STEP;
    u64 next_got[PROVIDERS];
    u64 checksums[PROVIDERS] = {};
    Share shares[PROVIDERS] = {};
    UNROLLED
    for (u32 p = 0; p < PROVIDERS; p++)
        next_got[p] = load_result(batch, p, at);
    __syncthreads();
    for (u32 bit = 1; at < end;
         at += BLOCK_THREADS, bit *= 2, key += BLOCK_THREADS * CHECKSUM_STEP) {
        Input input = next_input;
        u32 cell = cell_of(SIGNATURE, input);
        double got[PROVIDERS];
        u32 ceilings[PROVIDERS];
        other_cells |= cell ^ first_cell;
        next_input = load_input(batch, at + BLOCK_THREADS);
        UNROLLED
        for (u32 p = 0; p < PROVIDERS; p++) {
            got[p] = format_value(format, next_got[p]);
            checksums[p] += output_hash(format, key, next_got[p]);
            ceilings[p] = counters[p].ceilings[cell];
            next_got[p] = load_result(batch, p, at + BLOCK_THREADS);
        }
        Enclosure value = enclosure_at(input);
        if (!is_finite(value.base)) {
            UNROLLED
            for (u32 p = 0; p < PROVIDERS; p++)
                shares[p].left |=
                    is_plain_special(ROUNDING, value, got[p], below_ceiling(ceilings[p])) ? 0 : bit;
            continue;
        }
        ScaledEnclosure target = scale_enclosure(format, value);
        UNROLLED
        for (u32 p = 0; p < PROVIDERS; p++) {
            Filtered found = filter(format, ROUNDING, &target, value, got[p], poison_value(format),
                                    block_states[p].limits, below_ceiling(ceilings[p]));
            shares[p].misrounded |= found.misrounded ? bit : 0;
            shares[p].left |= found.correct | found.misrounded ? 0 : bit;
            if (found.error > 0.5)
                count_error(p, half_octave_of(found.error));
        }
    }
    UNROLLED
    for (u32 p = 0; p < PROVIDERS; p++)
        finish_share(p, shares[p], checksums[p], kept);
    return other_cells == 0;
}

INLINE void count_share(const Batch &batch, Counters *counters, Share share, bool one_cell) {
    for (u32 rest = share.misrounded; rest != 0; rest = one_cell ? 0 : rest & (rest - 1))
        count_up(&counters->misrounded[cell_of(SIGNATURE, load_input(batch, lowest_of(rest)))],
                 one_cell ? __popc(rest) : 1);
}

// Where the sieve took both, and one is correct, there is nothing more to find out. The first win
// of either may be the example, and so goes the long way.
INLINE void compare_shares(const Batch &batch, const Rule *rule, Findings *findings,
                           const Share *shares, u32 provider, u32 rival) {
    const Format format = format_of(SIGNATURE.result);
    const Setup setup = {OPERATION, SIGNATURE, ROUNDING, rule};
    PairCounters *pair = &findings->pairs[pair_index(provider, rival)];
    u32 both_wrong = shares[provider].misrounded & shares[rival].misrounded;
    u32 unsure = shares[provider].left | shares[rival].left | (WIDE ? both_wrong : 0);
    u32 wins[] = {shares[rival].misrounded & ~(unsure | both_wrong),
                  shares[provider].misrounded & ~(unsure | both_wrong)};
    for (u32 rest = WIDE ? 0 : both_wrong; rest != 0; rest &= rest - 1) {
        u64 a = load_result(batch, provider, lowest_of(rest));
        u64 b = load_result(batch, rival, lowest_of(rest));
        if (a == b)
            continue;
        Nearer nearer = nearer_by_midpoint(interval_at(setup, load_input(batch, lowest_of(rest))),
                                           format_value(format, a), format_value(format, b));
        wins[NEARER_FIRST] |= nearer == NEARER_FIRST ? lowest_bit(rest) : 0;
        wins[NEARER_SECOND] |= nearer == NEARER_SECOND ? lowest_bit(rest) : 0;
        unsure |= nearer == NEARER_UNKNOWN ? lowest_bit(rest) : 0;
    }
    UNROLLED
    for (u32 nearer = NEARER_FIRST; nearer <= NEARER_SECOND; nearer++) {
        u32 won = wins[nearer];
        if (won != 0 && batch.start + lowest_of(won) < pair->first[nearer]) {
            unsure |= lowest_bit(won);
            won &= won - 1;
        }
        if (won != 0)
            count_up(&pair->counts[nearer], __popc(won));
    }
    for (; unsure != 0; unsure &= unsure - 1) {
        u32 at = lowest_of(unsure);
        if (outputs_differ(format, load_result(batch, provider, at), load_result(batch, rival, at)))
            compare_on_slow_path(batch, rule, findings, at, provider, rival);
    }
}

// Out of line, so that no value of the loops over inputs has to outlive a call.
OUT_OF_LINE void follow_up(Batch batch, const Rule *rule, Findings *findings, u32 compared,
                           Share *shares, bool by_f32_filter, bool one_cell) {
    ROLLED
    for (u32 p = 0; p < PROVIDERS; p++) {
        if (!by_f32_filter)
            count_share(batch, &findings->counters[p], shares[p], one_cell);
        else if (shares[p].left != 0)
            shares[p] = filter_again(batch, rule, &findings->counters[p], p, shares[p]);
        for (u32 left = shares[p].left; left != 0; left &= left - 1)
            take_slow_path(batch, rule, findings, lowest_of(left), p);
        for (u32 earlier = 0; PROVIDERS > 1 && earlier < p && p < compared; earlier++)
            compare_shares(batch, rule, findings, shares, earlier, p);
    }
}

// The host holds these inputs against its own generator. The skim works out its inputs and the
// providers load theirs, so both kinds are sent, in turn. `skimmed` may be NULL.
INLINE void audit_block(const Batch &batch, const Progression *by_f32_filter, Findings *findings,
                        u32 start, u32 end) {
    u32 shift = batch.span.audit_shift;
    u32 last_group = (batch.start + end - 1) >> shift;
    for (u32 group = ((batch.start + start) >> shift) + threadIdx.x; group <= last_group;
         group += BLOCK_THREADS) {
        u32 at = audited_offset(&batch.span, group << shift) - batch.start;
        if (at >= start && at < end)
            keep_for_audit(batch, findings, at,
                           by_f32_filter != 0 && group % 2 == 0 ? input_along(by_f32_filter, at)
                                                                : load_input(batch, at));
    }
}

enum { LEAST_BLOCKS = PROVIDERS > 4 ? 2 : WIDE || PROVIDERS > 2 ? 3 : 4 };

// The first `compared` providers are compared in pairs.
extern "C" __global__ void __launch_bounds__(BLOCK_THREADS, LEAST_BLOCKS)
    screen(Batch batch, Tolerance safe, const Rule *rule, Findings *findings, u64 compared,
           Progression inputs) {
    u32 start = blockIdx.x * BLOCK_INPUTS;
    u32 end = start + BLOCK_INPUTS < batch.count ? start + BLOCK_INPUTS : batch.count;
    if (HAS_F32_FILTER && batch.span.uniform_blocks)
        inputs.first = load_input(batch, start); // and the step is 0
    u32 cell = HAS_F32_FILTER ? cell_of(SIGNATURE, input_along(&inputs, start)) : 0;
    bool uses_f32_filter = HAS_F32_FILTER && (inputs.step != 0 || batch.span.uniform_blocks) &&
                           end - start == BLOCK_INPUTS &&
                           cell == cell_of(SIGNATURE, input_along(&inputs, end - 1));
    Share kept[PROVIDERS];
    bool one_cell = true;
    clear_counters();
    start_block_states(findings, safe, batch.start + start, cell);
    if (uses_f32_filter)
        filter_block_f32(batch, &inputs, safe, kept);
    else
        one_cell = filter_inputs(batch, start + threadIdx.x, end, findings->counters, kept);
    u32 marked = 0;
    UNROLLED
    for (u32 p = 0; p < PROVIDERS; p++)
        marked |= kept[p].left | (uses_f32_filter && PROVIDERS == 1 ? 0 : kept[p].misrounded);
    if (marked != 0)
        follow_up(batch, rule, findings, (u32)compared, kept, uses_f32_filter, one_cell);
    audit_block(batch, uses_f32_filter ? &inputs : 0, findings, start, end);
    if (batch.span.counts_rated)
        count_rated(batch, rule, findings, start, end);
    if (threadIdx.x == 0)
        atomicAdd(&findings->screened, end - start);
    __syncthreads();
    flush_counters(findings);
    flush_block_states(findings, uses_f32_filter, cell);
}
