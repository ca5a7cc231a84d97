// Examples are chosen as result_merge() chooses them, so that a divided run shows the same ones.
#include "conformance/results/merge_measures.h"

#include <stdlib.h>

#include "conformance/oracle/result.h"
#include "conformance/results/conditions.h"

bool fail_to_fit(Error *error, const char *field) {
    return fail(error, ERROR_USAGE, "has \"%s\" that does not fit", field);
}

// A chunk of the first release may lack a count, and then the total is unknown.
static MaybeCount sum_if_known(MaybeCount first, MaybeCount second) {
    return first.known && second.known ? KNOWN(MaybeCount, first.value + second.value)
                                       : (MaybeCount){0};
}

typedef bool Precedes(const RowExample *example, const RowExample *other);

static bool is_earlier(const RowExample *example, const RowExample *other) {
    return example->index.value < other->index.value;
}

static bool is_worse(const RowExample *example, const RowExample *other) {
    return is_worse_than((u32)example->level.value, (u64)example->index.value,
                         (u32)other->level.value, (u64)other->index.value);
}

static bool merge_worst(Measures *measures, const Measures *more) {
    if ((measures->worst != NULL && !measures->worst->level.known) ||
        (more->worst != NULL && !more->worst->level.known))
        return false;
    if (more->worst != NULL &&
        (measures->worst == NULL || is_worse(more->worst, measures->worst))) {
        measures->worst = more->worst;
        measures->max_ulp = more->max_ulp;
    }
    return true;
}

static bool keep_earliest(RowExample **kept, RowExample *other) {
    if (*kept != NULL && other != NULL && !((*kept)->index.known && other->index.known))
        return false;
    if (*kept == NULL || (other != NULL && is_earlier(other, *kept)))
        *kept = other;
    return true;
}

// One input is kept once, and of the peaks in one stretch only the highest.
static bool has_rival(const RowExamples *kept, const RowExample *example) {
    FOR_EACH (other, *kept)
        if (example->stretch.known ? example->stretch.value == other->stretch.value
                                   : example->index.value == other->index.value)
            return true;
    return false;
}

// Both lists are in order.
static RowExamples merge_lists(Arena *arena, RowExamples first, RowExamples second,
                               Precedes *precedes, size_t limit) {
    RowExamples merged = {0};
    for (size_t i = 0, j = 0; merged.count < limit && i + j < first.count + second.count;) {
        bool takes_second =
            i == first.count || (j < second.count && precedes(&second.items[j], &first.items[i]));
        const RowExample *example = takes_second ? &second.items[j++] : &first.items[i++];
        if (!has_rival(&merged, example))
            LIST_ADD(arena, merged, *example);
    }
    return merged;
}

static RowExamples examples_of_class(const Measures *measures, const char *class) {
    FOR_EACH (fault, measures->fault_examples)
        if (same_text(fault->name, class))
            return fault->examples;
    return (RowExamples){0};
}

// Both must count the same classes.
static bool merge_faults(Arena *arena, Measures *measures, const Measures *more) {
    Measures merged = {0};
    size_t shared = 0;
    FOR_EACH (fault, measures->faults) {
        FOR_EACH (other, more->faults)
            shared += same_text(fault->name, other->name);
        LIST_ADD(arena, merged.faults,
                 {fault->name, fault->count + faults_of_class(more, fault->name)});
        RowExamples examples =
            merge_lists(arena, examples_of_class(measures, fault->name),
                        examples_of_class(more, fault->name), is_earlier, EXAMPLES_KEPT);
        if (examples.count > 0)
            LIST_ADD(arena, merged.fault_examples, {fault->name, examples});
    }
    measures->faults = merged.faults;
    measures->fault_examples = merged.fault_examples;
    return shared == merged.faults.count && shared == more->faults.count;
}

bool merge_measures(Arena *arena, Measures *measures, const Measures *more, Error *error) {
    const char *misfit = measures->flushed.known != more->flushed.known ? "flushed"
                         : !merge_worst(measures, more)                 ? "worst"
                         : !keep_earliest(&measures->first_violation, more->first_violation)
                             ? "first_violation"
                         : !keep_earliest(&measures->first_wrong_value, more->first_wrong_value)
                             ? "first_wrong_value"
                         : !merge_faults(arena, measures, more)                     ? "faults"
                         : (measures->checksum == NULL) != (more->checksum == NULL) ? "checksum"
                                                                                    : NULL;
    if (misfit != NULL)
        return fail_to_fit(error, misfit);
    if (more->verdict == VERDICT_FAIL)
        measures->verdict = VERDICT_FAIL;
    measures->inputs += more->inputs;
    measures->misrounded += more->misrounded;
    measures->violations += more->violations;
    measures->rated = sum_if_known(measures->rated, more->rated);
    measures->wrong_values = sum_if_known(measures->wrong_values, more->wrong_values);
    measures->flushed = sum_if_known(measures->flushed, more->flushed);
    measures->flushes |= more->flushes;
    measures->max_steps = count_max(measures->max_steps, more->max_steps);
    measures->peaks = merge_lists(arena, measures->peaks, more->peaks, is_worse, PEAKS_KEPT);
    if (measures->checksum != NULL && more->checksum != NULL)
        measures->checksum = checksum_text(arena, strtoull(measures->checksum, NULL, 16) +
                                                      strtoull(more->checksum, NULL, 16));
    return true;
}
