// A result must agree with itself, and with a fresh look at the inputs that it names.
#include "conformance/audit/audit.h"

static Judgement judge_again(Oracle *oracle, const Example *example) {
    oracle_set_input(oracle, &example->input);
    return oracle_judge(oracle, example->got, (u32)example->exceptions);
}

static bool has_examples(u64 count, const Examples *examples, int kept) {
    return (u64)examples->count == count_min(count, (Count)kept);
}

// Each gives NULL, or the contradiction.
static const char *flaw_of_examples(Oracle *oracle, const Result *result) {
    bool matched = has_examples(result->violations, &result->violation_examples, 1) &&
                   has_examples(result->wrong_values, &result->wrong_value_examples, 1);
    for (int fault = 0; fault < FAULT_COUNT; fault++)
        matched &=
            has_examples(result->faults[fault], &result->fault_examples[fault], EXAMPLES_KEPT);
    if (!matched)
        return "its counts and its examples disagree";
    const Example *first = result->violation_examples.first;
    const Examples *unwritten = &result->fault_examples[CLASS_UNWRITTEN];
    bool is_result = result->violations > 0 &&
                     (unwritten->count == 0 || unwritten->first[0].index != first->index);
    return is_result && !judge_again(oracle, first).violation ? "its first violation is none"
                                                              : NULL;
}

static const char *flaw_of_worst(Oracle *oracle, const Result *result, bool is_complete) {
    u32 highest = ceiling_of(NO_LEVEL);
    for (const Cell *cell = result->cells; cell < result->cells + CELL_COUNT; cell++)
        highest = cell->ceiling > highest ? cell->ceiling : highest;
    if (is_complete && highest != ceiling_of(result->worst_level))
        return "the largest error is not that of the worst binade";
    if (result->worst_level == NO_LEVEL)
        return NULL;
    Judgement worst = judge_again(oracle, &result->worst);
    if (worst.level_high != result->worst_level || worst.steps > result->max_steps)
        return "the worst input has another error than it is given";
    return (worst.violation && result->violations == 0) ||
                   (worst.result != CLASS_CORRECT && result->misrounded == 0)
               ? "the worst input is wrong, but is not counted"
               : NULL;
}

bool audit_result(Oracle *oracle, const Result *result, bool is_complete, Error *error) {
    const char *flaw = flaw_of_examples(oracle, result);
    flaw = flaw != NULL ? flaw : flaw_of_worst(oracle, result, is_complete);
    if (count_max(count_max(result->misrounded, result->violations), result->rated) >
        result->inputs)
        flaw = "it counts more results than inputs";
    return flaw == NULL || fail(error, ERROR_INTERNAL,
                                "internal error: the result of %s contradicts itself: %s. Please "
                                "report this, with the "
                                "output of 'ulpscope doctor --self-test'",
                                oracle->exact.function->name, flaw);
}
