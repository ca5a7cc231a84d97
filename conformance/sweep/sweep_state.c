#include "conformance/sweep/sweep_state.h"

#include <string.h>

#include "conformance/audit/audit.h"
#include "conformance/oracle/shared_state.h"
#include "support/assert.h"
#include "support/threads.h"

enum { HURRIED_UNDECIDED = 512 };

// Where an input of the plan lies relative to the span, as a worst_key has it.
static u32 place_in(const Span *span, u64 index) {
    u64 first = span->index;
    if (index < first)
        return PLACE_BEFORE_SPAN;
    u64 offset = (index - first) / span->stride;
    return offset < span->count ? place_of_offset((u32)offset) : PLACE_AFTER_SPAN;
}

// The screen keeps the lowest offsets in its slots for examples. If enough earlier examples are
// known, the slots start at 0, which no offset is below, so it sends none to MPFR.
static void start_slots(u32 *slots, int count, const Examples *known, u64 first_index) {
    bool full = known->count == count && known->first[count - 1].index < first_index;
    for (int i = 0; i < count; i++)
        slots[i] = full ? 0 : NO_OFFSET;
}

// Clears the counts, and sets the records that the span must beat.
static void start_findings(SweepState *sweep_state, const Span *span, Findings *findings) {
    u64 first_index = span->index;
    memset(findings, 0, findings_head_size(sweep_state->sweep->job));
    pthread_mutex_lock(&sweep_state->lock);
    for (u32 pair = 0; pair < pair_count(sweep_state->sweep->job); pair++)
        for (int i = 0; i < OUTCOME_COUNT; i++) {
            const Difference *known = &sweep_state->outcome->pairs[pair].first[i];
            findings->pairs[pair].first[i] =
                known->found && known->example.index < first_index ? 0 : NO_OFFSET;
        }
    for (int provider = 0; provider < sweep_state->sweep->job->kernel_count; provider++) {
        Counters *counters = &findings->counters[provider];
        const Result *known = &sweep_state->outcome->results[provider];
        const Floor *floor = &sweep_state->floors[provider];
        counters->provider_facts = provider_facts(&sweep_state->sweep->job->kernels[provider]);
        counters->max_steps = known->max_steps;
        for (u32 cell = 0; cell < CELL_COUNT; cell++)
            counters->ceilings[cell] = known->cells[cell].ceiling;
        if (floor->level != NO_LEVEL)
            counters->worst_key = worst_key_of(floor->level, place_in(span, floor->index));
        start_slots(&counters->first_violation, 1, &known->violation_examples, first_index);
        start_slots(&counters->first_wrong_value, 1, &known->wrong_value_examples, first_index);
        for (int fault = 0; fault < FAULT_COUNT; fault++)
            start_slots(counters->first_faults[fault], EXAMPLES_KEPT, &known->fault_examples[fault],
                        first_index);
    }
    pthread_mutex_unlock(&sweep_state->lock);
}

static void raise_floor(Floor *floor, u32 level, u64 index) {
    if (is_worse_than(level, index, floor->level, floor->index)) {
        floor->level = level;
        floor->index = index;
    }
}

// The records of a span hold even when its counts must be thrown away.
static void learn_records(SweepState *sweep_state, const Span *span, const Findings *findings,
                          bool pilot) {
    pthread_mutex_lock(&sweep_state->lock);
    for (int provider = 0; provider < sweep_state->sweep->job->kernel_count; provider++) {
        const Counters *counters = &findings->counters[provider];
        for (u32 cell = 0; cell < CELL_COUNT && pilot; cell++)
            raise_ceiling(&sweep_state->outcome->results[provider].cells[cell].ceiling,
                          counters->ceilings[cell]);
        u32 place = (u32)counters->worst_key;
        if (place != PLACE_BEFORE_SPAN && place != PLACE_AFTER_SPAN) {
            u64 index = span->index + place_of_offset(place) * span->stride;
            raise_floor(&sweep_state->floors[provider], (u32)(counters->worst_key >> 32), index);
        }
        sweep_state->floors[provider].saw_violation |=
            counters->first_violation != NO_OFFSET && counters->first_violation != 0;
    }
    pthread_mutex_unlock(&sweep_state->lock);
}

static void add_to_outcome(SweepState *sweep_state, Judge *judge, ProbeGoal *goal) {
    const Sweep *sweep = sweep_state->sweep;
    if (goal != NULL && judge->results[goal->provider].worst_level > goal->level) {
        goal->level = judge->results[goal->provider].worst_level;
        goal->worst = judge->results[goal->provider].worst;
        goal->found = true;
    }
    pthread_mutex_lock(&sweep_state->lock);
    for (int provider = 0; provider < sweep->job->kernel_count; provider++) {
        Result *result = &sweep_state->outcome->results[provider];
        result_merge(result, &judge->results[provider]);
        raise_floor(&sweep_state->floors[provider], result->worst_level, result->worst.index);
    }
    for (u32 pair = 0; pair < pair_count(sweep->job); pair++)
        pair_merge(&sweep_state->outcome->pairs[pair], &judge->pairs[pair]);
    if (sweep->progress != NULL)
        sweep->progress(sweep->context, sweep_state->outcome->results[0].inputs);
    pthread_mutex_unlock(&sweep_state->lock);
    judge_reset(judge);
}

static bool screen_span(SweepState *sweep_state, Judge *judge, const Generator *generator,
                        const Span *span, const ProbeGoal *goal, Error *error) {
    const Sweep *sweep = sweep_state->sweep;
    Findings *findings = &judge->findings;
    start_findings(sweep_state, span, findings);
    if (goal != NULL) {
        u64 *worst_key = &findings->counters[goal->provider].worst_key;
        u64 wanted = worst_key_of(goal->level, PLACE_BEFORE_SPAN);
        *worst_key = wanted < *worst_key ? wanted : *worst_key;
    }
    for (int provider = 0; provider < sweep->job->kernel_count; provider++)
        judge->given_keys[provider] = findings->counters[provider].worst_key;
    SharedState ours = enter_tested_code();
    bool done =
        sweep->platform->ops->screen(sweep->platform, sweep->job, generator, span, findings, error);
    return leave_tested_code(&ours, error) && done &&
           audit_findings(sweep->job, generator, span, findings, error);
}

bool sweep_state_pilot(SweepState *sweep_state, Judge *judge, const Generator *generator, Span span,
                       Error *error) {
    if (!screen_span(sweep_state, judge, generator, &span, NULL, error) ||
        !audit_records(&judge->oracle, judge->job, &judge->findings, judge->given_keys, error))
        return false;
    learn_records(sweep_state, &span, &judge->findings, true);
    return true;
}

static bool judge_span(Judge *judge, const Generator *generator, const Span *span, Error *error) {
    for (u32 at = 0; at < span->count; at++)
        judge->inputs[at] = generate_input(generator, judge->job->task.signature, span->first + at);
    return judge_inputs(judge, span->index, span->count, error);
}

// The input of a new record was left undecided, and so has been judged: most need no second look.
static bool check_records(Judge *judge, Error *error) {
    for (int provider = 0; provider < judge->job->kernel_count; provider++) {
        u64 worst_key = judge->findings.counters[provider].worst_key;
        if (worst_key != judge->given_keys[provider] &&
            worst_key >> 32 > judge->results[provider].worst_level)
            return audit_records(&judge->oracle, judge->job, &judge->findings, judge->given_keys,
                                 error);
    }
    return true;
}

// When the list of undecided inputs overflows, the span is redone in parts that should half fill
// it.
bool sweep_state_add(SweepState *sweep_state, Judge *judge, const Generator *generator, Span whole,
                     ProbeGoal *goal, Error *error) {
    bool screened = judge->job->screened;
    Findings *findings = &judge->findings;
    assert(whole.stride == 1);
    Span span = whole;
    span.counts_rated = rated_by(&judge->job->task.rule) == RATED_SOME;
    for (u32 done = 0, size = screened ? whole.count : UNDECIDED_CAPACITY; done < whole.count;) {
        span.first = whole.first + done;
        span.index = whole.index + done;
        u64 to_next_weight = (1ULL << 32) - (u32)span.index; // of the checksum
        span.count = whole.count - done < size ? whole.count - done : size;
        span.count = span.count < to_next_weight ? span.count : (u32)to_next_weight;
        assert(span.count > 0); // or else the loop would never end
        if (screened) {
            if (!screen_span(sweep_state, judge, generator, &span, goal, error))
                return false;
            learn_records(sweep_state, &span, findings, false);
            if (goal != NULL && goal->hurried && findings->undecided_count > HURRIED_UNDECIDED) {
                whole.count = done + (u32)((u64)span.count * (HURRIED_UNDECIDED / 2) /
                                           findings->undecided_count);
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
        add_to_outcome(sweep_state, judge, goal);
        done += span.count;
    }
    return true;
}

bool sweep_state_is_closed(const SweepState *sweep_state) {
    return sweep_state->failed ||
           (sweep_state->sweep->crash_state != NULL && sweep_state->sweep->crash_state->halts);
}

bool sweep_state_is_over(const SweepState *sweep_state) {
    double deadline = sweep_state->sweep->deadline;
    return sweep_state_is_closed(sweep_state) ||
           (sweep_state->has_begun && deadline > 0 && seconds_now() > deadline);
}

void sweep_state_cut(SweepState *sweep_state, Count index) {
    assert(sweep_state->sweep->chunk.first <= index && index <= sweep_state->sweep->chunk.end);
    sweep_state->outcome->reach.end = index;
}

bool sweep_state_was_cut(const SweepState *sweep_state) {
    return sweep_state->outcome->reach.end < sweep_state->sweep->chunk.end;
}

bool sweep_state_adopt_floors(SweepState *sweep_state, Error *error) {
    assert(sweep_state_was_cut(sweep_state));
    const Sweep *sweep = sweep_state->sweep;
    Judge *judge = judge_new(sweep->platform, sweep->job);
    bool ok = judge != NULL || fail_for_memory(error);
    for (int provider = 0; ok && provider < sweep->job->kernel_count; provider++) {
        Floor *floor = &sweep_state->floors[provider];
        Result *result = &sweep_state->outcome->results[provider];
        floor->saw_violation = false;
        if (!is_worse_than(floor->level, floor->index, result->worst_level, result->worst.index))
            continue;
        judge->inputs[0] = plan_input(sweep->plan, sweep->job->task.signature, floor->index);
        ok = judge_inputs(judge, floor->index, 1, error);
        result->worst_level = judge->results[provider].worst_level;
        result->worst = judge->results[provider].worst;
        result->max_steps = (u64)count_max(result->max_steps, judge->results[provider].max_steps);
        judge_reset(judge);
    }
    sweep_state_free_judge(sweep_state, judge);
    return ok;
}

void sweep_state_fail(SweepState *sweep_state, const Error *error) {
    pthread_mutex_lock(&sweep_state->lock);
    if (!sweep_state->failed ||
        (error->kind == ERROR_INTERNAL && sweep_state->error->kind != ERROR_INTERNAL))
        *sweep_state->error = *error;
    sweep_state->failed = true;
    pthread_mutex_unlock(&sweep_state->lock);
}

void sweep_state_free_judge(SweepState *sweep_state, Judge *judge) {
    pthread_mutex_lock(&sweep_state->lock);
    sweep_state->outcome->mpfr_calls += judge != NULL ? judge->oracle.calls : 0;
    pthread_mutex_unlock(&sweep_state->lock);
    judge_free(judge);
}

bool sweep_state_check_repeatable(const SweepState *sweep_state, Error *error) {
    for (int provider = 0; provider < sweep_state->sweep->job->kernel_count; provider++) {
        const Floor *floor = &sweep_state->floors[provider];
        const Result *result = &sweep_state->outcome->results[provider];
        if (is_worse_than(floor->level, floor->index, result->worst_level, result->worst.index) ||
            (floor->saw_violation && result->violations == 0))
            return fail(error, ERROR_FAILED,
                        "it gave different results for the same input. --oracle mpfr calls it only "
                        "once for each");
    }
    return true;
}

bool sweep_state_check_consistent(const SweepState *sweep_state, Error *error) {
    const Job *job = sweep_state->sweep->job;
    Oracle oracle;
    oracle_init(&oracle, job->function, &job->task);
    bool ok = true;
    for (int provider = 0; ok && provider < job->kernel_count; provider++)
        ok = audit_result(&oracle, &sweep_state->outcome->results[provider],
                          !sweep_state_was_cut(sweep_state), error);
    oracle_clear(&oracle);
    return ok;
}
