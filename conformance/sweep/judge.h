// The fourth stage: one thread's work with MPFR.
#pragma once

#include "conformance/oracle/result.h"
#include "providers/platforms/base/platform.h"

typedef struct {
    Platform *platform;
    Job *job;
    Oracle oracle;
    Result results[MAX_COMPARED]; // since the last judge_reset()
    Pair pairs[MAX_PAIRS];
    Findings findings;
    u64 given_statuses[MAX_COMPARED]; // that the findings started from
    u64 written_poisons;              // that were counted without MPFR
    // Room for UNDECIDED_CAPACITY inputs at a time.
    Input inputs[UNDECIDED_CAPACITY], suspects[UNDECIDED_CAPACITY];
    u64 outputs[MAX_COMPARED][UNDECIDED_CAPACITY], second_outputs[UNDECIDED_CAPACITY];
    u32 exceptions[MAX_COMPARED][UNDECIDED_CAPACITY];
    bool unwritten[MAX_COMPARED][UNDECIDED_CAPACITY];
} Judge;

// NULL if there is no memory.
Judge *judge_new(Platform *platform, Job *job);
void judge_free(Judge *judge);
void judge_reset(Judge *judge);

// What is added to the signals of each of its results.
u32 provider_facts(const Kernel *kernel);

// Takes judge->findings, which have passed audit_findings(): judges what the screen left open, and
// audits its sample.
bool judge_findings(Judge *judge, const Span *span, Error *error);

// Without the screen: runs every provider on the first `count` of judge->inputs, and judges all.
bool judge_inputs(Judge *judge, u64 first_index, u32 count, Error *error);

// Only runs them, filling `outputs`, `signals` and `unwritten`.
bool judge_evaluate(Judge *judge, u64 first_index, u32 count, Error *error);
bool judge_evaluate_one(Judge *judge, int provider, u64 first_index, u32 count, Error *error);
