#include "conformance/results/comparisons.h"

#include "conformance/results/examples.h"

const char *const OUTCOME_NAMES[OUTCOME_COUNT] = {"first", "second", "neither"};

static RowDifference describe_difference(Arena *arena, Oracle *oracle, const Difference *difference,
                                         const char *nearer) {
    Example rival = difference->example;
    rival.got = difference->rival_got;
    RowExample first = describe_example(arena, oracle, &difference->example, false);
    RowExample second = describe_example(arena, oracle, &rival, false);
    return (RowDifference){.args = first.args,
                           .exact_args = first.exact_args,
                           .got = {first.got, second.got},
                           .correct = first.correct,
                           .ulp = {first.ulp.value, second.ulp.value},
                           .nearer = nearer,
                           .index = KNOWN(MaybeCount, rival.index)};
}

static Comparison describe_pair(Arena *arena, Oracle *oracle, const Pair *pair, u64 inputs,
                                const Row *first, const Row *second) {
    Comparison comparison = {.function = first->function,
                             .variant = first->variant,
                             .platform = first->platform,
                             .rounding = first->rounding,
                             .providers = {first->provider, second->provider},
                             .fidelity = {first->fidelity, second->fidelity},
                             .inputs = inputs,
                             .nearer = {pair->counts[0], pair->counts[1], pair->counts[2]}};
    for (int i = 0; i < OUTCOME_COUNT; i++) {
        comparison.differ += pair->counts[i];
        if (pair->first[i].found)
            LIST_ADD(arena, comparison.examples,
                     describe_difference(arena, oracle, &pair->first[i], OUTCOME_NAMES[i]));
    }
    return comparison;
}

void list_comparisons(const Job *job, const SweepOutcome *outcome, Results *results) {
    const Rows *rows = &results->rows;
    Oracle oracle;
    oracle_init(&oracle, job->function, &job->task);
    for (u32 first = 0; first < rows->count; first++)
        for (u32 second = first + 1; second < rows->count; second++)
            LIST_ADD(
                &results->arena, results->comparisons,
                describe_pair(&results->arena, &oracle, &outcome->pairs[pair_index(first, second)],
                              outcome->results->inputs, &rows->items[first], &rows->items[second]));
    oracle_clear(&oracle);
}
