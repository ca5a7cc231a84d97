// A merged row starts as a shallow copy of the first. What it points to is replaced, and never
// changed, so that a failure leaves both chunks as they were.
//
// Within a chunk, result_merge() adds up the bits and indices that threads have found. Rows cannot
// go back to those: they may come from the files of another release, of a function or a profile
// that is not at hand. What the two merges must agree on is which examples are kept, and both leave
// that to keep_best().
#include "conformance/results/merge.h"

#include <stdlib.h>
#include <string.h>

#include "conformance/results/conditions.h"
#include "conformance/results/copy.h"
#include "conformance/results/regions.h"
#include "conformance/results/rows.h"
#include "conformance/results/statistics.h"

typedef struct {
    Arena *arena;
    const char *misfit; // NULL, or the first sign that the chunks are not of one run
} Merger;

// `otherwise` goes on from the name of the row.
static bool require(Merger *merger, bool holds, const char *otherwise) {
    if (!holds && merger->misfit == NULL)
        merger->misfit = otherwise;
    return holds;
}

#define MISFIT(field) "has \"" field "\" that does not fit"
#define OF_LATER_RELEASE "has fields of a later release that this one cannot merge"

// For a member that both must have, or neither.
#define BOTH_HAVE(merger, own, other, member)                                                  \
    (require(merger, ((own)->member == NULL) == ((other)->member == NULL), MISFIT(#member)) && \
     (own)->member != NULL)

// A chunk of the first release may lack a count, and then the total is unknown.
static void add_if_known(MaybeCount *sum, MaybeCount more) {
    *sum = sum->known && more.known ? KNOWN(MaybeCount, sum->value + more.value) : (MaybeCount){0};
}

// For a count that is left out where it is 0.
static void add_if_any(MaybeCount *sum, MaybeCount more) {
    *sum = (MaybeCount){sum->known || more.known, sum->value + more.value};
}

static ExampleKey key_of(const void *listed) {
    const RowExample *example = listed;
    ExampleKey key = key_by_index((u64)example->index.value);
    key.level = example->level.known ? (u32)example->level.value : key.level;
    key.group = example->stretch.known ? (u64)example->stretch.value : key.group;
    return key;
}

static RowExamples best_of_both(Arena *arena, RowExamples own, RowExamples more, size_t limit) {
    RowExamples best = {arena_copy(arena, NULL, limit * sizeof(RowExample)), 0, limit};
    for (size_t i = 0; best.items != NULL && i < own.count + more.count; i++)
        best.count = keep_best(best.items, best.count, limit,
                               i < own.count ? &own.items[i] : &more.items[i - own.count],
                               sizeof(RowExample), key_of);
    return best;
}

// Either may be NULL. True if `other` is kept.
static bool keep_better(RowExample **kept, RowExample *other) {
    bool is_better =
        other != NULL && (*kept == NULL || is_worse_than(key_of(other).level, key_of(other).index,
                                                         key_of(*kept).level, key_of(*kept).index));
    *kept = is_better ? other : *kept;
    return is_better;
}

// Whether the examples, where there are any, have what keep_better() goes by.
#define CAN_ORDER(own, other, example, by)                   \
    (((own)->example == NULL || (own)->example->by.known) && \
     ((other)->example == NULL || (other)->example->by.known))

static RowExamples examples_of_class(const Measures *measures, const char *class) {
    FOR_EACH (fault, measures->fault_examples)
        if (same_text(fault->name, class))
            return fault->examples;
    return (RowExamples){0};
}

// Both must count the same classes.
static void merge_faults(Merger *merger, Measures *sum, const Measures *more) {
    Measures merged = {0};
    size_t shared = 0;
    FOR_EACH (fault, sum->faults) {
        FOR_EACH (other, more->faults)
            shared += same_text(fault->name, other->name);
        LIST_ADD(merger->arena, merged.faults,
                 {fault->name, fault->count + faults_of_class(more, fault->name)});
        RowExamples examples = best_of_both(merger->arena, examples_of_class(sum, fault->name),
                                            examples_of_class(more, fault->name), EXAMPLES_KEPT);
        if (examples.count > 0)
            LIST_ADD(merger->arena, merged.fault_examples, {fault->name, examples});
    }
    require(merger, shared == sum->faults.count && shared == more->faults.count, MISFIT("faults"));
    sum->faults = merged.faults;
    sum->fault_examples = merged.fault_examples;
}

// Of a row, a tally or an end of a spread.
static void merge_measures(Merger *merger, Measures *sum, const Measures *more) {
    require(merger, sum->flushed.known == more->flushed.known, MISFIT("flushed"));
    require(merger, CAN_ORDER(sum, more, worst, level), MISFIT("worst"));
    require(merger, CAN_ORDER(sum, more, worst_against_bound, level),
            MISFIT("worst_against_bound"));
    require(merger, CAN_ORDER(sum, more, worst_by_norm, level), MISFIT("worst_by_norm"));
    require(merger, CAN_ORDER(sum, more, first_violation, index), MISFIT("first_violation"));
    require(merger, CAN_ORDER(sum, more, first_wrong_value, index), MISFIT("first_wrong_value"));
    sum->verdict = more->verdict == VERDICT_FAIL ? VERDICT_FAIL : sum->verdict;
    sum->inputs += more->inputs;
    sum->misrounded += more->misrounded;
    sum->violations += more->violations;
    add_if_known(&sum->rated, more->rated);
    add_if_known(&sum->wrong_values, more->wrong_values);
    add_if_known(&sum->flushed, more->flushed);
    add_if_known(&sum->too_large, more->too_large);
    add_if_known(&sum->too_small, more->too_small);
    add_if_any(&sum->undecided, more->undecided);
    add_if_any(&sum->undecided_roundings, more->undecided_roundings);
    sum->undecided_examples = best_of_both(merger->arena, sum->undecided_examples,
                                           more->undecided_examples, EXAMPLES_KEPT);
    sum->flushes |= more->flushes;
    sum->max_steps = count_max(sum->max_steps, more->max_steps);
    sum->max_ulp = keep_better(&sum->worst, more->worst) ? more->max_ulp : sum->max_ulp;
    keep_better(&sum->worst_against_bound, more->worst_against_bound);
    if (!sum->too_large.known) // a chunk of an earlier release, which may hold a larger share
        sum->worst_against_bound = NULL;
    keep_better(&sum->worst_by_norm, more->worst_by_norm);
    keep_better(&sum->first_violation, more->first_violation);
    keep_better(&sum->first_wrong_value, more->first_wrong_value);
    sum->peaks = best_of_both(merger->arena, sum->peaks, more->peaks, PEAKS_KEPT);
    merge_faults(merger, sum, more);
    if (BOTH_HAVE(merger, sum, more, checksum))
        sum->checksum = checksum_text(merger->arena, strtoull(sum->checksum, NULL, 16) +
                                                         strtoull(more->checksum, NULL, 16));
}

// They must be the same, but that hard cases, and a search with a time, count what they have had so
// far.
static void merge_generators(Merger *merger, RowGenerators *generators, const RowGenerators *more) {
    RowGenerators merged = {0};
    bool fit = generators->count == more->count;
    for (size_t i = 0; fit && i < more->count; i++) {
        RowGenerator own = generators->items[i];
        RowGenerator other = more->items[i];
        if (own.time.known || own.depth.known)
            own.inputs = other.inputs = own.inputs + other.inputs;
        if (own.time.known) // it may go on from a checkpoint of release aefb963, which gathered
            own.method = other.method = own.method != NULL ? own.method : other.method;
        if (own.depth.known && own.fingerprint != NULL && other.fingerprint != NULL) {
            own.scanned.value = other.scanned.value = own.scanned.value + other.scanned.value;
            own.fingerprint = other.fingerprint =
                checksum_text(merger->arena, strtoull(own.fingerprint, NULL, 16) +
                                                 strtoull(other.fingerprint, NULL, 16));
        }
        fit = layout_equal(&GENERATOR_LAYOUT, &own, &other);
        LIST_ADD(merger->arena, merged, own);
    }
    *generators = merged;
    require(merger, fit, "has other inputs");
}

static Histogram *merge_histograms(Merger *merger, const Histogram *own, const Histogram *more) {
    Histogram sum = {.edges = own->edges, .unmeasured = own->unmeasured + more->unmeasured};
    bool fit = own->edges.count == more->edges.count && own->counts.count == more->counts.count;
    for (size_t i = 0; fit && i < own->edges.count; i++)
        fit = own->edges.items[i] == more->edges.items[i];
    for (size_t i = 0; fit && i < own->counts.count; i++)
        LIST_ADD(merger->arena, sum.counts, own->counts.items[i] + more->counts.items[i]);
    require(merger, fit, MISFIT("histogram"));
    return ARENA_COPY(merger->arena, &sum);
}

static void merge_tallies(Merger *merger, Row *row, const Row *other) {
    Row merged = {0};
    FOR_EACH (tally, row->tallies) {
        const Tally *more = row_tally(other, tally->name);
        Tally sum = *tally;
        require(merger, more != NULL, arena_print(merger->arena, MISFIT("%s"), sum.name));
        if (more == NULL)
            return;
        merge_measures(merger, &sum.measures, &more->measures);
        merge_generators(merger, &sum.generators, &more->generators);
        require(merger,
                sum.cases == NULL || more->cases == NULL
                    ? sum.cases == more->cases
                    : layout_equal(&FOUND_INPUTS_LAYOUT, sum.cases, more->cases),
                "gave other results for the replayed inputs");
        Row cells = {.binades = more->binades != NULL ? sum.binades : NULL};
        if (cells.binades != NULL) // a chunk of release aefb963 has none
            merge_cells(merger->arena, &cells, &(Row){.binades = more->binades});
        sum.binades = cells.binades;
        LIST_ADD(merger->arena, merged.tallies, sum);
    }
    require(merger, row->tallies.count == other->tallies.count, MISFIT("tallies"));
    row->tallies = merged.tallies;
}

static RowSpread *merge_spreads(Merger *merger, RowSpread sum, const RowSpread *more) {
    merge_measures(merger, &sum.low.measures, &more->low.measures);
    merge_measures(merger, &sum.high.measures, &more->high.measures);
    return ARENA_COPY(merger->arena, &sum);
}

// Code is WRAPPER:CHECKSUM. What another release has wrapped cannot be compared.
static bool may_be_same_code(const char *code, const char *other) {
    if (code == NULL || other == NULL)
        return code == other;
    return strncmp(code, other, strcspn(code, ":")) != 0 || same_text(code, other);
}

static RowPart *merge_parts(Merger *merger, const RowPart *own, RowPart sum) {
    require(merger, same_optional(own->seeds, sum.seeds), "starts from other inputs");
    require(merger, may_be_same_code(own->code, sum.code), "is from another build of the library");
    sum.rated = own->rated.known && sum.rated.known
                    ? KNOWN(MaybeFlag, own->rated.value || sum.rated.value)
                    : (MaybeFlag){0};
    return ARENA_COPY(merger->arena, &sum);
}

// Shards may have run on different machines, so their times are not averaged. Those of the lowest
// shard that has any are kept, in whatever order the shards are merged.
static Count place_of_speed(const RowSpeed *speed) {
    return speed == NULL              ? MOST_INPUTS + 1
           : speed->ns_per_call.known ? speed->shard.value
                                      : MOST_INPUTS;
}

// Of a bound only the text must agree: the profile's file may have another name on another machine.
static void merge_measured_rows(Merger *merger, Row *row, const Row *other) {
    require(merger, same_optional(row->fidelity, other->fidelity), MISFIT("fidelity"));
    require(merger, layout_equal(&TEXTS_LAYOUT, &row->modelled, &other->modelled),
            MISFIT("modelled"));
    require(merger, same_definition(row->definition, other->definition), "has another definition");
    require(merger, row->own_code == other->own_code, MISFIT("own_code"));
    require(merger, row->complete == other->complete, MISFIT("complete"));
    require(merger, same_text(row->bound.text, other->bound.text), "has another bound");
    merge_generators(merger, &row->generators, &other->generators);
    require(merger, row->lower_bound == other->lower_bound, MISFIT("lower_bound"));
    merge_measures(merger, &row->measures, &other->measures);
    row->regions = merge_regions(merger->arena, &row->measures, &row->regions, &other->regions);
    if (BOTH_HAVE(merger, row, other, histogram))
        row->histogram = merge_histograms(merger, row->histogram, other->histogram);
    bool has_binades = BOTH_HAVE(merger, row, other, binades);
    if (BOTH_HAVE(merger, row, other, grid) || (has_binades && merger->misfit == NULL))
        merge_cells(merger->arena, row, other);
    merge_tallies(merger, row, other);
    if (BOTH_HAVE(merger, row, other, spread))
        row->spread = merge_spreads(merger, *row->spread, other->spread);
    if (BOTH_HAVE(merger, row, other, part))
        row->part = merge_parts(merger, row->part, *other->part);
    require(merger, same_optional(row->unknown_fields, other->unknown_fields), OF_LATER_RELEASE);
    if (BOTH_HAVE(merger, row, other, gpu_build) &&
        other->gpu_build->differ > row->gpu_build->differ)
        row->gpu_build = other->gpu_build; // every part has the same sample, but not the same CPU
    row->note = row->note != NULL ? row->note : other->note;
    row->mpfr_calls += other->mpfr_calls;
    row->seconds += other->seconds;
    row->speed =
        place_of_speed(other->speed) < place_of_speed(row->speed) ? other->speed : row->speed;
}

// Of two errors, an undivided run would have met that of the earlier chunk first.
static Count place_of_error(const Row *row) {
    return !row_is_error(row)                            ? MOST_INPUTS + 2
           : row->part != NULL && row->part->first.known ? row->part->first.value
                                                         : MOST_INPUTS + 1;
}

static void merge_row(Merger *merger, Row *row, const Row *other) {
    if (other != NULL && (row_is_error(row) || row_is_error(other)))
        *row = place_of_error(other) < place_of_error(row) ? *other : *row;
    else if (other == NULL || row_has_run(row) != row_has_run(other))
        merger->misfit = "is in one, and not in the other";
    else if (row_has_run(row))
        merge_measured_rows(merger, row, other);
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
    Merger merger = {&merged->arena, NULL};
    FOR_EACH (row, *(swaps ? more : rows)) {
        Row sum = *row;
        merge_row(&merger, &sum, find_row(swaps ? rows : more, row));
        if (merger.misfit != NULL)
            return fail(error, ERROR_USAGE, "%s of %s %s", row->function, row->provider,
                        merger.misfit);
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

static void merge_comparison(Merger *merger, Comparison *sum, const Comparison *more) {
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
            LIST_ADD(merger->arena, sum->examples, *example);
    }
    for (int i = 0; i < 2; i++)
        require(merger, same_optional(sum->fidelity[i], more->fidelity[i]), MISFIT("fidelity"));
    require(merger, same_optional(sum->unknown_fields, more->unknown_fields), OF_LATER_RELEASE);
}

// A pair is lost with either of its providers, in any chunk.
static bool merge_comparisons(const Comparisons *comparisons, const Comparisons *more,
                              Results *merged, Error *error) {
    Merger merger = {&merged->arena, NULL};
    FOR_EACH (comparison, *comparisons) {
        const Comparison *other = find_comparison(more, comparison);
        Comparison sum = *comparison;
        if (other == NULL)
            continue;
        merge_comparison(&merger, &sum, other);
        if (merger.misfit != NULL)
            return fail(error, ERROR_USAGE, "the comparison for %s %s", sum.function,
                        merger.misfit);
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
