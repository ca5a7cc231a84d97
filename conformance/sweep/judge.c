#include "conformance/sweep/judge.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "conformance/audit/audit.h"
#include "conformance/oracle/partners.h"
#include "conformance/oracle/shared_state.h"
#include "support/assert.h"
#include "support/threads.h"

Judge *judge_new(Platform *platform, Job *job, Error *error) {
    // Most of it is never touched, and so costs nothing.
    Judge *judge = malloc(sizeof *judge + (size_t)job->kernel_count * sizeof *judge->calls);
    if (judge == NULL && !fail_for_memory(error))
        return NULL;
    judge->platform = platform;
    judge->job = job;
    judge->threads = 1;
    judge->written_poisons = 0;
    judge->exceedances = NULL;
    oracle_init(&judge->oracle, job->function, &job->task);
    judge_reset(judge);
    return judge;
}

void judge_free(Judge *judge) {
    if (judge != NULL)
        oracle_clear(&judge->oracle);
    free(judge);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}

void judge_reset(Judge *judge) {
    memset(judge->results, 0, (size_t)judge->job->kernel_count * sizeof *judge->results);
    memset(judge->pairs, 0, pair_count(judge->job) * sizeof *judge->pairs);
}

static u64 poison(const Judge *judge, bool other) { return poison_of(judge->oracle.format, other); }

u32 provider_facts(const Kernel *kernel) { return kernel->keeps_subnormals ? KEEPS_SUBNORMALS : 0; }

static bool evaluate(Judge *judge, int provider, const ListedCall *listed, Error *error) {
    SharedState ours = enter_tested_code();
    bool done =
        judge->platform->ops->evaluate(judge->platform, judge->job, provider, listed, error);
    return leave_tested_code(&ours, error) && done;
}

// An output that holds the poison was written only if it comes out the same over the other poison.
static bool find_unwritten(Judge *judge, int provider, u32 count, Error *error) {
    const Value *outputs = judge->calls[provider].outputs;
    if (kernel_is_stored(&judge->job->kernels[provider])) {
        memset(judge->calls[provider].unwritten, false, count);
        return true;
    }
    u32 suspects = 0;
    for (u32 at = 0; at < count; at++)
        if (outputs[at] == poison(judge, false))
            judge->suspects[suspects++] = judge->inputs[at];
    ListedCall again = {judge->suspects, suspects, .poison = poison(judge, true),
                        .results = judge->second_outputs};
    if (suspects > 0 && !evaluate(judge, provider, &again, error))
        return false;
    for (u32 at = 0, next = 0; at < count; at++)
        judge->calls[provider].unwritten[at] =
            outputs[at] == poison(judge, false) && judge->second_outputs[next++] != outputs[at] &&
            !is_unspecified(setup_of(&judge->job->task), judge->inputs[at]);
    return true;
}

static void add_exceedance(Exceedances *all, u64 index, u32 level, Direction direction) {
    u32 slot = all->count++;
    assert(slot < EXCEEDANCE_CAPACITY);
    all->list[slot] = (Exceedance){(u32)(index - all->index), level, direction};
}

static void judge_one(Judge *judge, int provider, const Example *example, bool unwritten) {
    Judgement judgement = {.result = CLASS_UNWRITTEN,
                           .faults = 1 << CLASS_UNWRITTEN,
                           .violation = true,
                           .wrong_value = true,
                           .bucket = BUCKET_UNMEASURED};
    if (!unwritten) {
        oracle_set_input(&judge->oracle, &example->input);
        judgement = oracle_judge(&judge->oracle, example->got, (u32)example->exceptions);
        result_add_doubt(&judge->results[provider], example, judge->oracle.doubt);
    }
    result_add(&judge->results[provider], &judge->job->task, example, &judgement);
    result_add_by_norm(&judge->results[provider], &judge->oracle, example, &judgement);
    Exceedances *all = judge->exceedances;
    if (all != NULL && all->provider == provider &&
        level_by(&judgement, all->ranking) >= all->threshold)
        add_exceedance(all, example->index, coarse_level(level_by(&judgement, all->ranking)),
                       judgement.direction);
}

static void judge_difference(Judge *judge, u32 pair, const Difference *difference) {
    oracle_set_input(&judge->oracle, &difference->example.input);
    pair_add(&judge->pairs[pair],
             oracle_nearer(&judge->oracle, difference->example.got, difference->rival_got),
             difference);
}

// In a small format the poison is an ordinary result of many inputs. Once it is known to have been
// written, the screen's answer will do, unless there is more to say than that it is misrounded.
static bool decide_written_poison(const Judge *judge, const UndecidedInput *undecided,
                                  Judgement *found) {
    const Task *task = &judge->job->task;
    const Counters *counters = &judge->findings.counters[undecided->provider];
    if (undecided->got != poison(judge, false) || task->rule.ftz ||
        task->rule.checked_exceptions != 0 || (undecided->exceptions & PROPERTY_FAULTS) != 0 ||
        judge->exceedances != NULL)
        return false;
    u32 place = place_of_offset(undecided->offset);
    *found = decide(setup_of(task), undecided->input, undecided->value, undecided->got);
    return found->decided && !found->violation && (int)found->result >= FAULT_COUNT &&
           found->steps <= counters->max_steps &&
           ceiling_of(found->level_low) == ceiling_of(found->level_high) &&
           worst_key_of(found->level_high, place) < counters->worst_keys[BY_ERROR] &&
           (found->share_high == NO_LEVEL ||
            worst_key_of(found->share_high, place) < counters->worst_keys[BY_SHARE]);
}

static bool count_written_poison(Judge *judge, const UndecidedInput *undecided,
                                 const Judgement *found, Error *error) {
    enum { AUDITED_ONE_IN = 1024 };
    result_count(&judge->results[undecided->provider],
                 cell_of(judge->job->task.signature, undecided->input), found);
    return judge->written_poisons++ % AUDITED_ONE_IN != 0 ||
           audit_judgement(&judge->oracle, undecided, found, error);
}

// Fills judge->is_unwritten for the provider's undecided results.
static bool find_undecided_unwritten(Judge *judge, int provider, Error *error) {
    u32 taken = 0;
    FOR_EACH_UNDECIDED (undecided, &judge->findings)
        if (undecided->provider == (u32)provider && undecided->rival == 0) {
            judge->inputs[taken] = undecided->input;
            judge->calls[provider].outputs[taken++] = undecided->got;
        }
    if (!find_unwritten(judge, provider, taken, error))
        return false;
    taken = 0;
    FOR_EACH_UNDECIDED (undecided, &judge->findings)
        if (undecided->provider == (u32)provider)
            judge->is_unwritten[undecided - judge->findings.undecided] =
                undecided->rival == 0 && judge->calls[provider].unwritten[taken++];
    return true;
}

// Adds the undecided input at `at` of the owner's findings to `judge`, which may be the owner.
static bool judge_undecided(Judge *judge, const Judge *owner, u32 at, u64 first_index,
                            Error *error) {
    const UndecidedInput *undecided = &owner->findings.undecided[at];
    if (undecided->provider == AUDIT_ONLY)
        return true;
    bool is_result = undecided->rival == 0;
    bool unwritten = owner->is_unwritten[at];
    u32 facts = provider_facts(&judge->job->kernels[undecided->provider]);
    Example example = example_of(first_index + undecided->offset, undecided->input, undecided->got,
                                 is_result ? undecided->exceptions | facts : 0,
                                 (const Value[]){undecided->partners[0], undecided->partners[1]});
    Judgement found = judge_properties_alone(undecided->exceptions);
    if ((undecided->exceptions & VALUE_COUNTED) != 0) {
        result_add(&judge->results[undecided->provider], &judge->job->task, &example, &found);
        return true;
    }
    if (is_result && !unwritten && decide_written_poison(owner, undecided, &found))
        return count_written_poison(judge, undecided, &found, error);
    if (!unwritten && !audit_enclosure(&judge->oracle, undecided, error))
        return false;
    if (is_result)
        judge_one(judge, (int)undecided->provider, &example, unwritten);
    else
        judge_difference(judge, pair_index(undecided->provider, undecided->rival),
                         &(Difference){true, example, undecided->rival_got});
    return true;
}

// Inputs are taken some at a time, since one is often undecided for several providers in a row.
enum { SHARED_AT_ONCE = 16, MOST_HELPERS = 8 };

// Several threads' work on one judge's undecided inputs.
typedef struct {
    Judge *owner;
    u64 first_index;
    _Atomic u32 next;
    pthread_mutex_t lock; // over the owner's results, and the next two
    bool failed;
    Error *error;
} Sharing;

static void help_to_judge(void *context, int thread) {
    (void)thread;
    Sharing *sharing = context;
    Judge *owner = sharing->owner;
    const u32 count = owner->findings.undecided_count;
    Error error;
    Judge *helper = judge_new(owner->platform, owner->job, &error);
    bool ok = helper != NULL;
    if (ok)
        helper->exceedances = owner->exceedances;
    for (u32 first; ok && (first = atomic_fetch_add(&sharing->next, SHARED_AT_ONCE)) < count;)
        for (u32 at = first; ok && at < first + SHARED_AT_ONCE && at < count; at++)
            ok = judge_undecided(helper, owner, at, sharing->first_index, &error);
    pthread_mutex_lock(&sharing->lock);
    for (int provider = 0; ok && provider < owner->job->kernel_count; provider++)
        result_merge(&owner->results[provider], &helper->results[provider]);
    for (u32 pair = 0; ok && pair < pair_count(owner->job); pair++)
        pair_merge(&owner->pairs[pair], &helper->pairs[pair]);
    if (ok)
        owner->oracle.calls += helper->oracle.calls;
    else
        *sharing->error = error;
    sharing->failed |= !ok;
    pthread_mutex_unlock(&sharing->lock);
    judge_free(helper);
}

// The first inputs show how long the rest would take. A helper is worth its start if it has a
// millisecond's work. Who judges an input changes no result.
static bool judge_all_undecided(Judge *judge, u64 first_index, Error *error) {
    enum { TIMED = 2 * SHARED_AT_ONCE };
    const u32 count = judge->findings.undecided_count;
    double start = seconds_now();
    for (u32 at = 0; at < count; at++) {
        double milliseconds = judge->threads > 1 && at > 0 && at % TIMED == 0
                                  ? 1e3 * (seconds_now() - start) / at * (count - at)
                                  : 0;
        if (milliseconds >= 2) {
            Sharing sharing = {judge, first_index, at, PTHREAD_MUTEX_INITIALIZER, .error = error};
            int most = judge->threads < MOST_HELPERS ? judge->threads : MOST_HELPERS;
            run_on_threads(milliseconds < most ? (int)milliseconds : most, help_to_judge, &sharing);
            return !sharing.failed;
        }
        if (!judge_undecided(judge, judge, at, first_index, error))
            return false;
    }
    return true;
}

bool judge_findings(Judge *judge, const Span *span, Error *error) {
    const Findings *findings = &judge->findings;
    assert(span->stride == 1 && findings->undecided_count <= UNDECIDED_CAPACITY);
    for (int provider = 0; provider < judge->job->kernel_count; provider++)
        if (!find_undecided_unwritten(judge, provider, error))
            return false;
    if (!judge_all_undecided(judge, span->index, error))
        return false;
    for (u32 i = 0; judge->exceedances != NULL && i < findings->exceedance_count; i++) {
        const Exceedance *found = &findings->exceedances[i];
        add_exceedance(judge->exceedances, span->index + found->offset, found->level,
                       found->direction);
    }
    add_findings(judge->job, findings, span, judge->results, judge->pairs);
    return audit_sample(&judge->oracle, judge->job, span, findings, judge->results, error);
}

// For the first `count` of judge->inputs.
static bool evaluate_partners(Judge *judge, int provider, int partner, u32 count, Error *error) {
    const Task *task = &judge->job->task;
    if (!needs_partner(&task->rule.properties, partner))
        return true;
    for (u32 at = 0; at < count; at++)
        judge->suspects[at] = partner_input(task, &judge->inputs[at], partner);
    ListedCall listed = {judge->suspects, count, .poison = poison(judge, false),
                         .results = judge->calls[provider].partners[partner]};
    return evaluate(judge, provider, &listed, error);
}

bool judge_start_in_order(Judge *judge, Input first, Error *error) {
    judge->inputs[0] = first;
    for (int provider = 0; provider < judge->job->kernel_count; provider++) {
        if (!evaluate_partners(judge, provider, PARTNER_BEFORE, 1, error))
            return false;
        judge->findings.counters[provider].result_before =
            head_of(judge->calls[provider].partners[PARTNER_BEFORE][0]);
    }
    return true;
}

static void get_partners(const Judge *judge, int provider, u32 at, Value partners[PARTNER_COUNT]) {
    for (int partner = 0; partner < PARTNER_COUNT; partner++)
        partners[partner] = needs_partner(&judge->job->task.rule.properties, partner)
                                ? judge->calls[provider].partners[partner][at]
                                : 0;
}

bool judge_evaluate(Judge *judge, int provider, u64 first_index, u32 count, Error *error) {
    assert(provider < judge->job->kernel_count && count <= UNDECIDED_CAPACITY);
    ListedCall listed = {judge->inputs,
                         count,
                         first_index,
                         .poison = poison(judge, false),
                         .results = judge->calls[provider].outputs,
                         .exceptions = judge->calls[provider].exceptions};
    if (!evaluate(judge, provider, &listed, error))
        return false;
    for (int partner = 0; partner < PARTNER_COUNT; partner++)
        if (!evaluate_partners(judge, provider, partner, count, error))
            return false;
    for (u32 at = 0; at < count; at++) {
        Value partners[PARTNER_COUNT];
        get_partners(judge, provider, at, partners);
        judge->calls[provider].exceptions[at] |=
            provider_facts(&judge->job->kernels[provider]) |
            faults_of_properties(&judge->job->task, &judge->inputs[at],
                                 judge->calls[provider].outputs[at], partners);
    }
    return find_unwritten(judge, provider, count, error);
}

Example judge_example(const Judge *judge, int provider, u32 at) {
    Value partners[PARTNER_COUNT];
    get_partners(judge, provider, at, partners);
    return example_of(0, judge->inputs[at], judge->calls[provider].outputs[at],
                      judge->calls[provider].exceptions[at], partners);
}

// output_hash(), with a tail stirred into its head.
static u64 hash_of_output(Format format, u32 key, Value got) {
    u64 stirred = head_of(got) ^ (tail_of(got) != 0 ? splitmix64(tail_of(got)) : 0);
    return canonical_output_hash(format, key,
                                 value_is_nan(format, got) ? format_nan(format) : stirred);
}

static void judge_input(Judge *judge, u64 index, u32 at) {
    Format format = judge->oracle.format;
    for (int provider = 0; provider < judge->job->kernel_count; provider++) {
        Result *result = &judge->results[provider];
        Example example = judge_example(judge, provider, at);
        example.index = index;
        judge_one(judge, provider, &example, judge->calls[provider].unwritten[at]);
        result->checksum += hash_of_output(format, (u32)index * CHECKSUM_STEP, example.got) *
                            checksum_weight(index);
        result->inputs++;
        result->rated += is_rated(setup_of(&judge->job->task), example.input);
        example = example_of(index, example.input, example.got, 0, example.partners);
        for (int rival = provider + 1; rival < compared_count(judge->job); rival++)
            if (values_differ(format, example.got, judge->calls[rival].outputs[at]))
                judge_difference(judge, pair_index((u32)provider, (u32)rival),
                                 &(Difference){true, example, judge->calls[rival].outputs[at]});
    }
}

bool judge_inputs(Judge *judge, u64 first_index, u32 count, Error *error) {
    for (int provider = 0; provider < judge->job->kernel_count; provider++)
        if (!judge_evaluate(judge, provider, first_index, count, error))
            return false;
    for (u32 at = 0; at < count; at++)
        judge_input(judge, first_index + at, at);
    return true;
}
