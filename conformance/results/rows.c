#include "conformance/results/rows.h"

#include <float.h>

#include "conformance/oracle/numbers.h"
#include "conformance/results/conditions.h"
#include "conformance/results/examples.h"
#include "conformance/results/statistics.h"
#include "support/json.h"

json_t *row_new(const Case *wanted, const Provider *provider, Rounding rounding) {
    json_t *row = json_pack("{s:s, s:o}", "function", wanted->function->name, "provider",
                            json_any_text(provider != NULL ? provider->name : "claimed"));
    if (wanted->variant != NULL)
        json_set_text(row, "variant", wanted->variant);
    if (provider != NULL)
        json_set_text(row, "platform", platform_name(provider->platform));
    json_set_text(row, "rounding", rounding_name(rounding));
    json_t *modelled = json_array();
    if (provider != NULL)
        json_set_text(row, "fidelity",
                      fidelity_name(provider_fidelity(provider, wanted->function, modelled)));
    if (json_array_size(modelled) > 0)
        json_object_set(row, "modelled", modelled);
    json_decref(modelled);
    if (provider != NULL && provider->kind->is_own_code)
        json_object_set_new(row, "own_code", json_true());
    return row;
}

void row_set_not_run(json_t *row, const char *verdict, const char *reason) {
    json_object_set_new(row, "complete", json_false());
    json_set_text(row, "verdict", verdict);
    json_set_text(row, "reason", reason);
    json_object_set_new(row, "inputs", json_integer(0));
}

void row_set_fatal_input(json_t *row, const Function *function, const Input *input,
                         InputSet tally) {
    json_t *json = input_json(&function->signature, input);
    json_t *arguments = json_object_get(json, "args");
    Text reason = {0};
    text_print(&reason, "%s, at %s", json_text(row, "reason"), function->symbol);
    for (size_t i = 0; i < json_array_size(arguments); i++)
        text_print(&reason, "%s%s", i == 0 ? "(" : ", ",
                   json_string_value(json_array_get(arguments, i)));
    text_print(&reason, ")");
    json_set_text(row, "reason", text_string(&reason));
    if (tally == INPUTS_FRESH || tally == INPUTS_REPLAY)
        json_set_text(json, "tally", tally == INPUTS_FRESH ? "fresh" : "replay");
    json_object_set_new(row, "fatal_input", json);
    text_free(&reason);
}

static void set_largest(json_t *row, Oracle *oracle, const Result *result) {
    json_t *worst = result->worst_level != NO_LEVEL
                        ? indexed_example(oracle, result, &result->worst)
                        : json_null();
    json_object_set_new(worst, "rank", json_integer(result->worst_level));
    const json_t *ulp = json_object_get(worst, "ulp");
    json_object_set_new(row, "max_ulp",
                        json_real(json_is_null(ulp) ? DBL_MAX : json_real_value(ulp)));
    json_object_set_new(row, "max_steps", json_count(result->max_steps));
    json_object_set_new(row, "worst", worst);
    if (result->violation_examples.count > 0)
        json_object_set_new(row, "first_violation",
                            indexed_example(oracle, result, &result->violation_examples.first[0]));
}

static void set_peaks(json_t *row, Oracle *oracle, const Result *result) {
    json_t *peaks = json_array();
    for (const Peak *peak = result->peaks;
         peak < result->peaks + PEAKS_KEPT && peak->level != NO_LEVEL; peak++) {
        json_t *example = indexed_example(oracle, result, &peak->example);
        json_object_set_new(example, "rank", json_integer(peak->level));
        json_object_set_new(example, "stretch", json_integer(peak->stretch));
        json_array_append_new(peaks, example);
    }
    if (json_array_size(peaks) > 0)
        json_object_set(row, "peaks", peaks);
    json_decref(peaks);
}

static void set_faults(json_t *row, Oracle *oracle, const Result *result) {
    json_t *counts = json_object();
    json_t *examples = json_object();
    for (int fault = 0; fault < FAULT_COUNT; fault++) {
        u32 needs = fault >= CLASS_MISSING_ERRNO  ? ALL_ERRNO
                    : fault >= CLASS_MISSING_FLAG ? ALL_FLAGS
                                                  : 0;
        if ((oracle->task->rule.checked_exceptions & needs) != needs)
            continue;
        json_object_set_new(counts, class_name((ResultClass)fault),
                            json_count(result->faults[fault]));
        if (result->faults[fault] == 0)
            continue;
        json_t *list = json_array();
        for (int i = 0; i < result->fault_examples[fault].count; i++)
            json_array_append_new(
                list, indexed_example(oracle, result, &result->fault_examples[fault].first[i]));
        json_object_set_new(examples, class_name((ResultClass)fault), list);
    }
    json_object_set_new(row, "faults", counts);
    json_object_set_new(row, "fault_examples", examples);
}

static const char *verdict_of(const Result *result) {
    return result->violations > 0 ? "fail" : "partial";
}

void row_set_spread(json_t *row, const Sweep *sweep, const Result ends[2]) {
    Oracle oracle;
    oracle_init(&oracle, sweep->job->function, &sweep->job->task);
    json_t *spread = json_object();
    for (int i = 0; i < 2; i++) {
        json_t *end =
            json_pack("{s:s, s:o, s:o}", "verdict", verdict_of(&ends[i]), "misrounded",
                      json_count(ends[i].misrounded), "violations", json_count(ends[i].violations));
        set_largest(end, &oracle, &ends[i]);
        json_object_set_new(spread, i == 0 ? "low" : "high", end);
    }
    json_object_set_new(row, "spread", spread);
    oracle_clear(&oracle);
}

void row_set_measures(json_t *row, const Sweep *sweep, const Result *result) {
    const Job *job = sweep->job;
    json_set_text(row, "verdict", verdict_of(result));
    json_object_set_new(row, "inputs", json_count(result->inputs));
    json_object_set_new(row, "rated", json_count(result->rated));
    json_object_set_new(row, "misrounded", json_count(result->misrounded));
    json_object_set_new(row, "violations", json_count(result->violations));
    if (job->task.rule.checked_exceptions != 0)
        json_object_set_new(row, "wrong_values", json_count(result->wrong_values));
    json_object_set_new(row, "flushes", json_boolean(result->shows_flushing));
    if (job->task.rule.ftz)
        json_object_set_new(row, "flushed", json_count(result->flushed));
    Oracle oracle;
    oracle_init(&oracle, job->function, &job->task);
    set_largest(row, &oracle, result);
    if (result->wrong_value_examples.count > 0)
        json_object_set_new(row, "first_wrong_value",
                            indexed_example(&oracle, result, result->wrong_value_examples.first));
    set_peaks(row, &oracle, result);
    set_faults(row, &oracle, result);
    oracle_clear(&oracle);
    json_object_set_new(row, "checksum",
                        json_sprintf("%016llx", (unsigned long long)result->checksum));
}

void row_set_result(json_t *row, const Request *request, const Sweep *sweep,
                    const SweepOutcome *outcome, int provider) {
    const Job *job = sweep->job;
    const Result *result = &outcome->results[provider];
    json_t *tallies = json_incref(json_object_get(row, "tallies")); // it reads better at the end
    json_object_del(row, "tallies");
    json_object_set_new(row, "complete", json_false());
    json_object_set_new(row, "bound", bound_json(request, job->function, job->task.rounding));
    json_object_set_new(row, "generators",
                        generators_json(job->function, sweep->plan, INPUT_SET_COUNT));
    if (plan_is_timed(sweep->plan))
        json_object_set_new(json_array_get(json_object_get(row, "generators"), 0), "inputs",
                            json_count(result->inputs));
    if (request->searches && sweep->plan->parts[0].search != NULL)
        json_object_set_new(row, "lower_bound", json_true());
    row_set_measures(row, sweep, result);
    row_set_statistics(row, job->task.signature.arity, result);
    json_object_set_new(row, "tallies", tallies);
    if (job->kernels[provider].changes_mode)
        json_set_text(
            row, "note",
            "it changes the floating-point mode when called; that was undone after each call");
    json_object_set_new(row, "mpfr_calls", json_count(outcome->mpfr_calls));
    json_object_set_new(row, "seconds", json_real(outcome->seconds));
}

void row_set_evaluation(json_t *row, const Request *request, const Function *function,
                        Rounding rounding, const Example *example, bool unwritten) {
    Task task = task_for(request, function, rounding);
    Oracle oracle;
    oracle_init(&oracle, function, &task);
    json_object_update_new(row, example_json(&oracle, example, unwritten));
    Judgement judgement = oracle_judge(&oracle, example->got, (u32)example->exceptions);
    json_set_text(row, "verdict",
                  unwritten || judgement.violation ? "fail"
                  : judgement.unrated              ? "unrated"
                                                   : "pass");
    json_object_set_new(row, "flushes", json_boolean(judgement.shows_flushing));
    json_object_set_new(row, "bound", bound_json(request, function, rounding));
    oracle_clear(&oracle);
}
