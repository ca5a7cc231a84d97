// Properties on a GPU: the kernel that makes a batch's partners, and the screen kernel's count of
// the faults. gpu_launch.h says where the partners' arrays lie.
#pragma once

#include "device_code/gpu/batch_result.h"
#include "device_code/gpu/block_state.h"

INLINE u64 first_argument_at(const Batch &batch, u32 at) { return load_input(batch, at).bits[0]; }

// Runs after `generate`. In order, the result before the batch's first goes just before its array,
// into the spare block of the array below.
extern "C" __global__ void __launch_bounds__(BLOCK_THREADS)
    generate_partners(Batch batch, const Rule *rule, const Findings *findings) {
    const Format of_x = format_of(SIGNATURE.arguments[0]);
    const Format format = format_of(SIGNATURE.result);
    const PropertyRule own = rule->properties;
    if (batch.span.in_order && blockIdx.x == 0 && threadIdx.x < PROVIDERS)
        format_store(format, (char *)partner_results(batch, threadIdx.x, PARTNER_BEFORE), 0,
                     findings->counters[threadIdx.x].result_before);
    u32 first = blockIdx.x * BLOCK_INPUTS + threadIdx.x;
    UNROLLED
    for (int partner = 0; partner < PARTNER_COUNT; partner++) {
        if (!calls_partner(&own, &batch.span, partner))
            continue;
        char *arrays = partner_arrays(&batch, PROVIDERS, partner);
        UNROLLED
        for (u32 k = 0; k < THREAD_INPUTS; k++) {
            u32 at = first + k * BLOCK_THREADS;
            u64 x = first_argument_at(batch, at);
            format_store(of_x, arrays, at, partner_argument(of_x, &own, x, partner));
        }
        ROLLED
        for (u32 p = 0; p < PROVIDERS; p++)
            fill_elements(format, arrays + (1 + p) * batch.pitch, first, poison_of(format, false),
                          0);
    }
}

OUT_OF_LINE void count_faults_singly(const Batch &batch, const Rule *rule, Findings *findings,
                                     u32 at, u32 provider) {
    UndecidedInput input = result_of(batch, rule, load_input(batch, at), at, provider);
    count_property_faults(SIGNATURE, findings, &input);
}

#if WIDE
typedef double Plain;
#else
typedef float Plain; // it holds every value of the formats, and needs no conversion
#endif

// The slopes that the pairs of this block may have. A block of a sweep lies in one binade, or else
// may have any. If it is shorter than a half period, and both its ends rise, no part of it falls.
// Inputs that lie more than a half period apart have no slope.
INLINE Slope possible_slopes(const Batch &batch, const PropertyRule &rule, u32 end) {
    const Format of_x = format_of(SIGNATURE.arguments[0]);
    Slope possible = {true, true};
    if (batch.inputs.step == 0 || !needs_partner(&rule, PARTNER_BEFORE))
        return possible;
    double low = format_value(of_x, first_argument_at(batch, blockIdx.x * BLOCK_INPUTS));
    double high = format_value(of_x, first_argument_at(batch, end - 1));
    if (cell_at(1, low, 0) != cell_at(1, high, 0))
        return possible;
    double half_periods = (high - low) * rule.known.turns.per_unit;
    Slope first = slope_before(of_x, &rule, low);
    Slope last = slope_before(of_x, &rule, high);
    bool is_sparse = half_periods >= 4 * BLOCK_INPUTS; // the gap before a binade is half its own
    possible.rises = !is_sparse && !(half_periods < 0.5 && first.falls && last.falls);
    possible.falls = !is_sparse && !(half_periods < 0.5 && first.rises && last.rises);
    return possible;
}

// A bit for each of this thread's inputs that may break a property, also past the batch's end. This
// loop sees every result, so it has only a few comparisons. A partner that is not needed may not be
// there, and the result itself stands in for it.
INLINE u32 find_suspects(const Batch &batch, const PropertyRule &rule, Slope slopes, u32 provider) {
    enum { LOADS_AT_ONCE = 8 }; // to hide the memory's latency
    static_assert(THREAD_INPUTS % LOADS_AT_ONCE == 0, "the last turn ends at the last input");
    const Format format = format_of(SIGNATURE.result);
    const u64 first = (u64)lowest_of(1) * (format.bits / 8);
    const char *own = results_of(batch, provider) + first;
    const char *partners[PARTNER_COUNT];
    UNROLLED
    for (int partner = 0; partner < PARTNER_COUNT; partner++)
        partners[partner] =
            needs_partner(&rule, partner) ? partner_results(batch, provider, partner) + first : own;
    const bool has_range = (rule.applied >> CLASS_OUT_OF_RANGE & 1) != 0;
    const Plain least = has_range ? rule.known.least : -INFINITE;
    const Plain most = has_range ? rule.known.most : INFINITE;
    const Plain sign =
        needs_partner(&rule, PARTNER_MIRROR) && rule.known.symmetry == SYMMETRY_ODD ? -1 : 1;
    const bool may_rise = slopes.rises, may_fall = slopes.falls;
    u32 suspects = 0;
    ROLLED
    for (u32 done = 0; done < THREAD_INPUTS; done += LOADS_AT_ONCE) {
        u32 found = 0;
        UNROLLED
        for (u32 k = 0; k < LOADS_AT_ONCE; k++) {
            u64 at = (u64)done * BLOCK_THREADS + k * BLOCK_THREADS;
            u64 bits = format_load(format, own, at);
            Plain got = format_value(format, bits);
            Plain before = format_value(format, format_load(format, partners[PARTNER_BEFORE], at));
            Plain mirror = format_value(format, format_load(format, partners[PARTNER_MIRROR], at));
            bool is_suspect = (got < least) | (got > most) | is_signalling(format, bits) |
                              (may_rise & (got < before)) | (may_fall & (got > before)) |
                              ((mirror != sign * got) & ((got == got) | (mirror == mirror)));
            found |= (u32)is_suspect << k;
        }
        suspects |= found << done;
    }
    return suspects;
}

// Sets the bits of those suspects that break each property.
INLINE void mark_broken_properties(const Batch &batch, const PropertyRule &rule, u32 provider,
                                   u32 suspects, u32 *broken) {
    for (; suspects != 0; suspects &= suspects - 1) {
        u32 at = lowest_of(suspects);
        u64 partners[PARTNER_COUNT];
        load_partners(batch, &rule, provider, at, partners);
        u32 faults = broken_properties(SIGNATURE, &rule, first_argument_at(batch, at),
                                       load_result(batch, provider, at), partners);
        UNROLLED
        for (int property = 0; property < PROPERTY_COUNT; property++)
            broken[property] |=
                (faults >> (FIRST_PROPERTY + property) & 1) != 0 ? lowest_bit(suspects) : 0;
    }
}

// For this thread's results, up to `end`, that the fast filters took. The slow path has counted the
// faults of those in `left`.
EXPORTED void count_broken_properties(const Batch &batch, const Rule *rule, Findings *findings,
                                      u32 end, u32 provider, u32 left, bool one_cell) {
    const PropertyRule &own = rule->properties;
    Counters *counters = &findings->counters[provider];
    if (end == batch.count && threadIdx.x == 0)
        counters->result_before = load_result(batch, provider, end - 1);
    u32 first = lowest_of(1);
    u32 present = first < end ? (end - first + BLOCK_THREADS - 1) / BLOCK_THREADS : 0;
    u32 taken = ~left & (u32)((1ULL << present) - 1);
    u32 suspects = find_suspects(batch, own, possible_slopes(batch, own, end), provider);
    if ((suspects & taken) == 0)
        return;
    u32 broken[PROPERTY_COUNT] = {};
    mark_broken_properties(batch, own, provider, suspects & taken, broken);
    u32 any = 0;
    bool singly = own.has_undefined || !one_cell;
    UNROLLED
    for (int property = 0; property < PROPERTY_COUNT; property++) {
        u32 marks = broken[property];
        any |= marks;
        singly |= marks != 0 && may_be_example(counters, property, batch.start + lowest_of(marks));
    }
    for (; singly && any != 0; any &= any - 1)
        count_faults_singly(batch, rule, findings, lowest_of(any), provider);
    if (any == 0)
        return;
    UNROLLED
    for (int property = 0; property < PROPERTY_COUNT; property++)
        if (broken[property] != 0)
            count_up(&counters->faults[FIRST_PROPERTY + property], __popc(broken[property]));
    count_up(&counters->violations[cell_of(SIGNATURE, load_input(batch, first))], __popc(any));
}
