// What a platform hands back must make sense. None of this needs MPFR.
#include <stdlib.h>
#include <string.h>

#include "conformance/audit/audit.h"
#include "conformance/audit/failure.h"

static bool is_offset(u32 offset, const Span *span) {
    return offset == NO_OFFSET || offset < span->count;
}

// Each gives NULL, or what is wrong.
static const char *flaw_of_records(const Tally *tally, const Span *span) {
    u32 place = (u32)tally->standing;
    if (place != PLACE_BEFORE_SPAN && place != PLACE_AFTER_SPAN &&
        place_of_offset(place) >= span->count)
        return "the worst input is not one of those that it was given";
    if (tally->standing >> 32 > TOP_RANK)
        return "the largest error is no number";
    bool within =
        is_offset(tally->first_violation, span) && is_offset(tally->first_wrong_value, span);
    for (int fault = 0; fault < FAULT_COUNT; fault++)
        for (int i = 0; i < EXAMPLES_KEPT; i++)
            within &= is_offset(tally->first_faults[fault][i], span);
    return within ? NULL : "an example is not one of the inputs that it was given";
}

static const char *flaw_of_counts(const Task *task, const Tally *tally, const Span *span) {
    u64 misrounded = 0;
    u64 violations = 0;
    u32 highest = 0;
    for (u32 cell = 0; cell < CELL_COUNT; cell++) {
        misrounded += tally->misrounded[cell];
        violations += tally->violations[cell];
        highest = tally->ceilings[cell] > highest ? tally->ceilings[cell] : highest;
    }
    u64 above_half = 0;
    for (int bucket = 0; bucket < BUCKET_COUNT; bucket++)
        above_half += tally->histogram[bucket];
    u64 value_faults = tally->flushed; // each result has one class at most
    for (int fault = 0; fault <= CLASS_UNWRITTEN; fault++)
        value_faults += tally->faults[fault];
    if (highest > ceiling_of(TOP_RANK))
        return "the largest error in a binade is no number";
    if (misrounded > span->count || violations > span->count || above_half > span->count)
        return "it counts more results than there were inputs";
    if (value_faults > misrounded || tally->wrong_values > count_min(misrounded, violations) ||
        (violations > misrounded && task->rule.checked_signals == 0))
        return "it counts more wrong results than misrounded ones";
    return above_half > misrounded && task->rounding == ROUND_NEAREST
               ? "it counts more errors above half an ulp than misrounded results"
               : NULL;
}

static const char *flaw_of_pair(const PairTally *pair, const Span *span) {
    u64 differ = 0;
    bool within = true;
    for (int i = 0; i < OUTCOME_COUNT; i++) {
        differ += pair->counts[i];
        within &= is_offset(pair->first[i], span);
    }
    return differ <= span->count && within
               ? NULL
               : "two providers differ on inputs that they were not given";
}

static const char *flaw_of_tallies(const Job *job, const Span *span, const Findings *findings) {
    if (findings->screened != span->count || findings->rated > span->count)
        return "it did not see each input once";
    const char *flaw = NULL;
    for (int i = 0; flaw == NULL && i < job->kernel_count; i++) {
        flaw = flaw_of_records(&findings->tallies[i], span);
        flaw = flaw != NULL ? flaw : flaw_of_counts(&job->task, &findings->tallies[i], span);
    }
    for (u32 i = 0; flaw == NULL && i < pair_count(job); i++)
        flaw = flaw_of_pair(&findings->pairs[i], span);
    // An input can be open once for each provider and each pair, and once for the audit.
    if (flaw == NULL &&
        findings->open_count > (u64)span->count * (job->kernel_count + pair_count(job) + 1))
        flaw = "it leaves more open than there was to decide";
    return flaw;
}

static int order_of(u32 a, u32 b) { return (a > b) - (a < b); }

// A hard input is open for every provider. In order of offset, MPFR evaluates it once.
static int compare_open(const void *first, const void *second) {
    const OpenInput *a = first;
    const OpenInput *b = second;
    return a->offset != b->offset       ? order_of(a->offset, b->offset)
           : a->provider != b->provider ? order_of(a->provider, b->provider)
                                        : order_of(a->rival, b->rival);
}

static const char *flaw_of_open(const Job *job, const Generator *generator, const Span *span,
                                const OpenInput *open) {
    bool audited = open->provider == AUDIT_ONLY;
    if (open->offset >= span->count ||
        (audited && open->offset != audited_offset(span, open->offset)))
        return "it names an input that it was not given";
    if ((!audited && open->provider >= (u32)job->kernel_count) ||
        (open->rival != 0 &&
         (open->rival <= open->provider || open->rival >= (u32)compared_count(job))))
        return "it names a provider that is not there";
    if ((open->got | open->rival_got) > format_all_bits(format_of(job->task.signature.result)))
        return "a result is too wide for its format";
    Input input =
        generate_input(generator, job->task.signature, span->first + open->offset * span->stride);
    return memcmp(&input, &open->input, sizeof input) == 0
               ? NULL
               : "it generated another input than the host does";
}

static u32 sample_size(const Span *span) {
    u32 last_group = (span->count - 1) >> span->audit_shift;
    return last_group + (audited_offset(span, span->count - 1) < span->count);
}

static const char *flaw_of_opens(const Job *job, const Generator *generator, const Span *span,
                                 Findings *findings) {
    if (span->stride == 1) // a pilot's are not judged, and the whole run waits for it
        qsort(findings->open, findings->open_count, sizeof *findings->open, compare_open);
    u32 audited = 0;
    for (const OpenInput *open = findings->open; open < findings->open + findings->open_count;
         open++) {
        const char *flaw = open > findings->open && compare_open(open - 1, open) == 0
                               ? "it leaves one result open twice"
                               : flaw_of_open(job, generator, span, open);
        if (flaw != NULL)
            return flaw;
        audited += open->provider == AUDIT_ONLY;
    }
    return audited == sample_size(span) ? NULL : "part of the audit's sample is missing";
}

bool audit_findings(const Job *job, const Generator *generator, const Span *span,
                    Findings *findings, Error *error) {
    const char *flaw = flaw_of_tallies(job, span, findings);
    if (flaw == NULL && findings->open_count <= OPEN_CAPACITY)
        flaw = flaw_of_opens(job, generator, span, findings);
    return flaw == NULL || audit_failure(error, job->function, NULL, "%s", flaw);
}
