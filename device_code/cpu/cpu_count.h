// Counts one block's results on a CPU: the fast filter a vector at a time, and then the slow path
// for each lane that it left.
#pragma once

#include "device_code/check/varying_bounds.h"
#include "device_code/cpu/cpu_exceptions.h"
#include "device_code/cpu/cpu_properties.h"

// This case gets copies of the code in which the formats are constant.
#define USUAL_FORMAT (WIDE ? FORMAT_F64 : FORMAT_F32)

// What the fast filter notes of the results that it takes, for the counters. In a directed mode
// half of all errors lie in the two buckets from 0.5 to 1 ulp, so those are counted a vector at a
// time.
typedef struct {
    u32 above_half, above_three_quarters; // how many errors are
    Marks above_one;
    Marks too_large; // of the misrounded ones
} Taken;

// Overwrites the results at `at` with their errors.
INLINE void note_errors(Taken *noted, Column *results, u32 at, Doubles error, u32 present) {
    store(results->at, at, error);
    noted->above_half += (u32)__builtin_popcount(mask_bits(error > 0.5) & present);
    noted->above_three_quarters += (u32)__builtin_popcount(mask_bits(error > 0.75) & present);
    noted->above_one.vectors[at / LANES] = (u8)(mask_bits(error > 1.0) & present);
}

// The rule and a block's arguments, where the bound varies.
typedef struct {
    const Task *task;
    Column arguments[MAX_ARITY];
} Varying;

INLINE LaneBounds bounds_at(const Varying *varying, u32 at) {
    const Task *task = varying->task;
    Doubles arguments[MAX_ARITY];
    for (int i = 0; i < MAX_ARITY; i++)
        arguments[i] = i < task->signature.arity ? load(varying->arguments[i].at, at) : SPREAD(0.0);
    return bounds_of_lanes(&task->rule, task->rounding, task->signature.arity, arguments);
}

// The results at `at`: from their column, or without one from the block, in the usual format.
INLINE Doubles results_at(const CpuBlock *block, const Column *results, u64 at) {
    if (results != 0)
        return load(results->at, at);
    return WIDE ? load((const double *)block->results, at)
                : widened_floats((const float *)block->results + at);
}

// The first pass takes results that are plainly correct, which in a good library are nearly all. It
// has no branch, and one test for the whole block. False if it leaves nothing.
INLINE bool take_plain_results(Format format, Rounding rounding, bool varies, const CpuBlock *block,
                               const Column *results, Limits limits, const Column *ceilings,
                               Marks *restrict left) {
    const u64 vectors = (block->count + LANES - 1) / LANES;
    const Doubles first_ceiling = load(ceilings->at, 0);
#define LEAVE_UNLESS(taken)                                              \
    for (u64 i = 0; i < vectors; i++) {                                  \
        Enclosure value = load_enclosure(&block->values, i * LANES);     \
        Doubles got = results_at(block, results, i * LANES);             \
        left->vectors[i] = (u8)(mask_bits(taken) ^ ((1U << LANES) - 1)); \
    }
    const double first = block->values.base[0];
    if (block->one_cell && double_is_nan(first) && format.kind != KIND_INTEGER &&
        ceilings->at[0] > 0) // half of many sweeps
        LEAVE_UNLESS(is_nan(got) & is_nan(value.base))
    else if (block->one_cell && !(double_abs(first) < INFINITE))
        LEAVE_UNLESS(is_plain_special(format, rounding, value, got, first_ceiling))
    else if (varies || rounding != ROUND_NEAREST || format.kind != KIND_IEEE)
        __builtin_memset(left, (1U << LANES) - 1, vectors);
    else if (block->one_cell)
        LEAVE_UNLESS(is_plainly_nearest(format, value, got, limits, first_ceiling))
    else
        LEAVE_UNLESS(is_plainly_nearest(format, value, got, limits, load(ceilings->at, i * LANES)))
    if (block->count % LANES != 0)
        left->vectors[vectors - 1] &= (1U << block->count % LANES) - 1;
    u64 any = 0;
    for (u32 word = 0; word < MARK_WORDS; word++)
        any |= left->words[word];
    return any != 0;
}

// The same, but it also widens the results if anything is left. Out of line, so that its loops have
// all the registers.
OUT_OF_LINE bool first_pass(const Task *task, bool varies, const CpuBlock *block, Column *results,
                            Limits limits, const Column *ceilings, Marks *restrict left) {
    bool usual = task->rounding == ROUND_NEAREST && task->signature.result == USUAL_FORMAT &&
                 task->operation != OPERATION_convert; // which may saturate
    if (usual && !take_plain_results(format_of(USUAL_FORMAT), ROUND_NEAREST, varies, block, 0,
                                     limits, ceilings, left))
        return false;
    widen_results(task->signature.result, block->results, results);
    return usual || take_plain_results(result_format(setup_of(task)), task->rounding, varies, block,
                                       results, limits, ceilings, left);
}

// The second pass, over the vectors of which something is left. A `ceiling_mask` of 0 makes each
// read the first ceilings. `varying` is NULL unless the bound varies.
INLINE void filter_block(Format format, Rounding rounding, const CpuBlock *block, Column *results,
                         Limits limits, const Varying *varying, const Column *ceilings,
                         u32 ceiling_mask, FilteredBlock *restrict filtered,
                         Taken *restrict noted) {
    const double poison = poison_value(format);
    for (u32 word = 0; word < MARK_WORDS; word++)
        for (u64 marks = filtered->left.words[word]; marks != 0;) {
            u32 at = take_vector(&marks, word);
            Enclosure value = load_enclosure(&block->values, at);
            Doubles got = load(results->at, at);
            Doubles ceiling = load(ceilings->at, at & ceiling_mask);
            u32 left = filtered->left.vectors[at / LANES];
            if (!all_lanes(is_finite(value.base)))
                left &= ~mask_bits(is_plain_special(format, rounding, value, got, ceiling));
            filtered->left.vectors[at / LANES] = 0;
            if (left == 0)
                continue;
            ScaledEnclosure scaled = scale_enclosure(format, value);
            Filtered found = filter(format, rounding, &scaled, value, got, poison, limits, ceiling);
            if (varying != 0) {
                LaneBounds bounds = bounds_at(varying, at);
                keep_within_bounds(&bounds, &scaled, got, limits, &found);
            }
            filtered->left.vectors[at / LANES] =
                (u8)(~mask_bits(found.correct | found.misrounded) & left);
            if (rounding == ROUND_NEAREST && all_lanes(found.correct))
                continue;
            note_errors(noted, results, at, found.error, left);
            noted->too_large.vectors[at / LANES] = (u8)mask_bits(found.too_large);
            filtered->misrounded.vectors[at / LANES] = (u8)(mask_bits(found.misrounded) & left);
        }
}

// In two loops, so that the second vectorises.
INLINE void look_up_ceilings(const Counters *counters, const CpuBlock *block,
                             Column *restrict ceilings) {
    if (block->one_cell) {
        store(ceilings->at, 0, SPREAD(below_ceiling(counters->ceilings[block->cells[0]])));
        return;
    }
    u32 found[CPU_BLOCK];
    const u64 count = (block->count + LANES - 1) / LANES * LANES;
    for (u64 i = 0; i < count; i++)
        found[i] = counters->ceilings[block->cells[i]];
    for (u64 i = 0; i < count; i++)
        ceilings->at[i] = below_ceiling(found[i]);
}

// Out of line, so that the usual loops are compiled as if it were not there.
OUT_OF_LINE void filter_under_varying_bound(const Task *task, const CpuBlock *block,
                                            Column *results, Limits limits, const Column *ceilings,
                                            u32 ceiling_mask, FilteredBlock *restrict filtered,
                                            Taken *restrict noted) {
    Varying varying;
    varying.task = task;
    for (int i = 0; i < task->signature.arity; i++)
        widen(task->signature.arguments[i], block->arguments[i], &varying.arguments[i]);
    filter_block(result_format(setup_of(task)), task->rounding, block, results, limits, &varying,
                 ceilings, ceiling_mask, filtered, noted);
}

// As filter_block(), with the exact filter first.
OUT_OF_LINE void filter_exact_block(const Task *task, const CpuBlock *block,
                                    const Counters *counters, Column *results, Limits limits,
                                    const Column *ceilings, u32 ceiling_mask,
                                    FilteredBlock *restrict filtered, Taken *restrict noted) {
    const Setup setup = setup_of(task);
    const Rounding rounding = task->rounding;
    const Format format = result_format(setup);
    const ExactTarget target = exact_target(setup, format);
    const double poison = poison_to_suspect(format, counters);
    Column x;
    if (format.kind == KIND_EXPONENT)
        widen(task->signature.arguments[0], block->arguments[0], &x);
    for (u32 at = 0, count = block->count; at < count; at += LANES) {
        Enclosure value = load_enclosure(&block->values, at);
        Doubles got = load(results->at, at);
        Doubles ceiling = load(ceilings->at, at & ceiling_mask);
        ExactRounding rounded = round_exactly(&target, value);
        Mask taken = filter_exactly(&target, &rounded, got, poison, limits, ceiling);
        Mask same = is_same(got, rounded.correct);
        if (rounding == ROUND_NEAREST && all_lanes(taken & same))
            continue;
        Doubles error = pick(taken, rounded.bucket, 0.0);
        u32 present = lanes_present(count, at);
        if (format.kind == KIND_EXPONENT)
            taken |= is_nan_for_scale(load(x.at, at), got, ceiling);
        filtered->other.vectors[at / LANES] = (u8)(mask_bits(taken & not_in(same)) & present);
        if (!all_lanes(taken)) {
            ScaledEnclosure scaled = scale_enclosure(format, value);
            Filtered found = filter(format, rounding, &scaled, value, got, poison_value(format),
                                    limits, ceiling);
            error = pick(taken, error, found.error);
            noted->too_large.vectors[at / LANES] = (u8)mask_bits(found.too_large);
            filtered->misrounded.vectors[at / LANES] = (u8)(mask_bits(found.misrounded) & present);
            filtered->left.vectors[at / LANES] =
                (u8)(~mask_bits(taken | found.correct | found.misrounded) & present);
        }
        note_errors(noted, results, at, error, present);
    }
}

// It counts none of the `doubted` results. They are NULL if no exceptions are checked, as is always
// so for the exact filter.
static void filter_results(const Task *task, const CpuBlock *block, Counters *counters,
                           const Marks *doubted, FilteredBlock *filtered) {
    Format format = format_of(task->signature.result);
    Tolerance safe = filter_tolerance(task);
    Limits limits = limits_from(counters, safe, block->start);
    Column results; // and then their errors
    Column ceilings;
    Taken noted;
    look_up_ceilings(counters, block, &ceilings);
    bool varies = safe.shares == SHARES_VARY;
    bool exact = !varies && has_exact_filter(task->operation, task->signature);
    if (exact)
        widen_results(task->signature.result, block->results, &results);
    else if (!first_pass(task, varies, block, &results, limits, &ceilings, &filtered->left))
        return;
    for (u32 word = 0; doubted != 0 && word < MARK_WORDS; word++)
        filtered->left.words[word] &= ~doubted->words[word];
    noted.above_half = noted.above_three_quarters = 0;
    clear_marks(&noted.above_one);
    clear_marks(&noted.too_large);
    u32 mask = block->one_cell ? 0 : ~0U;
    if (varies)
        filter_under_varying_bound(task, block, &results, limits, &ceilings, mask, filtered,
                                   &noted);
    else if (exact)
        filter_exact_block(task, block, counters, &results, limits, &ceilings, mask, filtered,
                           &noted);
    else if (task->rounding == ROUND_NEAREST && task->signature.result == USUAL_FORMAT)
        filter_block(format_of(USUAL_FORMAT), ROUND_NEAREST, block, &results, limits, 0, &ceilings,
                     mask, filtered, &noted);
    else
        filter_block(format, task->rounding, block, &results, limits, 0, &ceilings, mask, filtered,
                     &noted);
    counters->histogram[bucket_of(0.75)] += noted.above_half - noted.above_three_quarters;
    counters->histogram[bucket_of(1)] += noted.above_three_quarters;
    for (u32 word = 0; word < MARK_WORDS; word++) {
        counters->histogram[bucket_of(1)] -= (u32)__builtin_popcountll(noted.above_one.words[word]);
        for (u64 above = noted.above_one.words[word]; above != 0;)
            counters->histogram[bucket_of(results.at[take_mark(&above, word)])]++;
        u64 marks = filtered->misrounded.words[word];
        if (marks == 0)
            continue;
        counters->too_large += (u32)__builtin_popcountll(marks & noted.too_large.words[word]);
        if (block->one_cell)
            counters->misrounded[block->cells[0]] += (u32)__builtin_popcountll(marks);
        while (!block->one_cell && marks != 0)
            counters->misrounded[block->cells[take_mark(&marks, word)]]++;
    }
}

// A result of up to 32 bits is made canonical in that width, so that a vector holds twice as many.
INLINE u64 checksum_as(Format format, const CpuBlock *block) {
    u64 sum = 0;
    u32 key = block->index * CHECKSUM_STEP;
    for (u64 at = 0, count = block->count; at < count; at++, key += CHECKSUM_STEP) {
        u64 got = format_load(format, block->results, at);
        if (format.kind != KIND_IEEE)
            sum += output_hash(format, key, got);
        else if (format.bits == 64)
            sum += canonical_output_hash(
                format, key, __builtin_isnan(bits_double(got)) ? format_nan(format) : got);
        else
            sum += canonical_output_hash(format, key,
                                         (int)format_magnitude(format, got) >
                                                 (int)format_largest(format) + 1
                                             ? (u32)format_nan(format)
                                             : (u32)got);
    }
    return sum;
}

// With the format a constant, each loop vectorises.
static u64 checksum_of(FormatId format, const CpuBlock *block) {
#define CHECKSUM_CASE(id, ...)                                        \
    if (format == FORMAT_##id && (WIDE || FORMAT_##id != FORMAT_F64)) \
        return checksum_as(format_of(FORMAT_##id), block);
    FORMAT_TABLE(CHECKSUM_CASE)
    __builtin_unreachable();
}

OUT_OF_LINE void filter_with_exceptions(const Task *task, const CpuBlock *block, Counters *counters,
                                        FilteredBlock *filtered) {
    if (needs_each_input(task)) {
        for (u32 at = 0; at < block->count; at += LANES)
            filtered->left.vectors[at / LANES] = (u8)lanes_present(block->count, at);
        return;
    }
    Marks doubted;
    clear_marks(&doubted);
    mark_doubted_exceptions(task, block, &doubted);
    filter_results(task, block, counters, &doubted, filtered);
    for (u32 word = 0; word < MARK_WORDS; word++)
        filtered->left.words[word] |= doubted.words[word];
}

static void count_block(const Task *task, const CpuBlock *block, u32 provider,
                        FilteredBlock *filtered, Findings *findings) {
    Counters *counters = &findings->counters[provider];
    counters->checksum += checksum_of(task->signature.result, block);
    clear_marks(&filtered->misrounded);
    clear_marks(&filtered->other);
    clear_marks(&filtered->left);
    if (task->rule.checked_exceptions == 0)
        filter_results(task, block, counters, 0, filtered);
    else
        filter_with_exceptions(task, block, counters, filtered);
    for (u32 word = 0; word < MARK_WORDS; word++)
        for (u64 marks = filtered->left.words[word]; marks != 0;)
            cpu_count_result(task, block, take_mark(&marks, word), provider, findings);
    if (block->checks_properties)
        count_broken_properties(task, block, provider, &filtered->left, findings);
}

// If the fast filter took both results and only one is correct, that one is the nearer. The slow
// path compares the others, and also any that may be the first of their outcome.
static void compare_block(const Task *task, const CpuBlock *block, const FilteredBlock *all,
                          u32 provider, u32 rival, Findings *findings) {
    Format format = format_of(task->signature.result);
    PairCounters *pair = &findings->pairs[pair_index(provider, rival)];
    for (u32 word = 0; word < MARK_WORDS; word++) {
        u64 wrong[] = {all[rival].misrounded.words[word], all[provider].misrounded.words[word]};
        u64 unsure = all[provider].left.words[word] | all[rival].left.words[word] |
                     all[provider].other.words[word] | all[rival].other.words[word] |
                     (wrong[0] & wrong[1]);
        for (u32 nearer = NEARER_FIRST; nearer <= NEARER_SECOND; nearer++)
            if (block->start < pair->first[nearer])
                unsure |= wrong[nearer];
            else
                pair->counts[nearer] += (u32)__builtin_popcountll(wrong[nearer] & ~unsure);
        while (unsure != 0) {
            u32 at = take_mark(&unsure, word);
            u64 got = format_load(format, all[provider].results, at);
            u64 rival_got = format_load(format, all[rival].results, at);
            if (!outputs_differ(format, got, rival_got))
                continue;
            UndecidedInput input = block_input(task->signature, block, at);
            input.got = got;
            input.provider = provider;
            input.rival = rival;
            input.rival_got = rival_got;
            cpu_count_difference(task, &input, findings);
        }
    }
}
