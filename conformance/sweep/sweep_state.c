#include "conformance/sweep/sweep_state.h"

#include <stdlib.h>

#include "conformance/audit/audit.h"
#include "conformance/oracle/shared_state.h"
#include "support/assert.h"
#include "support/sort.h"
#include "support/threads.h"

enum { HURRIED_UNDECIDED = 512 };

bool sweep_outcome_new(SweepOutcome *outcome, const Job *job, Error *error) {
    *outcome = (SweepOutcome){.results = calloc((size_t)job->kernel_count, sizeof(Result)),
                              .pairs = calloc(pair_count(job) + 1, sizeof(Pair))};
    return (outcome->results != NULL && outcome->pairs != NULL) || fail_for_memory(error);
}

void sweep_outcome_merge(SweepOutcome *outcome, const SweepOutcome *more, const Job *job) {
    for (int i = 0; i < job->kernel_count; i++)
        result_merge(&outcome->results[i], &more->results[i]);
    for (u32 i = 0; i < pair_count(job); i++)
        pair_merge(&outcome->pairs[i], &more->pairs[i]);
    outcome->mpfr_calls += more->mpfr_calls;
    outcome->seconds += more->seconds;
}

void sweep_outcome_free(SweepOutcome *outcome) {
    free(outcome->results);
    free(outcome->pairs);
    *outcome = (SweepOutcome){0};
}

u32 audit_shift_for(u64 count) {
    int shift = 63 - __builtin_clzll(count | 1) - 8;
    return (u32)(shift < 0 ? 0 : shift < 21 ? shift : 21);
}

// Where an input of the plan lies relative to the span, as a worst_key has it.
static u32 place_in(const Span *span, u64 index) {
    u64 first = span->index;
    if (index < first)
        return PLACE_BEFORE_SPAN;
    u64 offset = (index - first) / span->stride;
    return offset < span->count ? place_of_offset((u32)offset) : PLACE_AFTER_SPAN;
}

static void raise_floor(Floor *floor, u32 level, u64 index) {
    if (is_worse_than(level, index, floor->level, floor->index)) {
        floor->level = level;
        floor->index = index;
    }
}

// The records of a span hold even when its counts must be thrown away.
static void learn_records(SweepState *state, const Span *span, const Findings *findings) {
    pthread_mutex_lock(&state->lock);
    for (int provider = 0; provider < state->sweep->job->kernel_count; provider++) {
        const Counters *counters = &findings->counters[provider];
        for (u32 cell = 0; cell < CELL_COUNT && span->stride > 1; cell++)
            raise_ceiling(&state->outcome->results[provider].cells[cell].ceiling,
                          counters->ceilings[cell]);
        for (int by = 0; by < RANKING_COUNT; by++) {
            u64 key = counters->worst_keys[by];
            if (is_in_span(key))
                raise_floor(&state->floors[provider][by], (u32)(key >> 32),
                            span->index + place_of_offset((u32)key) * span->stride);
        }
        state->saw_violation[provider] |=
            counters->first_violation != NO_OFFSET && counters->first_violation != 0;
    }
    pthread_mutex_unlock(&state->lock);
}

static void add_to_outcome(SweepState *state, Judge *judge, ProbeGoal *goal) {
    const Sweep *sweep = state->sweep;
    const Worst *find = goal != NULL ? &judge->results[goal->provider].worst[goal->ranking] : NULL;
    if (find != NULL && find->level > goal->level) {
        goal->level = find->level;
        goal->worst = find->example;
        goal->found = true;
    }
    pthread_mutex_lock(&state->lock);
    for (int provider = 0; provider < sweep->job->kernel_count; provider++) {
        Result *result = &state->outcome->results[provider];
        result_merge(result, &judge->results[provider]);
        for (int by = 0; by < RANKING_COUNT; by++)
            raise_floor(&state->floors[provider][by], result->worst[by].level,
                        result->worst[by].example.index);
    }
    for (u32 pair = 0; pair < pair_count(sweep->job); pair++)
        pair_merge(&state->outcome->pairs[pair], &judge->pairs[pair]);
    if (sweep->progress != NULL)
        sweep->progress(sweep->context, state->outcome->results[0].inputs + state->unused_indices);
    pthread_mutex_unlock(&state->lock);
    judge_reset(judge);
}

static bool screen_span(SweepState *state, Judge *judge, const Generator *generator,
                        const Span *span, const ProbeGoal *goal, Error *error) {
    const Sweep *sweep = state->sweep;
    Findings *findings = &judge->findings;
    pthread_mutex_lock(&state->lock);
    start_findings(sweep->job, state->outcome->results, state->outcome->pairs, span, findings);
    for (int provider = 0; provider < sweep->job->kernel_count; provider++) {
        for (int by = 0; by < RANKING_COUNT; by++) {
            const Floor *floor = &state->floors[provider][by];
            u64 key = floor->level == NO_LEVEL
                          ? 0
                          : worst_key_of(floor->level, place_in(span, floor->index));
            if (goal != NULL && goal->provider == provider && (int)goal->ranking == by)
                key = (u64)count_min(key, worst_key_of(goal->level, PLACE_BEFORE_SPAN));
            findings->counters[provider].worst_keys[by] = key;
            judge->given_keys[provider * RANKING_COUNT + by] = key;
        }
        findings->counters[provider].provider_facts =
            provider_facts(&sweep->job->kernels[provider]);
        findings->counters[provider].always_writes = sweep->job->kernels[provider].always_writes;
    }
    pthread_mutex_unlock(&state->lock);
    const Exceedances *wanted = judge->exceedances;
    if (wanted != NULL)
        findings->counters[wanted->provider].thresholds[wanted->ranking] = wanted->threshold;
    if (span->in_order &&
        !judge_start_in_order(
            judge, generate_input(generator, sweep->job->task.signature, span->first), error))
        return false;
    SharedState ours = enter_tested_code();
    bool done =
        sweep->platform->ops->screen(sweep->platform, sweep->job, generator, span, findings, error);
    return leave_tested_code(&ours, error) && done &&
           audit_findings(sweep->job, generator, span, findings, error);
}

static bool pilot_span(SweepState *state, Judge *judge, const Generator *generator,
                       const Span *span, Error *error) {
    if (!screen_span(state, judge, generator, span, NULL, error) ||
        !audit_records(&judge->oracle, judge->job, &judge->findings, judge->given_keys, error))
        return false;
    learn_records(state, span, &judge->findings);
    return true;
}

static bool judge_span(Judge *judge, const Generator *generator, const Span *span, Error *error) {
    for (u32 at = 0; at < span->count; at++)
        judge->inputs[at] = generate_input(generator, judge->job->task.signature, span->first + at);
    return judge_inputs(judge, span->index, span->count, error);
}

// The input of a new record was left undecided, and so has been judged: most need no second look.
static bool check_records(Judge *judge, Error *error) {
    for (int provider = 0; provider < judge->job->kernel_count; provider++)
        for (int by = 0; by < RANKING_COUNT; by++) {
            u64 key = judge->findings.counters[provider].worst_keys[by];
            if (key != judge->given_keys[provider * RANKING_COUNT + by] &&
                key >> 32 > judge->results[provider].worst[by].level)
                return audit_records(&judge->oracle, judge->job, &judge->findings,
                                     judge->given_keys, error);
        }
    return true;
}

// The screen has been over all of `span`, but only its first `kept` inputs will be counted. The
// records and first violations among the rest are known by now, so MPFR judges those inputs alone.
static bool count_records_cut_off(SweepState *state, Judge *judge, const Generator *generator,
                                  const Span *span, u32 kept, ProbeGoal *goal, Error *error) {
    u64 offsets[MAX_COMPARED * (RANKING_COUNT + 1)];
    int count = 0;
    for (int provider = 0; provider < judge->job->kernel_count; provider++) {
        const Counters *counters = &judge->findings.counters[provider];
        offsets[count++] = counters->first_violation;
        for (int by = 0; by < RANKING_COUNT; by++)
            if (is_in_span(counters->worst_keys[by]))
                offsets[count++] = place_of_offset((u32)counters->worst_keys[by]);
    }
    qsort(offsets, (size_t)count, sizeof *offsets, compare_u64);
    for (int i = 0; i < count && offsets[i] < span->count; i++) {
        if (offsets[i] < kept || (i > 0 && offsets[i] == offsets[i - 1]))
            continue;
        Span one = {span->first + offsets[i], .count = 1, .index = span->index + offsets[i]};
        if (!judge_span(judge, generator, &one, error))
            return false;
        add_to_outcome(state, judge, goal);
    }
    return true;
}

// When the list of undecided inputs overflows, the span is redone in parts that should half fill
// it.
static bool count_span(SweepState *state, Judge *judge, const Generator *generator, Span whole,
                       ProbeGoal *goal, Error *error) {
    bool screened = judge->job->screened;
    Findings *findings = &judge->findings;
    judge->exceedances = goal != NULL ? goal->exceedances : NULL;
    // A device's spans are few and large, so most of the host's cores are idle.
    judge->threads = judge->platform->useful_threads > 0 ? state->sweep->threads : 1;
    Span span = whole;
    span.counts_rated = rated_by(&judge->job->task.rule) == RATED_SOME;
    span.checks_properties = judge->job->task.rule.properties.applied != 0;
    span.in_order = generator->kind == GENERATE_EXHAUSTIVE &&
                    needs_partner(&judge->job->task.rule.properties, PARTNER_BEFORE);
    for (u32 done = 0, size = screened ? whole.count : UNDECIDED_CAPACITY; done < whole.count;) {
        span.first = whole.first + done;
        span.index = whole.index + done;
        u64 to_next_weight = (1ULL << 32) - (u32)span.index; // of the checksum
        span.count = whole.count - done < size ? whole.count - done : size;
        span.count = span.count < to_next_weight ? span.count : (u32)to_next_weight;
        assert(span.count > 0); // or else the loop would never end
        if (screened) {
            if (!screen_span(state, judge, generator, &span, goal, error))
                return false;
            learn_records(state, &span, findings);
            if (goal != NULL && goal->hurried && findings->undecided_count > HURRIED_UNDECIDED) {
                u32 kept =
                    (u32)((u64)span.count * (HURRIED_UNDECIDED / 2) / findings->undecided_count);
                if (!count_records_cut_off(state, judge, generator, &span, kept, goal, error))
                    return false;
                whole.count = done + kept;
                continue;
            }
            if (findings->undecided_count > UNDECIDED_CAPACITY) {
                size =
                    (u32)((u64)span.count * (UNDECIDED_CAPACITY / 2) / findings->undecided_count);
                continue;
            }
            size *=
                findings->undecided_count < UNDECIDED_CAPACITY / 4 && size < whole.count ? 2 : 1;
        }
        if (!(screened ? judge_findings(judge, &span, error) && check_records(judge, error)
                       : judge_span(judge, generator, &span, error)))
            return false;
        add_to_outcome(state, judge, goal);
        done += span.count;
    }
    return true;
}

void sweep_state_add(SweepState *state, int thread, Judge **judge, const Generator *generator,
                     const ActiveSpan *work, ProbeGoal *goal) {
    const Sweep *sweep = state->sweep;
    Error error;
    ActiveSpan unrecorded;
    ActiveSpan *active_span =
        sweep->crash_state != NULL ? &sweep->crash_state->active_spans[thread] : &unrecorded;
    *active_span = *work;
    active_span->active = true;
    *judge = *judge != NULL ? *judge : judge_new(sweep->platform, sweep->job, &error);
    u64 calls = *judge != NULL ? (*judge)->oracle.calls : 0;
    if (*judge == NULL ||
        !(work->span.stride > 1 ? pilot_span(state, *judge, generator, &work->span, &error)
                                : count_span(state, *judge, generator, work->span, goal, &error)))
        sweep_state_fail(state, &error);
    else
        state->outcome->mpfr_calls += (*judge)->oracle.calls - calls;
    active_span->active = false;
}

bool sweep_state_is_closed(const SweepState *state) {
    return state->failed || (state->sweep->crash_state != NULL && state->sweep->crash_state->halts);
}

bool sweep_state_is_over(const SweepState *state) {
    double deadline = state->sweep->deadline;
    return sweep_state_is_closed(state) ||
           (state->has_begun && deadline > 0 && seconds_now() > deadline);
}

void sweep_state_cut(SweepState *state, Count index) {
    assert(state->sweep->chunk.first <= index && index <= state->sweep->chunk.end);
    state->outcome->reach.end = index;
}

bool sweep_state_was_cut(const SweepState *state) {
    return state->outcome->reach.end < state->sweep->chunk.end;
}

static bool is_above(const Floor *floor, const Worst *worst) {
    return is_worse_than(floor->level, floor->index, worst->level, worst->example.index);
}

// After a cut. The pilot's records hid lesser errors, so they are taken as the worst inputs, though
// the sweep did not come to them.
static bool adopt_floors(SweepState *state, Judge *judge) {
    const Sweep *sweep = state->sweep;
    bool ok = true;
    for (int provider = 0; ok && provider < sweep->job->kernel_count; provider++) {
        Result *result = &state->outcome->results[provider];
        state->saw_violation[provider] = false;
        for (int by = 0; ok && by < RANKING_COUNT; by++) {
            const Floor *floor = &state->floors[provider][by];
            if (!is_above(floor, &result->worst[by]))
                continue;
            judge->inputs[0] = plan_input(sweep->plan, sweep->job->task.signature, floor->index);
            ok = judge_inputs(judge, floor->index, 1, state->error);
            const Result *alone = &judge->results[provider];
            result->worst[by] = alone->worst[by];
            result->max_steps = (u64)count_max(result->max_steps, alone->max_steps);
            judge_reset(judge);
        }
    }
    return ok;
}

void sweep_state_fail(SweepState *state, const Error *error) {
    pthread_mutex_lock(&state->lock);
    if (!state->failed || (error->kind == ERROR_INTERNAL && state->error->kind != ERROR_INTERNAL))
        *state->error = *error;
    state->failed = true;
    pthread_mutex_unlock(&state->lock);
}

bool sweep_state_check_repeatable(const SweepState *state) {
    for (int provider = 0; provider < state->sweep->job->kernel_count; provider++) {
        const Floor *floors = state->floors[provider];
        const Result *result = &state->outcome->results[provider];
        Ranking by = is_above(&floors[BY_ERROR], &result->worst[BY_ERROR]) ? BY_ERROR : BY_SHARE;
        SweepOutcome *outcome = state->outcome;
        outcome->has_unrepeated = is_above(&floors[by], &result->worst[by]);
        outcome->unrepeated_kernel = provider;
        outcome->unrepeated_index = floors[by].index;
        if (outcome->has_unrepeated || (state->saw_violation[provider] && result->violations == 0))
            return fail(state->error, ERROR_FAILED,
                        "it gave different results for the same input. --oracle mpfr calls it only "
                        "once for each");
    }
    return true;
}

bool sweep_state_finish(SweepState *state) {
    const Sweep *sweep = state->sweep;
    bool cut = sweep_state_was_cut(state);
    if (state->failed || (!cut && !sweep_state_check_repeatable(state)))
        return false;
    Judge *judge = judge_new(sweep->platform, sweep->job, state->error);
    bool ok = judge != NULL;
    for (int provider = 0; ok && provider < sweep->job->kernel_count; provider++)
        ok = audit_result(&judge->oracle, &state->outcome->results[provider], !cut, state->error);
    ok = ok && (!cut || (adopt_floors(state, judge) && sweep_state_check_repeatable(state)));
    judge_free(judge);
    return ok;
}
