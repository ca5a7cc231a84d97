// What is known of one provider's function after some of its inputs. Merging is commutative, so the
// order in which inputs are judged changes nothing.
#pragma once

#include "conformance/oracle.h"
#include "device_code/tally.h"

typedef struct {
    u64 index;
    Input input;
    u64 got;
    u64 signals;
} Example;

// Those of lowest index, in order.
typedef struct {
    int count;
    Example first[EXAMPLES_KEPT];
} Examples;

typedef struct {
    u64 inputs, misrounded, violations, flushed, faults[FAULT_COUNT];
    bool shows_flushing;
    u64 max_steps;
    u32 worst_rank; // NO_RANK: there is no worst
    Example worst;
    Examples violation_examples; // one at most
    Examples fault_examples[FAULT_COUNT];
} Result;

// None of these changes `inputs`, which the caller counts.
void result_add(Result *result, const Example *example, const Judgement *judgement);
void result_add_tally(Result *result, const Tally *tally);

void result_merge(Result *result, const Result *more);

// Whether an input outranks another.
bool outranks(u32 rank, u64 index, u32 other_rank, u64 other_index);
