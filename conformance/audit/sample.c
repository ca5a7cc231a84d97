// Single inputs of the run itself, held against MPFR.
#include "conformance/audit/audit.h"
#include "conformance/audit/failure.h"

#define FAILURE(input, ...) audit_failure(error, oracle->exact.function, input, __VA_ARGS__)

bool audit_enclosure(Oracle *oracle, const UndecidedInput *undecided, Error *error) {
    oracle_set_input(oracle, &undecided->input);
    return oracle_is_inside(oracle, undecided->value) ||
           FAILURE(&undecided->input, "the exact value is not within (%a + %a +- %a) * 2^%.0f",
                   undecided->value.base, undecided->value.remainder, undecided->value.radius,
                   undecided->value.scale);
}

bool audit_judgement(Oracle *oracle, const UndecidedInput *undecided, const Judgement *claimed,
                     Error *error) {
    oracle_set_input(oracle, &undecided->input);
    Judgement exact = oracle_judge(oracle, undecided->got, undecided->exceptions);
    return (claimed->result == exact.result && claimed->violation == exact.violation &&
            claimed->bucket == exact.bucket && claimed->level_low <= exact.level_low &&
            claimed->level_high >= exact.level_high) ||
           FAILURE(&undecided->input, "it judges the result 0x%llx otherwise than MPFR",
                   (unsigned long long)undecided->got);
}

// The counts do not say which results they are of. But whatever is true of one result must have
// been counted at least once, and no record can be below its error.
static const char *what_was_missed(const Judgement *exact, const Cell *cell, const Result *result,
                                   const Counters *counters) {
    if (exact->violation && cell->violations == 0)
        return "a violation";
    if (exact->result != CLASS_CORRECT && cell->misrounded == 0)
        return "a misrounded result";
    for (int fault = 0; fault < FAULT_COUNT; fault++)
        if ((exact->faults >> fault & 1) != 0 && result->faults[fault] == 0)
            return "a fault";
    if (exact->bucket != 0 && result->histogram[exact->bucket] == 0)
        return "an error for the histogram";
    bool is_record =
        exact->level_high > count_max(result->worst_level, counters->worst_key >> 32) ||
        ceiling_of(exact->level_high) > cell->ceiling || exact->steps > result->max_steps;
    return exact->level_high != NO_LEVEL && is_record ? "a larger error than it reports" : NULL;
}

bool audit_sample(Oracle *oracle, const Job *job, const Span *span, const Findings *findings,
                  const Result *results, Error *error) {
    for (const UndecidedInput *undecided = findings->undecided;
         undecided < findings->undecided + findings->undecided_count; undecided++) {
        if (undecided->provider != AUDIT_ONLY)
            continue;
        if (!audit_enclosure(oracle, undecided, error))
            return false;
        if (undecided->got == poison_of(oracle->format, false))
            continue; // it may not be a result at all
        u32 provider = audited_provider(span, undecided->offset, (u32)job->kernel_count);
        const Counters *counters = &findings->counters[provider];
        Judgement exact =
            oracle_judge(oracle, undecided->got, undecided->exceptions | counters->provider_facts);
        const char *missed = what_was_missed(
            &exact, &results[provider].cells[cell_of(job->task.signature, undecided->input)],
            &results[provider], counters);
        if (missed != NULL)
            return FAILURE(&undecided->input, "it missed %s", missed);
    }
    return true;
}

static const UndecidedInput *undecided_result(const Findings *findings, u32 provider, u32 offset) {
    for (const UndecidedInput *undecided = findings->undecided;
         undecided < findings->undecided + findings->undecided_count; undecided++)
        if (undecided->offset == offset && undecided->provider == provider && undecided->rival == 0)
            return undecided;
    return NULL;
}

bool audit_records(Oracle *oracle, const Job *job, const Findings *findings, const u64 *given,
                   Error *error) {
    for (int provider = 0;
         provider < job->kernel_count && findings->undecided_count <= UNDECIDED_CAPACITY;
         provider++) {
        const Counters *counters = &findings->counters[provider];
        u32 place = (u32)counters->worst_key;
        if (counters->worst_key == given[provider] || place == PLACE_BEFORE_SPAN ||
            place == PLACE_AFTER_SPAN)
            continue;
        const UndecidedInput *undecided =
            undecided_result(findings, (u32)provider, place_of_offset(place));
        if (undecided == NULL)
            return FAILURE(NULL, "it did not hand back the input of its largest error");
        oracle_set_input(oracle, &undecided->input);
        if (oracle_judge(oracle, undecided->got, undecided->exceptions | counters->provider_facts)
                .level_high < counters->worst_key >>
            32)
            return FAILURE(&undecided->input, "it reports a larger error than there is");
    }
    return true;
}
