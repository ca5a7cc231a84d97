// Single inputs of the run itself, held against MPFR.
#include "conformance/audit/audit.h"
#include "conformance/audit/failure.h"

#define FAILURE(input, ...) audit_failure(error, oracle->exact.function, input, __VA_ARGS__)

bool audit_enclosure(Oracle *oracle, const OpenInput *open, Error *error) {
    oracle_set_input(oracle, &open->input);
    return oracle_is_inside(oracle, open->value) ||
           FAILURE(&open->input, "the exact value is not within (%a + %a +- %a) * 2^%.0f",
                   open->value.base, open->value.remainder, open->value.radius, open->value.scale);
}

bool audit_judgement(Oracle *oracle, const OpenInput *open, const Judgement *claimed,
                     Error *error) {
    oracle_set_input(oracle, &open->input);
    Judgement exact = oracle_judge(oracle, open->got, open->signals);
    return (claimed->result == exact.result && claimed->violation == exact.violation &&
            claimed->bucket == exact.bucket && claimed->rank_low <= exact.rank_low &&
            claimed->rank_high >= exact.rank_high) ||
           FAILURE(&open->input, "it judges the result 0x%llx otherwise than MPFR",
                   (unsigned long long)open->got);
}

// The counts do not say which results they are of. But whatever is true of one result must have
// been counted at least once, and no record can be below its error.
static const char *what_was_missed(const Judgement *exact, const Cell *cell, const Result *result,
                                   const Tally *tally) {
    if (exact->violation && cell->violations == 0)
        return "a violation";
    if (exact->result != CLASS_CORRECT && cell->misrounded == 0)
        return "a misrounded result";
    for (int fault = 0; fault < FAULT_COUNT; fault++)
        if ((exact->faults >> fault & 1) != 0 && result->faults[fault] == 0)
            return "a fault";
    if (exact->bucket != 0 && result->histogram[exact->bucket] == 0)
        return "an error for the histogram";
    bool is_record = exact->rank_high > count_max(result->worst_rank, tally->standing >> 32) ||
                     ceiling_of(exact->rank_high) > cell->ceiling ||
                     exact->steps > result->max_steps;
    return exact->rank_high != NO_RANK && is_record ? "a larger error than it reports" : NULL;
}

bool audit_sample(Oracle *oracle, const Job *job, const Span *span, const Findings *findings,
                  const Result *results, Error *error) {
    for (const OpenInput *open = findings->open; open < findings->open + findings->open_count;
         open++) {
        if (open->provider != AUDIT_ONLY)
            continue;
        if (!audit_enclosure(oracle, open, error))
            return false;
        if (open->got == poison_of(oracle->format, false))
            continue; // it may not be a result at all
        u32 provider = audited_provider(span, open->offset, (u32)job->kernel_count);
        const Tally *tally = &findings->tallies[provider];
        Judgement exact = oracle_judge(oracle, open->got, open->signals | tally->provider_facts);
        const char *missed = what_was_missed(
            &exact, &results[provider].cells[cell_of(job->task.signature, open->input)],
            &results[provider], tally);
        if (missed != NULL)
            return FAILURE(&open->input, "it missed %s", missed);
    }
    return true;
}

static const OpenInput *open_result(const Findings *findings, u32 provider, u32 offset) {
    for (const OpenInput *open = findings->open; open < findings->open + findings->open_count;
         open++)
        if (open->offset == offset && open->provider == provider && open->rival == 0)
            return open;
    return NULL;
}

bool audit_records(Oracle *oracle, const Job *job, const Findings *findings, const u64 *given,
                   Error *error) {
    for (int provider = 0; provider < job->kernel_count && findings->open_count <= OPEN_CAPACITY;
         provider++) {
        const Tally *tally = &findings->tallies[provider];
        u32 place = (u32)tally->standing;
        if (tally->standing == given[provider] || place == PLACE_BEFORE_SPAN ||
            place == PLACE_AFTER_SPAN)
            continue;
        const OpenInput *open = open_result(findings, (u32)provider, place_of_offset(place));
        if (open == NULL)
            return FAILURE(NULL, "it did not hand back the input of its largest error");
        oracle_set_input(oracle, &open->input);
        if (oracle_judge(oracle, open->got, open->signals | tally->provider_facts).rank_high <
            tally->standing >> 32)
            return FAILURE(&open->input, "it reports a larger error than there is");
    }
    return true;
}
