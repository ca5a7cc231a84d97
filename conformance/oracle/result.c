#include "conformance/oracle/result.h"

#include <string.h>

Example example_of(u64 index, Input input, Value got, u32 exceptions, const Value *partners) {
    Example example = {index, input, got, exceptions & ~(u32)VALUE_COUNTED, {0}};
    for (int partner = 0; partner < PARTNER_COUNT; partner++)
        example.partners[partner] =
            (exceptions & partner_fault(partner)) != 0 ? partners[partner] : 0;
    return example;
}

bool is_worse_than(u32 level, u64 index, u32 other_level, u64 other_index) {
    return level > other_level ||
           (level == other_level && level != NO_LEVEL && index < other_index);
}

size_t keep_best(void *list, size_t count, size_t limit, const void *example, size_t size,
                 KeyOf *key_of) {
    char *kept = list;
    ExampleKey key = key_of(example);
    size_t place = count; // of the first that it outranks
    size_t freed = count; // of its rival, or else past the last
    for (size_t i = count; i-- > 0;) {
        ExampleKey other = key_of(kept + i * size);
        place = is_worse_than(key.level, key.index, other.level, other.index) ? i : place;
        freed = key.group == other.group ? i : freed;
    }
    freed = freed < limit ? freed : limit - 1;
    if (place > freed)
        return count;
    memmove(kept + (place + 1) * size, kept + place * size, (freed - place) * size);
    memcpy(kept + place * size, example, size);
    return count + (freed == count);
}

static ExampleKey key_of_example(const void *example) {
    return key_by_index(((const Example *)example)->index);
}

static ExampleKey key_of_peak(const void *example) {
    const Peak *peak = example;
    return (ExampleKey){peak->level, peak->example.index, peak->stretch};
}

static void keep_if_early(Examples *examples, size_t limit, const Example *example) {
    examples->count = (int)keep_best(examples->first, (size_t)examples->count, limit, example,
                                     sizeof *example, key_of_example);
}

static void merge_examples(Examples *examples, size_t limit, const Examples *more) {
    for (int i = 0; i < more->count; i++)
        keep_if_early(examples, limit, &more->first[i]);
}

static void keep_if_worst(Worst *worst, u32 level, const Example *example) {
    if (is_worse_than(level, example->index, worst->level, worst->example.index))
        *worst = (Worst){level, *example};
}

static void raise_max_steps(Result *result, u64 steps) {
    result->max_steps = steps > result->max_steps ? steps : result->max_steps;
}

static void count_rounding(Result *result, u32 cell, const Judgement *judgement, u64 times) {
    result->misrounded += times * (judgement->result != CLASS_CORRECT);
    result->cells[cell].misrounded += times * (judgement->result != CLASS_CORRECT);
    result->too_large += times * (judgement->direction == TOO_LARGE);
    result->too_small += times * (judgement->direction == TOO_SMALL);
    result->histogram[judgement->bucket] += times * (judgement->bucket != 0);
    raise_ceiling(&result->cells[cell].ceiling, ceiling_of(judgement->level_high));
}

void result_count(Result *result, u32 cell, const Judgement *judgement) {
    count_rounding(result, cell, judgement, 1);
}

static bool is_wrong_value(const Task *task, const Judgement *judgement) {
    return judgement->wrong_value && checks_more_than_values(&task->rule);
}

void result_repeat(Result *result, const Task *task, u32 cell, const Judgement *judgement,
                   u64 times) {
    count_rounding(result, cell, judgement, times);
    result->cells[cell].violations += times * judgement->violation;
    result->violations += times * judgement->violation;
    result->wrong_values += times * is_wrong_value(task, judgement);
    for (int fault = 0; judgement->faults >> fault != 0; fault++)
        result->faults[fault] += times * (judgement->faults >> fault & 1);
    result->flushed += times * (judgement->result == CLASS_FLUSHED);
}

void result_add(Result *result, const Task *task, const Example *example,
                const Judgement *judgement) {
    result_repeat(result, task, cell_of(task->signature, example->input), judgement, 1);
    if (judgement->violation)
        keep_if_early(&result->violation_examples, 1, example);
    if (is_wrong_value(task, judgement))
        keep_if_early(&result->wrong_value_examples, 1, example);
    for (int fault = 0; judgement->faults >> fault != 0; fault++)
        if ((judgement->faults >> fault & 1) != 0)
            keep_if_early(&result->fault_examples[fault], EXAMPLES_KEPT, example);
    result->shows_flushing |= judgement->shows_flushing;
    if (judgement->level_high != NO_LEVEL)
        raise_max_steps(result, judgement->steps);
    for (int by = 0; by < RANKING_COUNT; by++)
        keep_if_worst(&result->worst[by], level_by(judgement, by), example);
}

void result_add_doubt(Result *result, const Example *example, Doubt doubt) {
    result->undecided_roundings += doubt == DOUBT_OF_ROUNDING;
    result->undecided += doubt == DOUBT_OF_VERDICT;
    if (doubt == DOUBT_OF_VERDICT)
        keep_if_early(&result->undecided_examples, EXAMPLES_KEPT, example);
}

// An error by norm is at most that in ulps, so the other part is seldom needed.
void result_add_by_norm(Result *result, Oracle *oracle, const Example *example,
                        const Judgement *judgement) {
    Worst *worst = &result->worst_by_norm;
    u32 level = judgement->level_high;
    if (has_other_part(oracle->exact.function) &&
        is_worse_than(level, example->index, worst->level, worst->example.index))
        keep_if_worst(worst,
                      level > error_level(0) ? oracle_norm_level(oracle, example->got) : level,
                      example);
}

void result_add_counters(Result *result, const Counters *counters) {
    u64 misrounded = 0;
    for (u32 i = 0; i < CELL_COUNT; i++) {
        misrounded += counters->misrounded[i];
        result->violations += counters->violations[i];
        result->cells[i].misrounded += counters->misrounded[i];
        result->cells[i].violations += counters->violations[i];
        raise_ceiling(&result->cells[i].ceiling, counters->ceilings[i]);
    }
    for (u32 i = 0; i < BUCKET_COUNT; i++)
        result->histogram[i] += counters->histogram[i];
    result->misrounded += misrounded;
    result->too_large += counters->too_large;
    result->too_small += misrounded - counters->too_large - counters->neither_way;
    result->flushed += counters->flushed;
    result->wrong_values += counters->wrong_values;
    result->shows_flushing |= counters->shows_flushing != 0;
    for (int fault = 0; fault < FAULT_COUNT; fault++)
        result->faults[fault] += counters->faults[fault];
    raise_max_steps(result, counters->max_steps);
}

void result_add_peak(Result *result, const Peak *peak) {
    size_t count = 0;
    while (count < PEAKS_KEPT && result->peaks[count].level != NO_LEVEL)
        count++;
    if (peak->level != NO_LEVEL)
        keep_best(result->peaks, count, PEAKS_KEPT, peak, sizeof *peak, key_of_peak);
}

void result_merge(Result *result, const Result *more) {
    for (int i = 0; i < PEAKS_KEPT && more->peaks[i].level != NO_LEVEL; i++)
        result_add_peak(result, &more->peaks[i]);
    for (u32 i = 0; i < CELL_COUNT; i++) {
        if ((more->cells[i].ceiling | more->cells[i].misrounded | more->cells[i].violations) == 0)
            continue; // as most are, after one probe of a search
        result->cells[i].misrounded += more->cells[i].misrounded;
        result->cells[i].violations += more->cells[i].violations;
        raise_ceiling(&result->cells[i].ceiling, more->cells[i].ceiling);
    }
    for (u32 i = 0; i < BUCKET_COUNT; i++)
        result->histogram[i] += more->histogram[i];
    result->checksum += more->checksum;
    result->inputs += more->inputs;
    result->rated += more->rated;
    result->wrong_values += more->wrong_values;
    result->misrounded += more->misrounded;
    result->too_large += more->too_large;
    result->too_small += more->too_small;
    result->violations += more->violations;
    result->undecided += more->undecided;
    result->undecided_roundings += more->undecided_roundings;
    merge_examples(&result->undecided_examples, EXAMPLES_KEPT, &more->undecided_examples);
    result->flushed += more->flushed;
    result->shows_flushing |= more->shows_flushing;
    merge_examples(&result->violation_examples, 1, &more->violation_examples);
    merge_examples(&result->wrong_value_examples, 1, &more->wrong_value_examples);
    for (int fault = 0; fault < FAULT_COUNT; fault++) {
        result->faults[fault] += more->faults[fault];
        merge_examples(&result->fault_examples[fault], EXAMPLES_KEPT, &more->fault_examples[fault]);
    }
    raise_max_steps(result, more->max_steps);
    keep_if_worst(&result->worst_by_norm, more->worst_by_norm.level, &more->worst_by_norm.example);
    for (int by = 0; by < RANKING_COUNT; by++)
        keep_if_worst(&result->worst[by], more->worst[by].level, &more->worst[by].example);
}

static void keep_if_first(Difference *kept, const Difference *other) {
    if (other->found && (!kept->found || other->example.index < kept->example.index))
        *kept = *other;
}

void pair_add(Pair *pair, Nearer nearer, const Difference *difference) {
    pair->counts[nearer]++;
    keep_if_first(&pair->first[nearer], difference);
}

void pair_merge(Pair *pair, const Pair *more) {
    for (int i = 0; i < OUTCOME_COUNT; i++) {
        pair->counts[i] += more->counts[i];
        keep_if_first(&pair->first[i], &more->first[i]);
    }
}
