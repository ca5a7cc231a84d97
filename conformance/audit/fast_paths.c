// A good library gives the fast paths almost nothing to get wrong: a path that took every result
// for correct would look right on a sample of it. So the audit plants results of its own, at a few
// of the run's inputs, and gives them to the platform through stored kernels. They meet the same
// kernel, with the same rule and number of providers, and the whole outcome must be the one that
// MPFR gives.
//
// A trial is one such call. Trials differ in their layout, and in the records that they start from.
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "conformance/audit/audit.h"
#include "conformance/audit/difference.h"
#include "conformance/audit/trial_layout.h"
#include "device_code/check/property_faults.h"
#include "support/threads.h"

enum { MOST_BLOCKS = 8, NO_SAMPLE_SHIFT = 31, DEVICE_THREADS = 4 };

// A fast path must pass on any result that beats a record, and takes the most when none can. A
// record that is beaten hides a fault in the test of another, so one is within reach at a time. And
// since only the largest error shows in a record, wild results are then left out.
static const struct Records {
    int results;           // how many of each input's are used
    double worst, ceiling; // in ulps, of the run and of each cell
    u64 max_steps;
    bool wants_examples;
    bool reaches_share; // the largest share starts just below the highest of those that pass
} RECORDS[] = {
    {PLANTED_COUNT, INFINITY, INFINITY, UINT64_MAX, false, false},
    {PLANTED_COUNT, INFINITY, INFINITY, UINT64_MAX, true, false},
    {PLANTED_CORRECT, 0.125, INFINITY, UINT64_MAX, false, false},
    {PLANTED_NEAR, 0.75, INFINITY, UINT64_MAX, false, false},
    {PLANTED_CORRECT, INFINITY, 0.125, UINT64_MAX, false, false},
    {PLANTED_NEAR, INFINITY, 0.75, UINT64_MAX, false, false},
    {PLANTED_NEAR, INFINITY, INFINITY, 1, false, false},
    {PLANTED_NEAR, INFINITY, INFINITY, UINT64_MAX, false, true},
    {PLANTED_CORRECT, INFINITY, INFINITY, UINT64_MAX, false, true},
};

typedef struct {
    Result results[MAX_COMPARED];
    Pair pairs[MAX_PAIRS];
} Verdicts;

// A trial has many copies of few cases: an input, with one of its results and one for each partner.
// A table of the latest ones lets most copies be counted together.
enum { CASE_SLOTS = 1 << 11 };
typedef struct {
    u32 key;     // never 0 in a slot that is in use
    u32 offset;  // of its first copy
    u32 faults;  // of its properties
    int repeats; // copies not yet counted; or, if negative, how many more may be examples
} Case;

// What all threads share. Each takes rows of RECORDS in turn.
typedef struct {
    Platform *platform;
    const Job *job;
    u32 blocks;  // in a trial of blocks
    bool varies; // the bound does, from input to input
    PlantedInputs inputs;
    atomic_size_t next_row;
    bool failed[COUNT_OF(RECORDS)];
    Error errors[COUNT_OF(RECORDS)];
} Audit;

// One thread's present trial.
typedef struct {
    const Audit *audit;
    const struct Records *records;
    TrialLayout layout;
    Case cases[CASE_SLOTS];
    Findings findings;
    Verdicts found, expected;
} Trial;

static const Planted *planted_at(const Trial *trial, u32 offset) {
    return &trial->audit->inputs.planted[trial->layout.input_at[offset]];
}

static u32 starting_level(double error) {
    return error < INFINITY ? error_level(error) : TOP_LEVEL;
}

static u32 starting_share_level(const Trial *trial) {
    if (!trial->records->reaches_share)
        return TOP_SHARE_LEVEL;
    u32 highest = NO_LEVEL;
    for (int number = 0; number < trial->audit->inputs.count; number++)
        for (int i = 0; i < trial->records->results; i++) {
            u32 level = trial->audit->inputs.planted[number].judgements[i].share_high;
            highest = level > highest && level < SHARE_BROKEN ? level : highest;
        }
    return highest - (highest != NO_LEVEL);
}

// To want no examples is to have them all already, at the index 0, which no input precedes.
static void start_verdicts(const Trial *trial, Verdicts *verdicts) {
    const struct Records *records = trial->records;
    const u32 ceiling = ceiling_of(starting_level(records->ceiling));
    bool has_examples = !records->wants_examples;
    for (Pair *pair = verdicts->pairs; pair < verdicts->pairs + pair_count(&trial->layout.job);
         pair++) {
        memset(pair, 0, sizeof *pair);
        for (int i = 0; i < OUTCOME_COUNT; i++)
            pair->first[i].found = has_examples;
    }
    for (Result *result = verdicts->results;
         result < verdicts->results + trial->layout.job.kernel_count; result++) {
        memset(result, 0, sizeof *result);
        result->worst[BY_ERROR].level = starting_level(records->worst);
        result->worst[BY_SHARE].level = starting_share_level(trial);
        result->max_steps = records->max_steps;
        for (u32 cell = 0; cell < CELL_COUNT; cell++)
            result->cells[cell].ceiling = ceiling;
        result->violation_examples.count = result->wrong_value_examples.count = has_examples;
        for (int fault = 0; fault < FAULT_COUNT; fault++)
            result->fault_examples[fault].count = has_examples ? EXAMPLES_KEPT : 0;
    }
}

static u32 planted_faults(const Trial *trial, u32 offset, u32 provider) {
    const Choices *choices = &trial->layout.choices[provider];
    if (!trial->layout.span.checks_properties)
        return 0;
    u64 partners[PARTNER_COUNT];
    for (int partner = 0; partner < PARTNER_COUNT; partner++)
        partners[partner] = planted_result(choices, offset, partner_fault(partner));
    return property_faults(setup_of(&trial->layout.job.task), planted_at(trial, offset)->input,
                           planted_result(choices, offset, 0), partners);
}

// Adds what MPFR said of one result, or with a `rival` of two. `faults` are those of its
// properties, perhaps with VALUE_COUNTED.
static void add_verdict(const Trial *trial, u32 offset, u32 provider, u32 rival, u32 faults,
                        Verdicts *verdicts) {
    const Planted *planted = planted_at(trial, offset);
    u8 own = trial->layout.choices[provider].result_at[offset];
    u8 other = trial->layout.choices[rival].result_at[offset];
    Example example = {FIRST_INDEX + offset, planted->input, planted->got[own], 0, {0}};
    Judgement judgement =
        (faults & VALUE_COUNTED) != 0 ? judge_properties_alone(faults) : planted->judgements[own];
    add_property_faults(&judgement, faults);
    if (rival == 0)
        result_add(&verdicts->results[provider], &trial->layout.job.task, &example, &judgement);
    else if (planted->nearer[own][other] != NEARER_UNKNOWN)
        pair_add(&verdicts->pairs[pair_index(provider, rival)], (Nearer)planted->nearer[own][other],
                 &(Difference){true, example, planted->got[other]});
}

static void count_repeats(Trial *trial, u32 provider, const Case *known) {
    if (known->repeats <= 0)
        return;
    const Planted *planted = planted_at(trial, known->offset);
    Judgement judgement =
        planted->judgements[trial->layout.choices[provider].result_at[known->offset]];
    add_property_faults(&judgement, known->faults);
    result_repeat(&trial->expected.results[provider], &trial->layout.job.task, planted->cell,
                  &judgement, (u64)known->repeats);
}

static void add_early_copy(Trial *trial, u32 provider, u32 offset, u32 key, Case *known) {
    if (known->key != key) {
        const Planted *planted = planted_at(trial, offset);
        u32 faults = planted_faults(trial, offset, provider);
        u32 own = planted->judgements[trial->layout.choices[provider].result_at[offset]].faults;
        count_repeats(trial, provider, known);
        *known = (Case){key, offset, faults, (faults | own) != 0 ? -EXAMPLES_KEPT : -1};
    }
    add_verdict(trial, offset, provider, 0, known->faults, &trial->expected);
}

static void expect_verdicts(Trial *trial, u32 provider) {
    const Choices choices = trial->layout.choices[provider];
    const Span span = trial->layout.span;
    memset(trial->cases, 0, sizeof trial->cases);
    for (u32 offset = 0; offset < span.count; offset++) {
        u32 key = (1U + choices.input_at[offset]) * PLANTED_COUNT + choices.result_at[offset];
        u32 slot = key;
        for (int partner = 0; span.checks_properties && partner < PARTNER_COUNT; partner++) {
            key = key * PLANTED_COUNT + choice_at(&choices, offset, partner_fault(partner));
            slot = stir(key);
        }
        Case *known = &trial->cases[slot % CASE_SLOTS];
        if (known->key != key || known->repeats < 0)
            add_early_copy(trial, provider, offset, key, known);
        known->repeats++;
    }
    for (const Case *known = trial->cases; known < trial->cases + CASE_SLOTS; known++)
        count_repeats(trial, provider, known);
}

static void expect_sums(Trial *trial, u32 provider) {
    Format format = format_of(trial->layout.job.task.signature.result);
    const u8 *result_at = trial->layout.choices[provider].result_at;
    u64 checksum = 0;
    u64 rated = 0;
    for (u32 offset = 0; offset < trial->layout.span.count; offset++) {
        const Planted *planted = planted_at(trial, offset);
        rated += planted->rated;
        checksum += canonical_output_hash(format, (FIRST_INDEX + offset) * CHECKSUM_STEP,
                                          planted->canonical[result_at[offset]]);
    }
    Result *result = &trial->expected.results[provider];
    result->inputs = trial->layout.span.count;
    result->rated = rated;
    result->checksum = checksum * checksum_weight(FIRST_INDEX);
}

// Only the first difference of each outcome is an example.
static void expect_pair(Trial *trial, u32 provider, u32 rival) {
    const u8 *own = trial->layout.choices[provider].result_at;
    const u8 *other = trial->layout.choices[rival].result_at;
    u32 counts[NEARER_UNKNOWN + 1] = {0};
    for (u32 offset = 0; offset < trial->layout.span.count; offset++) {
        u8 nearer = planted_at(trial, offset)->nearer[own[offset]][other[offset]];
        if (counts[nearer]++ == 0)
            add_verdict(trial, offset, provider, rival, 0, &trial->expected);
    }
    for (int i = 0; i < OUTCOME_COUNT; i++)
        trial->expected.pairs[pair_index(provider, rival)].counts[i] = counts[i];
}

static void gather_expected(Trial *trial) {
    start_verdicts(trial, &trial->expected);
    for (u32 provider = 0; provider < (u32)trial->layout.job.kernel_count; provider++) {
        expect_sums(trial, provider);
        expect_verdicts(trial, provider);
        for (u32 rival = provider + 1; rival < (u32)compared_count(&trial->layout.job); rival++)
            expect_pair(trial, provider, rival);
    }
}

static bool run_trial(Trial *trial, Error *error) {
    Job *job = &trial->layout.job;
    Findings *findings = &trial->findings;
    Verdicts *found = &trial->found;
    Generator generator = {.kind = GENERATE_LISTED, .packed = trial->layout.packed};
    start_verdicts(trial, found);
    for (;; trial->layout.span.count /= 2) { // until what is left undecided fits
        start_findings(job, found->results, found->pairs, &trial->layout.span, findings);
        for (int i = 0; i < job->kernel_count; i++)
            for (int by = 0; by < RANKING_COUNT; by++)
                findings->counters[i].worst_keys[by] =
                    worst_key_of(found->results[i].worst[by].level, PLACE_BEFORE_SPAN);
        if (!trial->audit->platform->ops->screen(trial->audit->platform, job, &generator,
                                                 &trial->layout.span, findings, error) ||
            !audit_findings(job, &generator, &trial->layout.span, findings, error))
            return false;
        if (findings->undecided_count <= UNDECIDED_CAPACITY)
            break;
    }
    add_findings(job, findings, &trial->layout.span, found->results, found->pairs);
    FOR_EACH_UNDECIDED (undecided, findings)
        if (undecided->provider != AUDIT_ONLY)
            add_verdict(trial, undecided->offset, undecided->provider, undecided->rival,
                        undecided->exceptions, found);
    gather_expected(trial);
    Discrepancy first;
    return !outcomes_differ(job, found->results, found->pairs, trial->expected.results,
                            trial->expected.pairs, &first) ||
           audit_failure(error, job->function, NULL, "on results that were planted to test it, %s",
                         first.text);
}

static bool run_row(Trial *trial, size_t row, Error *error) {
    const Audit *audit = trial->audit;
    const Task *task = &audit->job->task;
    const struct Records *records = trial->records = &RECORDS[row];
    TrialLayout *layout = &trial->layout;
    layout->results = (u32)records->results;
    layout->state = random_state(random_state(audit->job->function->id, task->rounding), row);
    const Span empty = {.first = FIRST_INDEX,
                        .stride = 1,
                        .audit_shift = NO_SAMPLE_SHIFT,
                        .index = FIRST_INDEX,
                        .counts_rated = rated_by(&task->rule) == RATED_SOME,
                        // The other records have no bearing on properties.
                        .checks_properties = task->rule.properties.applied != 0 &&
                                             records->results == PLANTED_COUNT};
    layout->span = empty;
    lay_out_scattered(layout);
    if (!run_trial(trial, error))
        return false;
    // Under one figure the filters have one limit for an error and its share, so the blocks, which
    // take most of the time, would show nothing new.
    if (audit->blocks == 0 || (records->reaches_share && !audit->varies))
        return true;
    layout->span = empty;
    layout->span.checks_properties &= records->wants_examples; // once is enough
    lay_out_blocks(layout, audit->blocks, audit->platform->block_size);
    return run_trial(trial, error);
}

static void run_rows(void *context, int thread) {
    (void)thread;
    Audit *audit = context;
    Arena arena = {0};
    Trial *trial = malloc(sizeof *trial); // most of it is never touched
    bool ready =
        trial != NULL && trial_layout_init(&trial->layout, &audit->inputs, audit->job,
                                           audit->blocks * audit->platform->block_size, &arena);
    if (ready)
        trial->audit = audit;
    // Only under a bound that varies has a correct result's share a test of its own: the last.
    for (size_t row; (row = audit->next_row++) < COUNT_OF(RECORDS) - !audit->varies;) {
        Error *error = &audit->errors[row];
        audit->failed[row] = !(ready ? run_row(trial, row, error) : fail_for_memory(error));
        if (audit->failed[row])
            break;
    }
    arena_free(&arena);
    free(trial);
}

bool audit_fast_paths(Platform *platform, const Job *job, const InputPlan *plan, int threads,
                      _Atomic u64 *mpfr_calls, Error *error) {
    Audit *audit = calloc(1, sizeof *audit);
    if (audit == NULL)
        return fail_for_memory(error);
    audit->platform = platform;
    audit->job = job;
    // A short run should not spend most of its time here.
    audit->blocks = (u32)count_min((plan->count / platform->block_size + 15) / 16, MOST_BLOCKS);
    audit->varies = filter_tolerance(&job->task).shares == SHARES_VARY;
    Oracle oracle;
    oracle_init(&oracle, job->function, &job->task);
    plant_inputs(&oracle, plan, pair_count(job) > 0, &audit->inputs);
    *mpfr_calls += oracle.calls;
    oracle_clear(&oracle);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    // On a device the trials are large, and each waits for its turn among the sweep's spans.
    int useful = platform->useful_threads > 0 ? DEVICE_THREADS : 1;
    if (audit->inputs.count > 0)
        run_on_threads(threads < useful ? threads : useful, run_rows, audit);
    size_t row = 0;
    while (row < COUNT_OF(RECORDS) && !audit->failed[row])
        row++;
    if (row < COUNT_OF(RECORDS))
        *error = audit->errors[row];
    free(audit);
    return row == COUNT_OF(RECORDS);
}
