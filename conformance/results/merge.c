// A merged row starts as a shallow copy of the first. What it points to is replaced, and never
// changed, so that a failure leaves both chunks as they were.
#include "conformance/results/merge.h"

#include <string.h>

#include "conformance/results/comparisons.h"
#include "conformance/results/copy.h"
#include "conformance/results/merge_measures.h"
#include "conformance/results/results_layout.h"
#include "conformance/results/row_key.h"
#include "conformance/results/statistics.h"

static bool same_optional(const char *text, const char *other) {
    return same_text(or_empty(text), or_empty(other));
}

static bool same_texts(const Texts *texts, const Texts *others) {
    bool same = texts->count == others->count;
    for (size_t i = 0; same && i < texts->count; i++)
        same = same_text(texts->items[i], others->items[i]);
    return same;
}

// They must be the same, but that a search with a time counts the inputs that it has had so far.
static bool merge_generators(Arena *arena, RowGenerators *generators, const RowGenerators *more,
                             Error *error) {
    RowGenerators merged = {0};
    bool fit = generators->count == more->count;
    for (size_t i = 0; fit && i < more->count; i++) {
        RowGenerator own = generators->items[i];
        RowGenerator other = more->items[i];
        if (own.time.known)
            own.inputs = other.inputs = own.inputs + other.inputs;
        fit = layout_equal(&GENERATOR_LAYOUT, &own, &other);
        LIST_ADD(arena, merged, own);
    }
    *generators = merged;
    return fit || fail(error, ERROR_USAGE, "has other inputs");
}

static Histogram *merge_histograms(Arena *arena, const Histogram *first, const Histogram *second) {
    Histogram merged = {.edges = first->edges,
                        .unmeasured = first->unmeasured + second->unmeasured};
    bool fit =
        first->edges.count == second->edges.count && first->counts.count == second->counts.count;
    for (size_t i = 0; fit && i < first->edges.count; i++)
        fit = first->edges.items[i] == second->edges.items[i];
    for (size_t i = 0; fit && i < first->counts.count; i++)
        LIST_ADD(arena, merged.counts, first->counts.items[i] + second->counts.items[i]);
    return fit ? ARENA_COPY(arena, &merged) : NULL;
}

// For a member that both rows must have, or neither.
#define MERGE_MEMBER(member, merge)                                        \
    ((row->member == NULL && other->member == NULL) ||                     \
     (row->member != NULL && other->member != NULL &&                      \
      (row->member = merge(arena, row->member, other->member)) != NULL) || \
     fail_to_fit(error, #member))

static bool merge_statistics(Arena *arena, Row *row, const Row *other, Error *error) {
    return MERGE_MEMBER(histogram, merge_histograms) && MERGE_MEMBER(binades, merge_binades) &&
           MERGE_MEMBER(grid, merge_grids);
}

static bool same_cases(const FoundInputs *cases, const FoundInputs *others) {
    return cases == NULL || others == NULL ? cases == others
                                           : layout_equal(&FOUND_INPUTS_LAYOUT, cases, others);
}

static bool merge_tallies(Arena *arena, Row *row, const Row *other, Error *error) {
    Row first = *row;
    memset(&row->tallies, 0, sizeof row->tallies);
    FOR_EACH (tally, first.tallies) {
        const Tally *more = row_tally(other, tally->name);
        Tally merged = *tally;
        if (more == NULL)
            return fail_to_fit(error, tally->name);
        if (!merge_measures(arena, &merged.measures, &more->measures, error) ||
            !merge_generators(arena, &merged.generators, &more->generators, error))
            return false;
        if (!same_cases(tally->cases, more->cases))
            return fail(error, ERROR_USAGE, "gave other results for the replayed inputs");
        LIST_ADD(arena, row->tallies, merged);
    }
    return first.tallies.count == other->tallies.count || fail_to_fit(error, "tallies");
}

static bool merge_spreads(Arena *arena, Row *row, const Row *other, Error *error) {
    if (row->spread == NULL || other->spread == NULL)
        return row->spread == other->spread || fail_to_fit(error, "spread");
    row->spread = ARENA_COPY(arena, row->spread);
    return row->spread != NULL &&
           merge_measures(arena, &row->spread->low.measures, &other->spread->low.measures, error) &&
           merge_measures(arena, &row->spread->high.measures, &other->spread->high.measures, error);
}

// Code is WRAPPER:CHECKSUM. What another release has wrapped cannot be compared.
static bool may_be_same_code(const char *code, const char *other) {
    if (code == NULL || other == NULL)
        return code == other;
    return strncmp(code, other, strcspn(code, ":")) != 0 || same_text(code, other);
}

static bool merge_parts(Arena *arena, Row *row, const Row *other, Error *error) {
    const RowPart *part = row->part;
    const RowPart *more = other->part;
    if (part == NULL || more == NULL)
        return part == more || fail_to_fit(error, "part");
    if (!same_optional(part->seeds, more->seeds))
        return fail(error, ERROR_USAGE, "starts from other inputs");
    if (!may_be_same_code(part->code, more->code))
        return fail(error, ERROR_USAGE, "is from another build of the library");
    RowPart merged = *more;
    merged.rated = part->rated.known && more->rated.known
                       ? KNOWN(MaybeFlag, part->rated.value || more->rated.value)
                       : (MaybeFlag){0};
    row->part = ARENA_COPY(arena, &merged);
    return true;
}

static bool check_same_unknown_fields(const char *fields, const char *others, Error *error) {
    return same_optional(fields, others) ||
           fail(error, ERROR_USAGE, "has fields of a later release that this one cannot merge");
}

// Of a bound only the text must agree: the profile's file may have another name on another machine.
static bool check_same_conditions(const Row *row, const Row *other, Error *error) {
    const char *misfit = !same_optional(row->fidelity, other->fidelity)  ? "fidelity"
                         : !same_texts(&row->modelled, &other->modelled) ? "modelled"
                         : row->own_code != other->own_code              ? "own_code"
                         : row->complete != other->complete              ? "complete"
                                                                         : NULL;
    if (misfit != NULL)
        return fail_to_fit(error, misfit);
    return same_text(row->bound.text, other->bound.text) ||
           fail(error, ERROR_USAGE, "has another bound");
}

// Of two errors, an undivided run would have met that of the earlier chunk first.
static Count place_of_error(const Row *row) {
    return !row_is_error(row)                            ? MOST_INPUTS + 2
           : row->part != NULL && row->part->first.known ? row->part->first.value
                                                         : MOST_INPUTS + 1;
}

static bool merge_row(Arena *arena, Row *row, const Row *other, Error *error) {
    if (other != NULL && (row_is_error(row) || row_is_error(other))) {
        *row = place_of_error(other) < place_of_error(row) ? *other : *row;
        return true;
    }
    if (other == NULL || row_has_run(row) != row_has_run(other))
        return fail(error, ERROR_USAGE, "is in one, and not in the other");
    if (!row_has_run(row))
        return true;
    row->note = row->note != NULL ? row->note : other->note;
    row->mpfr_calls += other->mpfr_calls;
    row->seconds += other->seconds;
    return check_same_conditions(row, other, error) &&
           merge_generators(arena, &row->generators, &other->generators, error) &&
           (row->lower_bound == other->lower_bound || fail_to_fit(error, "lower_bound")) &&
           merge_measures(arena, &row->measures, &other->measures, error) &&
           merge_statistics(arena, row, other, error) && merge_tallies(arena, row, other, error) &&
           merge_spreads(arena, row, other, error) && merge_parts(arena, row, other, error) &&
           check_same_unknown_fields(row->unknown_fields, other->unknown_fields, error);
}

static size_t count_errors(const Rows *rows) {
    size_t count = 0;
    FOR_EACH (row, *rows)
        count += row_is_error(row);
    return count;
}

// In a step the rows that could not run come last, so the list with more of them gives the order.
static bool merge_rows(const Rows *rows, const Rows *more, Results *merged, Error *error) {
    bool swaps = more->count != rows->count ? more->count > rows->count
                                            : count_errors(more) > count_errors(rows);
    const Rows *leading = swaps ? more : rows;
    FOR_EACH (row, *leading) {
        Row sum = *row;
        if (!merge_row(&merged->arena, &sum, find_row(swaps ? rows : more, row), error))
            return fail(error, ERROR_USAGE, "%s of %s %s", row->function, row->provider,
                        error->message);
        LIST_ADD(&merged->arena, merged->rows, sum);
    }
    return true;
}

static const Comparison *find_comparison(const Comparisons *all, const Comparison *wanted) {
    FOR_EACH (other, *all)
        if (same_text(other->function, wanted->function) &&
            same_optional(other->variant, wanted->variant) &&
            same_text(other->rounding, wanted->rounding) &&
            same_text(other->platform, wanted->platform) &&
            same_text(other->providers[0], wanted->providers[0]) &&
            same_text(other->providers[1], wanted->providers[1]))
            return other;
    return NULL;
}

// `earliest` may be NULL, and so may the answer.
static const RowDifference *earliest_difference(const Comparison *comparison, const char *nearer,
                                                const RowDifference *earliest) {
    FOR_EACH (example, comparison->examples)
        if (same_text(example->nearer, nearer) &&
            (earliest == NULL || example->index.value < earliest->index.value))
            earliest = example;
    return earliest;
}

static bool merge_comparison(Arena *arena, Comparison *sum, const Comparison *more, Error *error) {
    Comparison first = *sum;
    sum->inputs += more->inputs;
    sum->differ += more->differ;
    sum->nearer.first += more->nearer.first;
    sum->nearer.second += more->nearer.second;
    sum->nearer.neither += more->nearer.neither;
    memset(&sum->examples, 0, sizeof sum->examples);
    for (int i = 0; i < OUTCOME_COUNT; i++) {
        const RowDifference *example = earliest_difference(&first, OUTCOME_NAMES[i], NULL);
        example = earliest_difference(more, OUTCOME_NAMES[i], example);
        if (example != NULL)
            LIST_ADD(arena, sum->examples, *example);
    }
    if (!same_optional(sum->fidelity[0], more->fidelity[0]) ||
        !same_optional(sum->fidelity[1], more->fidelity[1]))
        return fail_to_fit(error, "fidelity");
    return check_same_unknown_fields(sum->unknown_fields, more->unknown_fields, error);
}

// A pair is lost with either of its providers, in any chunk.
static bool merge_comparisons(const Comparisons *comparisons, const Comparisons *more,
                              Results *merged, Error *error) {
    FOR_EACH (comparison, *comparisons) {
        const Comparison *other = find_comparison(more, comparison);
        Comparison sum = *comparison;
        if (other == NULL)
            continue;
        if (!merge_comparison(&merged->arena, &sum, other, error))
            return fail(error, ERROR_USAGE, "the comparison for %s %s", sum.function,
                        error->message);
        LIST_ADD(&merged->arena, merged->comparisons, sum);
    }
    return true;
}

bool results_merge(Results *results, const Results *more, Error *error) {
    Results merged = {0}; // points into both
    Results copy = {0};
    bool fit = merge_rows(&results->rows, &more->rows, &merged, error) &&
               merge_comparisons(&results->comparisons, &more->comparisons, &merged, error);
    results_append(&copy, &merged);
    fit = !copy.arena.failed ? fit : fail_for_memory(error);
    results_free(&merged);
    results_free(fit ? results : &copy);
    if (fit)
        *results = copy;
    return fit;
}
