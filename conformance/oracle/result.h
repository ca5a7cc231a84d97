// What is known of one provider's function after some of its inputs. Merging is commutative, so the
// order in which inputs are judged changes nothing.
#pragma once

#include "conformance/oracle/oracle.h"
#include "device_code/check/counters.h"

typedef struct {
    u64 index;
    Input input;
    Value got;
    u64 exceptions;                // flags, errno and PROPERTY_FAULTS
    Value partners[PARTNER_COUNT]; // the result of each that it has a fault with; else 0
} Example;

// Keeps only those of `partners` that show a fault.
Example example_of(u64 index, Input input, Value got, u32 exceptions, const Value *partners);

// Those of lowest index, in order.
typedef struct {
    int count;
    Example first[EXAMPLES_KEPT];
} Examples;

typedef struct {
    u64 misrounded, violations;
    u32 ceiling;
} Cell;

// The input with the highest level, by one Ranking.
typedef struct {
    u32 level; // NO_LEVEL: there is none
    Example example;
} Worst;

enum { PEAKS_KEPT = 8 };

// The worst input that a search found in one stretch of the inputs.
typedef struct {
    u32 level, stretch;
    Example example;
} Peak;

typedef struct {
    u64 inputs, misrounded, violations, flushed, faults[FAULT_COUNT];
    u64 rated;                // inputs that have a bound
    u64 wrong_values;         // violations of the value; counted only if checks_more_than_values()
    u64 too_large, too_small; // misrounded results, by Direction
    bool shows_flushing;
    u64 max_steps;
    Worst worst[RANKING_COUNT];
    Worst worst_by_norm;                               // of a part of a complex result
    Examples violation_examples, wrong_value_examples; // one each at most
    Examples fault_examples[FAULT_COUNT];
    u64 undecided, undecided_roundings; // see Doubt
    Examples undecided_examples;
    u64 checksum;
    u64 histogram[BUCKET_COUNT]; // but for the first bucket
    Peak peaks[PEAKS_KEPT];      // the highest first; NO_LEVEL past the last
    Cell cells[CELL_COUNT];
} Result;

// None of these changes `inputs`, `rated` or `checksum`, which the caller sums.
void result_add(Result *result, const Task *task, const Example *example,
                const Judgement *judgement);
void result_add_doubt(Result *result, const Example *example, Doubt doubt);
void result_add_by_norm(Result *result, Oracle *oracle, const Example *example,
                        const Judgement *judgement);
void result_add_counters(Result *result, const Counters *counters);

// Only the counts of result_add(), for so many later copies of a result that it was given. Those
// set no record, and after EXAMPLES_KEPT of them no report would name another.
void result_repeat(Result *result, const Task *task, u32 cell, const Judgement *judgement,
                   u64 times);

// For a result that sets no record, and is no fault and no violation.
void result_count(Result *result, u32 cell, const Judgement *judgement);

void result_add_peak(Result *result, const Peak *peak);

void result_merge(Result *result, const Result *more);

// The one rule for which examples are kept, whether threads are merged or the rows of chunks: a
// higher level outranks a lower, and at one level a lower index does.
bool is_worse_than(u32 level, u64 index, u32 other_level, u64 other_index);

typedef struct {
    u32 level;
    u64 index;
    u64 group; // examples of one group are rivals: only the best of them is kept
} ExampleKey;
typedef ExampleKey KeyOf(const void *example);

// For the lists of the first inputs of some kind, in which each input is its own only rival.
static inline ExampleKey key_by_index(u64 index) { return (ExampleKey){TOP_LEVEL, index, index}; }

// Puts an example in its place in a list that is in that order and holds at most `limit`. Gives the
// new count.
size_t keep_best(void *list, size_t count, size_t limit, const void *example, size_t size,
                 KeyOf *key_of);

typedef struct {
    bool found;
    Example example; // with the first provider's result
    Value rival_got;
} Difference;

// Where two providers differ, by which is the nearer.
typedef struct {
    u64 counts[OUTCOME_COUNT];
    Difference first[OUTCOME_COUNT];
} Pair;

void pair_add(Pair *pair, Nearer nearer, const Difference *difference);
void pair_merge(Pair *pair, const Pair *more);
