#include "conformance/results/rows.h"

#include <float.h>

#include "conformance/oracle/numbers.h"
#include "conformance/results/conditions.h"
#include "conformance/results/copy.h"
#include "conformance/results/examples.h"
#include "conformance/results/row_text.h"
#include "conformance/results/statistics.h"

Row row_new(Arena *arena, const Case *wanted, const Provider *provider, Rounding rounding) {
    Row row = {.function = wanted->function->name,
               .provider = "claimed",
               .variant = wanted->variant,
               .rounding = rounding_name(rounding)};
    if (provider == NULL)
        return row;
    TextList modelled = {0};
    row.provider = text_as_written(arena, provider->name);
    row.platform = platform_name(provider->platform);
    row.fidelity = fidelity_name(provider_fidelity(provider, wanted->function, &modelled));
    row.own_code = provider->kind->is_own_code;
    for (size_t i = 0; i < modelled.count; i++)
        LIST_ADD(arena, row.modelled, arena_text(arena, modelled.texts[i]));
    arena->failed |= modelled.failed;
    text_list_free(&modelled);
    return row;
}

void row_set_fatal_input(Arena *arena, Row *row, const Function *function, const Input *input,
                         InputSet tally) {
    RowExample fatal = describe_input(arena, &function->signature, input);
    fatal.tally = tally == INPUTS_FRESH ? "fresh" : tally == INPUTS_REPLAY ? "replay" : NULL;
    row->fatal_input = ARENA_COPY(arena, &fatal);
    row->reason = arena_print(arena, "%s, at %s(%s)", row->reason, function->symbol,
                              arguments_text(&fatal).text);
}

// NULL if there are none.
static RowExample *first_of(Arena *arena, Oracle *oracle, const Result *result,
                            const Examples *examples) {
    if (examples->count == 0)
        return NULL;
    RowExample first = indexed_example(arena, oracle, result, examples->first);
    return ARENA_COPY(arena, &first);
}

// What an end of a spread has too.
static Measures describe_largest(Arena *arena, Oracle *oracle, const Result *result) {
    Measures measures = {.verdict = verdict_for(result->violations > 0, false, result->rated > 0),
                         .misrounded = result->misrounded,
                         .violations = result->violations,
                         .max_steps = result->max_steps};
    if (result->worst_level != NO_LEVEL) {
        RowExample worst = indexed_example(arena, oracle, result, &result->worst);
        worst.level = KNOWN(MaybeCount, result->worst_level);
        measures.max_ulp = worst.ulp.value < INFINITE ? worst.ulp.value : DBL_MAX;
        measures.worst = ARENA_COPY(arena, &worst);
    }
    measures.first_violation = first_of(arena, oracle, result, &result->violation_examples);
    return measures;
}

static void add_peaks(Arena *arena, Oracle *oracle, const Result *result, Measures *measures) {
    for (const Peak *peak = result->peaks;
         peak < result->peaks + PEAKS_KEPT && peak->level != NO_LEVEL; peak++) {
        RowExample example = indexed_example(arena, oracle, result, &peak->example);
        example.level = KNOWN(MaybeCount, peak->level);
        example.stretch = KNOWN(MaybeCount, peak->stretch);
        LIST_ADD(arena, measures->peaks, example);
    }
}

static void add_faults(Arena *arena, Oracle *oracle, const Result *result, Measures *measures) {
    for (int fault = 0; fault < FAULT_COUNT; fault++) {
        u32 needs = fault >= CLASS_MISSING_ERRNO  ? ALL_ERRNO
                    : fault >= CLASS_MISSING_FLAG ? ALL_FLAGS
                                                  : 0;
        if ((oracle->task->rule.checked_exceptions & needs) != needs)
            continue;
        FaultExamples shown = {.name = class_name((ResultClass)fault)};
        const Examples *kept = &result->fault_examples[fault];
        for (int i = 0; i < kept->count; i++)
            LIST_ADD(arena, shown.examples,
                     indexed_example(arena, oracle, result, &kept->first[i]));
        LIST_ADD(arena, measures->faults, {shown.name, result->faults[fault]});
        if (result->faults[fault] > 0)
            LIST_ADD(arena, measures->fault_examples, shown);
    }
}

void row_set_spread(Arena *arena, Row *row, const Job *job, const Result ends[2]) {
    Oracle oracle;
    oracle_init(&oracle, job->function, &job->task);
    RowSpread spread = {.low.measures = describe_largest(arena, &oracle, &ends[0]),
                        .high.measures = describe_largest(arena, &oracle, &ends[1])};
    row->spread = ARENA_COPY(arena, &spread);
    oracle_clear(&oracle);
}

Measures describe_result(Arena *arena, const Job *job, const Result *result) {
    Oracle oracle;
    oracle_init(&oracle, job->function, &job->task);
    Measures measures = describe_largest(arena, &oracle, result);
    measures.inputs = result->inputs;
    measures.rated = KNOWN(MaybeCount, result->rated);
    if (job->task.rule.checked_exceptions != 0)
        measures.wrong_values = KNOWN(MaybeCount, result->wrong_values);
    measures.flushes = result->shows_flushing;
    if (job->task.rule.ftz)
        measures.flushed = KNOWN(MaybeCount, result->flushed);
    measures.first_wrong_value = first_of(arena, &oracle, result, &result->wrong_value_examples);
    add_peaks(arena, &oracle, result, &measures);
    add_faults(arena, &oracle, result, &measures);
    measures.checksum = checksum_text(arena, result->checksum);
    oracle_clear(&oracle);
    return measures;
}

void row_set_result(Arena *arena, Row *row, const Request *request, const Sweep *sweep,
                    const SweepOutcome *outcome, int provider) {
    const Job *job = sweep->job;
    const Result *result = &outcome->results[provider];
    row->bound = describe_bound(arena, request, job->function, job->task.rounding);
    row->generators = describe_generators(arena, job->function, sweep->plan, INPUT_SET_COUNT);
    if (plan_is_timed(sweep->plan) && row->generators.count > 0)
        row->generators.items[0].inputs = result->inputs;
    row->lower_bound = request->searches && sweep->plan->parts[0].search != NULL;
    row->measures = describe_result(arena, job, result);
    row_set_statistics(arena, row, job->task.signature.arity, result);
    if (job->kernels[provider].changes_mode)
        row->note =
            "it changes the floating-point mode when called; that was undone after each call";
    row->mpfr_calls = outcome->mpfr_calls;
    row->seconds = outcome->seconds;
}

void row_set_evaluation(Arena *arena, Row *row, const Request *request, const Function *function,
                        Rounding rounding, const Example *example, bool unwritten) {
    Task task = task_for(request, function, rounding);
    Oracle oracle;
    oracle_init(&oracle, function, &task);
    RowExample shown = describe_example(arena, &oracle, example, unwritten);
    Judgement judgement = oracle_judge(&oracle, example->got, (u32)example->exceptions);
    row->evaluation = ARENA_COPY(arena, &shown);
    row->measures.verdict = verdict_for(unwritten || judgement.violation, true, !judgement.unrated);
    row->measures.flushes = judgement.shows_flushing;
    row->bound = describe_bound(arena, request, function, rounding);
    oracle_clear(&oracle);
}
