// One thread's work with MPFR: judging the results that no screen has decided.
//
// There are two ways in. With a screen, the platform fills `findings`, and judge_findings() adds
// its counts and judges what it left undecided. Without one, the caller fills `inputs`, and
// judge_inputs() runs the providers and judges every result. Both add to `results` and `pairs`,
// which the caller takes before judge_reset(). Each input costs at least one call of MPFR, which
// all providers share.
//
// Outputs are filled with a poison before a provider runs (poison_of()). An output that still holds
// it is computed again over another poison, to tell "not written" from a result with those bits.
#pragma once

#include "conformance/oracle/result.h"
#include "providers/platforms/base/platform.h"

// All of one provider's exceedances among some consecutive inputs, whoever judged them.
typedef struct {
    int provider;
    Ranking ranking;
    u32 threshold; // a coarse level, and not 0
    u64 index;     // of the input at offset 0
    _Atomic u32 count;
    Exceedance list[EXCEEDANCE_CAPACITY]; // in any order
} Exceedances;

// What one provider gave for a judge's inputs.
typedef struct {
    Value outputs[UNDECIDED_CAPACITY];
    u32 exceptions[UNDECIDED_CAPACITY];                // also PROPERTY_FAULTS and provider_facts()
    Value partners[PARTNER_COUNT][UNDECIDED_CAPACITY]; // their outputs
    bool unwritten[UNDECIDED_CAPACITY];
} ProviderCalls;

typedef struct {
    Platform *platform;
    Job *job;
    int threads; // that may share the undecided inputs of a span; 1 at first
    Oracle oracle;
    Result results[MAX_COMPARED];                 // for each kernel, since the last judge_reset()
    Pair pairs[MAX_PAIRS];                        // likewise, by pair_index()
    Findings findings;                            // what the screen made of the last span
    u64 given_keys[MAX_COMPARED * RANKING_COUNT]; // the worst_keys that that span started with
    u64 written_poisons;      // how many real results equal to the poison needed no MPFR
    Exceedances *exceedances; // to add to; or NULL
    // Room for UNDECIDED_CAPACITY inputs at a time.
    Input inputs[UNDECIDED_CAPACITY];
    Input suspects[UNDECIDED_CAPACITY];       // those whose output holds the poison; or partners
    Value second_outputs[UNDECIDED_CAPACITY]; // theirs over the other poison
    bool is_unwritten[UNDECIDED_CAPACITY];    // of the undecided results in `findings`
    ProviderCalls calls[];                    // for each of the job's kernels
} Judge;

Judge *judge_new(Platform *platform, Job *job, Error *error);
void judge_free(Judge *judge);
void judge_reset(Judge *judge);

// What is added to the exceptions of each of its results.
u32 provider_facts(const Kernel *kernel);

// Takes judge->findings, which have passed audit_findings(): judges what the screen left undecided,
// and audits its sample.
bool judge_findings(Judge *judge, const Span *span, Error *error);

// Without the screen: runs every provider on the first `count` of judge->inputs, and judges all.
bool judge_inputs(Judge *judge, u64 first_index, u32 count, Error *error);

// Only runs one provider, filling its `calls`.
bool judge_evaluate(Judge *judge, int provider, u64 first_index, u32 count, Error *error);

// For a span in order that starts at `first`: gives each provider's Counters the result before it.
bool judge_start_in_order(Judge *judge, Input first, Error *error);

// What judge_evaluate() gave for judge->inputs[at], with the index 0.
Example judge_example(const Judge *judge, int provider, u32 at);
