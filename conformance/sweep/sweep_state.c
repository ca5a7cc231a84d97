#include "conformance/sweep/sweep_state.h"

#include <string.h>

#include "conformance/audit/audit.h"
#include "conformance/oracle/shared_state.h"
#include "support/threads.h"

enum { HURRIED_OPEN = 512 };

static u32 place_in(const Span *span, u64 index) {
    u64 first = span->index;
    if (index < first)
        return PLACE_BEFORE_SPAN;
    u64 offset = (index - first) / span->stride;
    return offset < span->count ? place_of_offset((u32)offset) : PLACE_AFTER_SPAN;
}

// Slots that start at 0 take no example.
static void start_slots(u32 *slots, int count, const Examples *known, u64 first_index) {
    bool full = known->count == count && known->first[count - 1].index < first_index;
    for (int i = 0; i < count; i++)
        slots[i] = full ? 0 : NO_OFFSET;
}

static void start_findings(Ledger *ledger, const Span *span, Findings *findings) {
    u64 first_index = span->index;
    memset(findings, 0, findings_head_size(ledger->sweep->job));
    pthread_mutex_lock(&ledger->lock);
    for (u32 pair = 0; pair < pair_count(ledger->sweep->job); pair++)
        for (int i = 0; i < OUTCOME_COUNT; i++) {
            const Difference *known = &ledger->outcome->pairs[pair].first[i];
            findings->pairs[pair].first[i] =
                known->found && known->example.index < first_index ? 0 : NO_OFFSET;
        }
    for (int provider = 0; provider < ledger->sweep->job->kernel_count; provider++) {
        Tally *tally = &findings->tallies[provider];
        const Result *known = &ledger->outcome->results[provider];
        const Floor *floor = &ledger->floors[provider];
        tally->provider_facts = provider_facts(&ledger->sweep->job->kernels[provider]);
        tally->max_steps = known->max_steps;
        for (u32 cell = 0; cell < CELL_COUNT; cell++)
            tally->ceilings[cell] = known->cells[cell].ceiling;
        if (floor->rank != NO_RANK)
            tally->standing = standing_of(floor->rank, place_in(span, floor->index));
        start_slots(&tally->first_violation, 1, &known->violation_examples, first_index);
        start_slots(&tally->first_wrong_value, 1, &known->wrong_value_examples, first_index);
        for (int fault = 0; fault < FAULT_COUNT; fault++)
            start_slots(tally->first_faults[fault], EXAMPLES_KEPT, &known->fault_examples[fault],
                        first_index);
    }
    pthread_mutex_unlock(&ledger->lock);
}

static void raise_floor(Floor *floor, u32 rank, u64 index) {
    if (outranks(rank, index, floor->rank, floor->index)) {
        floor->rank = rank;
        floor->index = index;
    }
}

// The records of a span hold even when its counts must be thrown away.
static void learn_records(Ledger *ledger, const Span *span, const Findings *findings, bool pilot) {
    pthread_mutex_lock(&ledger->lock);
    for (int provider = 0; provider < ledger->sweep->job->kernel_count; provider++) {
        const Tally *tally = &findings->tallies[provider];
        for (u32 cell = 0; cell < CELL_COUNT && pilot; cell++)
            raise_ceiling(&ledger->outcome->results[provider].cells[cell].ceiling,
                          tally->ceilings[cell]);
        u32 place = (u32)tally->standing;
        if (place != PLACE_BEFORE_SPAN && place != PLACE_AFTER_SPAN) {
            u64 index = span->index + place_of_offset(place) * span->stride;
            raise_floor(&ledger->floors[provider], (u32)(tally->standing >> 32), index);
        }
        ledger->floors[provider].saw_violation |=
            tally->first_violation != NO_OFFSET && tally->first_violation != 0;
    }
    pthread_mutex_unlock(&ledger->lock);
}

static void hand_in(Ledger *ledger, Judge *judge, Quarry *quarry) {
    const Sweep *sweep = ledger->sweep;
    if (quarry != NULL && judge->results[quarry->provider].worst_rank > quarry->rank) {
        quarry->rank = judge->results[quarry->provider].worst_rank;
        quarry->worst = judge->results[quarry->provider].worst;
        quarry->found = true;
    }
    pthread_mutex_lock(&ledger->lock);
    for (int provider = 0; provider < sweep->job->kernel_count; provider++) {
        Result *result = &ledger->outcome->results[provider];
        result_merge(result, &judge->results[provider]);
        raise_floor(&ledger->floors[provider], result->worst_rank, result->worst.index);
    }
    for (u32 pair = 0; pair < pair_count(sweep->job); pair++)
        pair_merge(&ledger->outcome->pairs[pair], &judge->pairs[pair]);
    if (sweep->progress != NULL)
        sweep->progress(sweep->context, ledger->outcome->results[0].inputs);
    pthread_mutex_unlock(&ledger->lock);
    judge_reset(judge);
}

static bool check_not_refused(const Job *job, Error *error) {
    for (const Kernel *kernel = job->kernels; kernel < job->kernels + job->kernel_count; kernel++)
        if (kernel->refusal != NULL && *kernel->refusal != 0)
            return fail(error, ERROR_FAILED, "the callback returned %d", *kernel->refusal);
    return true;
}

static bool screen_span(Ledger *ledger, Judge *judge, const Generator *generator, const Span *span,
                        const Quarry *quarry, Error *error) {
    const Sweep *sweep = ledger->sweep;
    Findings *findings = &judge->findings;
    start_findings(ledger, span, findings);
    if (quarry != NULL) {
        u64 *standing = &findings->tallies[quarry->provider].standing;
        u64 wanted = standing_of(quarry->rank, PLACE_BEFORE_SPAN);
        *standing = wanted < *standing ? wanted : *standing;
    }
    for (int provider = 0; provider < sweep->job->kernel_count; provider++)
        judge->given_standings[provider] = findings->tallies[provider].standing;
    SharedState ours = enter_tested_code();
    bool done =
        sweep->platform->ops->screen(sweep->platform, sweep->job, generator, span, findings, error);
    return leave_tested_code(&ours, error) && done && check_not_refused(sweep->job, error) &&
           audit_findings(sweep->job, generator, span, findings, error);
}

bool ledger_pilot(Ledger *ledger, Judge *judge, const Generator *generator, Span span,
                  Error *error) {
    if (!screen_span(ledger, judge, generator, &span, NULL, error) ||
        !audit_records(&judge->oracle, judge->job, &judge->findings, judge->given_standings, error))
        return false;
    learn_records(ledger, &span, &judge->findings, true);
    return true;
}

static bool judge_span(Judge *judge, const Generator *generator, const Span *span, Error *error) {
    for (u32 at = 0; at < span->count; at++)
        judge->inputs[at] = generate_input(generator, judge->job->task.signature, span->first + at);
    return judge_inputs(judge, span->index, span->count, error) &&
           check_not_refused(judge->job, error);
}

// The input of a new record was left open, and so has been judged: most need no second look.
static bool check_records(Judge *judge, Error *error) {
    for (int provider = 0; provider < judge->job->kernel_count; provider++) {
        u64 standing = judge->findings.tallies[provider].standing;
        if (standing != judge->given_standings[provider] &&
            standing >> 32 > judge->results[provider].worst_rank)
            return audit_records(&judge->oracle, judge->job, &judge->findings,
                                 judge->given_standings, error);
    }
    return true;
}

// When the list of open inputs overflows, the span is redone in parts that should half fill it.
bool ledger_add(Ledger *ledger, Judge *judge, const Generator *generator, Span whole,
                Quarry *quarry, Error *error) {
    bool screened = judge->job->screened;
    Findings *findings = &judge->findings;
    Span span = whole;
    span.counts_rated = rated_by(&judge->job->task.rule) == RATED_SOME;
    for (u32 done = 0, size = screened ? whole.count : OPEN_CAPACITY; done < whole.count;) {
        span.first = whole.first + done;
        span.index = whole.index + done;
        u64 to_next_weight = (1ULL << 32) - (u32)span.index; // of the checksum
        span.count = whole.count - done < size ? whole.count - done : size;
        span.count = span.count < to_next_weight ? span.count : (u32)to_next_weight;
        if (screened) {
            if (!screen_span(ledger, judge, generator, &span, quarry, error))
                return false;
            learn_records(ledger, &span, findings, false);
            if (quarry != NULL && quarry->hurried && findings->open_count > HURRIED_OPEN) {
                whole.count =
                    done + (u32)((u64)span.count * (HURRIED_OPEN / 2) / findings->open_count);
                continue;
            }
            if (findings->open_count > OPEN_CAPACITY) {
                size = (u32)((u64)span.count * (OPEN_CAPACITY / 2) / findings->open_count);
                continue;
            }
            size *= findings->open_count < OPEN_CAPACITY / 4 && size < whole.count ? 2 : 1;
        }
        if (!(screened ? judge_findings(judge, &span, error) && check_records(judge, error)
                       : judge_span(judge, generator, &span, error)))
            return false;
        hand_in(ledger, judge, quarry);
        done += span.count;
    }
    return true;
}

bool ledger_is_closed(const Ledger *ledger) {
    return ledger->failed || (ledger->sweep->watch != NULL && ledger->sweep->watch->halts);
}

bool ledger_is_over(const Ledger *ledger) {
    double deadline = ledger->sweep->deadline;
    return ledger_is_closed(ledger) ||
           (ledger->has_begun && deadline > 0 && seconds_now() > deadline);
}

void ledger_cut(Ledger *ledger, Count index) { ledger->outcome->reach.end = index; }

bool ledger_was_cut(const Ledger *ledger) {
    return ledger->outcome->reach.end < ledger->sweep->piece.end;
}

bool ledger_adopt_floors(Ledger *ledger, Error *error) {
    const Sweep *sweep = ledger->sweep;
    Judge *judge = judge_new(sweep->platform, sweep->job);
    bool sound = judge != NULL || fail_for_memory(error);
    for (int provider = 0; sound && provider < sweep->job->kernel_count; provider++) {
        Floor *floor = &ledger->floors[provider];
        Result *result = &ledger->outcome->results[provider];
        floor->saw_violation = false;
        if (!outranks(floor->rank, floor->index, result->worst_rank, result->worst.index))
            continue;
        judge->inputs[0] = plan_input(sweep->plan, sweep->job->task.signature, floor->index);
        sound = judge_inputs(judge, floor->index, 1, error);
        result->worst_rank = judge->results[provider].worst_rank;
        result->worst = judge->results[provider].worst;
        result->max_steps = (u64)count_max(result->max_steps, judge->results[provider].max_steps);
        judge_reset(judge);
    }
    ledger_dismiss(ledger, judge);
    return sound;
}

void ledger_fail(Ledger *ledger, const Error *error) {
    pthread_mutex_lock(&ledger->lock);
    if (!ledger->failed || (error->kind == ERROR_INTERNAL && ledger->error->kind != ERROR_INTERNAL))
        *ledger->error = *error;
    ledger->failed = true;
    pthread_mutex_unlock(&ledger->lock);
}

void ledger_dismiss(Ledger *ledger, Judge *judge) {
    pthread_mutex_lock(&ledger->lock);
    ledger->outcome->mpfr_calls += judge != NULL ? judge->oracle.calls : 0;
    pthread_mutex_unlock(&ledger->lock);
    judge_free(judge);
}

bool ledger_check_repeatable(const Ledger *ledger, Error *error) {
    for (int provider = 0; provider < ledger->sweep->job->kernel_count; provider++) {
        const Floor *floor = &ledger->floors[provider];
        const Result *result = &ledger->outcome->results[provider];
        if (outranks(floor->rank, floor->index, result->worst_rank, result->worst.index) ||
            (floor->saw_violation && result->violations == 0))
            return fail(error, ERROR_FAILED,
                        "it gave different results for the same input. --oracle mpfr calls it only "
                        "once for each");
    }
    return true;
}

bool ledger_check_consistent(const Ledger *ledger, Error *error) {
    const Job *job = ledger->sweep->job;
    Oracle oracle;
    oracle_init(&oracle, job->function, &job->task);
    bool sound = true;
    for (int provider = 0; sound && provider < job->kernel_count; provider++)
        sound = audit_result(&oracle, &ledger->outcome->results[provider], !ledger_was_cut(ledger),
                             error);
    oracle_clear(&oracle);
    return sound;
}
