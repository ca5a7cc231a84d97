#include "conformance/results/examples.h"

#include "conformance/oracle/numbers.h"
#include "support/json.h"

static json_t *exception_names(u32 exceptions) {
    static const char *const NAMES[EXCEPTION_COUNT] = {"invalid",   "divide-by-zero", "overflow",
                                                       "underflow", "inexact",        "EDOM",
                                                       "ERANGE",    "another errno"};
    json_t *names = json_array();
    for (int i = 0; i < EXCEPTION_COUNT; i++)
        if ((exceptions >> i & 1) != 0)
            json_array_append_new(names, json_string(NAMES[i]));
    return names;
}

static void set_exceptions(json_t *json, const Oracle *oracle, const Example *example,
                           const Judgement *judgement) {
    u32 checked = oracle->task->rule.checked_exceptions;
    u32 exceptions = (u32)example->exceptions;
    Expectation expect = expected_exceptions(setup_of(oracle->task), example->input, example->got,
                                             judgement->reference, exceptions);
    json_object_set_new(
        json, "signals",
        json_pack("{s:o, s:o, s:o}", "seen", exception_names(exceptions & checked), "missing",
                  exception_names(expect.required & ~exceptions & checked), "spurious",
                  exception_names(exceptions & ~(expect.required | expect.optional) & checked)));
}

// A double may not show that an error is above its bound: 1 + 2^-60 is 1.
static void set_excess(json_t *json, Oracle *oracle, const Example *example, double ulp) {
    Bound bound = bound_for(setup_of(oracle->task), example->input);
    bool half = bound.metric == METRIC_CORRECTLY_ROUNDED && oracle->task->rounding == ROUND_NEAREST;
    double limit = bound.metric == METRIC_ULP ? bound.limit : half ? 0.5 : 1;
    if ((bound.metric != METRIC_ULP && bound.metric < METRIC_CORRECTLY_ROUNDED) ||
        !(double_abs(ulp - limit) < 1e-3))
        return;
    double excess = oracle_excess(oracle, example->got, limit);
    if (excess >= 0)
        json_object_set_new(json, "excess", json_pack("{s:f, s:f}", "over", limit, "by", excess));
}

// A fault of the value comes before one of flags or errno, and that before a mere error.
static ResultClass shown_class(const Judgement *judgement) {
    return judgement->faults != 0 ? (ResultClass)__builtin_ctz(judgement->faults)
                                  : judgement->result;
}

static json_t *arguments_json(const Signature *signature, const Input *input,
                              NumberText (*text)(FormatId, u64)) {
    json_t *arguments = json_array();
    for (int i = 0; i < signature->arity; i++)
        json_array_append_new(arguments,
                              json_string(text(signature->arguments[i], input->bits[i]).text));
    return arguments;
}

json_t *input_json(const Signature *signature, const Input *input) {
    json_t *arguments = arguments_json(signature, input, value_text);
    json_t *replay = arguments_json(signature, input, replay_text);
    json_t *json = json_pack("{s:o, s:O*}", "args", arguments, "exact_args",
                             json_equal(arguments, replay) ? NULL : replay);
    json_decref(replay);
    return json;
}

json_t *example_json(Oracle *oracle, const Example *example, bool unwritten) {
    const Signature *signature = &oracle->task->signature;
    oracle_set_input(oracle, &example->input);
    Judgement judgement = oracle_judge(oracle, example->got, (u32)example->exceptions);
    u64 correct = judgement.reference.correct;
    double ulp = unwritten ? INFINITE : oracle_ulp(oracle, example->got);
    bool has_steps = !unwritten && !format_is_nan(oracle->format, example->got) &&
                     !format_is_nan(oracle->format, correct);
    json_t *steps = has_steps  ? json_count(judgement.steps)
                    : ulp == 0 ? json_integer(0)
                               : json_null();
    json_t *json = input_json(signature, &example->input);
    json_object_update_new(
        json, json_pack("{s:o, s:s, s:o, s:o, s:s}", "got",
                        unwritten ? json_null()
                                  : json_string(value_text(signature->result, example->got).text),
                        "correct", value_text(signature->result, correct).text, "ulp",
                        ulp < INFINITE ? json_real(ulp) : json_null(), "steps", steps, "class",
                        class_name(unwritten ? CLASS_UNWRITTEN : shown_class(&judgement))));
    if (!unwritten && judgement.wrong_value && judgement.result == CLASS_NUMERIC)
        set_excess(json, oracle, example, ulp);
    if (oracle->task->rule.checked_exceptions != 0)
        set_exceptions(json, oracle, example, &judgement);
    return json;
}

json_t *indexed_example(Oracle *oracle, const Result *result, const Example *example) {
    const Examples *unwritten = &result->fault_examples[CLASS_UNWRITTEN];
    bool was_unwritten = false;
    for (int i = 0; i < unwritten->count; i++)
        was_unwritten |= unwritten->first[i].index == example->index;
    json_t *json = example_json(oracle, example, was_unwritten);
    json_object_set_new(json, "index", json_count(example->index));
    return json;
}
