#include "conformance/run/input_sets.h"

#include "conformance/inputs/edges.h"
#include "conformance/request/found_inputs.h"
#include "conformance/results/conditions.h"
#include "conformance/results/examples.h"
#include "conformance/results/rows.h"
#include "conformance/sweep/judge.h"
#include "conformance/sweep/subnormals.h"
#include "support/json.h"

static const char *const TALLY_NAMES[INPUT_SET_COUNT] = {"fixed", "fresh", "replay"};

static bool add_search(const Request *request, const Case *wanted, const json_t *also, u64 seed,
                       InputPlan *plan, Error *error) {
    Text found = {0};
    list_found_inputs(also, wanted, plan->ranges, &found);
    list_found_inputs(request->replayed, wanted, plan->ranges, &found);
    InputPart *part = &plan->parts[plan->part_count];
    bool added = (!found.failed || fail_for_memory(error)) &&
                 plan_add_search(plan, wanted->function, request->search, seed, &found, error);
    part->tally = request->searches ? INPUTS_FIXED : INPUTS_FRESH;
    text_free(&found);
    return added;
}

// Inputs that are few enough are swept, which no search can better.
static bool plan_search(const Request *request, const Case *wanted, const json_t *found,
                        InputPlan *plan, Error *error) {
    enum { SWEPT_AT_ONCE = 1 << 16 };
    InputRequest sweep = wanted->inputs;
    if (!check_inputs(&sweep, wanted->function, plan, error))
        return false;
    sweep.exhaustive = count_combinations(plan, wanted->function->signature.arity) <=
                       (request->search.seconds > 0 ? SWEPT_AT_ONCE : request->search.count);
    return sweep.exhaustive ? plan_inputs(&sweep, wanted->function, plan, error)
                            : add_search(request, wanted, found, sweep.seed, plan, error);
}

bool plan_case(const Request *request, const Case *wanted, const json_t *found, InputPlan *plan,
               Error *error) {
    if (request->searches)
        return plan_search(request, wanted, found, plan, error);
    if (!plan_inputs(&wanted->inputs, wanted->function, plan, error))
        return false;

    bool exhaustive = false;
    for (int i = 0; i < plan->part_count; i++)
        exhaustive |= plan->parts[i].generator.kind == GENERATE_EXHAUSTIVE;
    if (exhaustive)
        return true;
    if (request->fresh_count > 0 && plan->distribution != DISTRIBUTION_DEFAULT)
        plan_add_fresh(plan, request->fresh_count, request->fresh_seed);
    if (request->search.count > 0 &&
        !add_search(request, wanted, NULL, request->fresh_seed, plan, error))
        return false;
    if (request->replayed == NULL)
        return true;
    Text inputs = {0};
    list_found_inputs(request->replayed, wanted, plan->ranges, &inputs);
    plan_add_replay(plan, (Input *)inputs.bytes, inputs.size / sizeof(Input));
    return !inputs.failed || fail_for_memory(error);
}

static json_t *found_by(const json_t *rows, const json_t *row) {
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (is_same_row(json_array_get(rows, i), row))
            return found_inputs_of(json_array_get(rows, i));
    return json_object();
}

static void add_first_finding(json_t *entry, json_t *before) {
    json_t *first = json_array_get(before, FOUND_FIRST);
    first = first != NULL ? first : before;
    if (!json_equal(json_array_get(first, FOUND_GOT), json_array_get(entry, FOUND_GOT)))
        json_array_append(entry, first);
}

// What a provider gives now for each input that its own row found, so that runs can be compared
// input by input.
static bool list_cases(const Request *request, const Sweep *sweep, Judge *judge, int provider,
                       const json_t *row, json_t *cases, Error *error) {
    const Function *function = sweep->job->function;
    json_t *all = found_by(request->replayed, row);
    const char *arguments = NULL;
    const json_t *found = NULL;
    u32 count = 0;
    json_object_foreach(all, arguments, found) {
        if (parse_found_input(function, arguments, &judge->inputs[count]) &&
            input_is_within(function, sweep->plan->ranges, &judge->inputs[count])) {
            json_array_append_new(cases, json_pack("[s]", arguments));
            count++;
        }
    }
    bool done = count == 0 || judge_evaluate_one(judge, provider, 0, count, error);
    for (u32 at = 0; done && at < count; at++) {
        Example example = {0, judge->inputs[at], judge->outputs[provider][at],
                           judge->exceptions[provider][at]};
        bool unwritten = judge->unwritten[provider][at];
        json_t *json = example_json(&judge->oracle, &example, unwritten);
        json_t *entry = json_array_get(cases, at);
        json_array_append(entry, json_object_get(json, "got"));
        json_array_append(entry, json_object_get(json, "ulp"));
        json_array_append_new(
            entry,
            json_boolean(
                unwritten ||
                oracle_judge(&judge->oracle, example.got, (u32)example.exceptions).violation));
        add_first_finding(
            entry, json_object_get(all, json_string_value(json_array_get(entry, FOUND_ARGUMENTS))));
        json_decref(json);
    }
    json_decref(all);
    return done;
}

static bool set_tally(const Request *request, const Sweep *sweep, const SweepOutcome *outcome,
                      json_t *rows, Error *error) {
    Judge *judge = judge_new(sweep->platform, sweep->job);
    bool done = judge != NULL || fail_for_memory(error);
    for (int i = 0; done && i < compared_count(sweep->job); i++) {
        json_t *row = json_array_get(rows, (size_t)i);
        json_t *tally = json_object();
        if (sweep->tally == INPUTS_FIXED)
            json_object_set_new(row, "tallies", json_object());
        json_object_set_new(json_object_get(row, "tallies"), TALLY_NAMES[sweep->tally], tally);
        row_set_measures(tally, sweep, &outcome->results[i]);
        json_object_set_new(tally, "generators",
                            generators_json(sweep->job->function, sweep->plan, sweep->tally));
        if (sweep->tally != INPUTS_REPLAY)
            continue;
        json_object_set_new(tally, "cases", json_array());
        done = list_cases(request, sweep, judge, i, row, json_object_get(tally, "cases"), error);
    }
    judge_free(judge);
    return done;
}

bool add_tallies(const Request *request, const Sweep *sweep, SweepOutcome *outcome, json_t *rows,
                 Error *error) {
    const InputPlan *plan = sweep->plan;
    if (plan->parts[plan->part_count - 1].tally == INPUTS_FIXED)
        return true;
    bool done = set_tally(request, sweep, outcome, rows, error);
    InputSet last = INPUTS_FIXED;
    for (const InputPart *part = plan->parts; done && part < plan->parts + plan->part_count;
         part++) {
        if (part->tally == last)
            continue;
        Sweep apart = *sweep;
        SweepOutcome more;
        apart.tally = last = part->tally;
        apart.chunk.end = outcome->reach.end;
        done = sweep_run(&apart, &more, error) && confirm_flushing(&apart, &more, error) &&
               set_tally(request, &apart, &more, rows, error);
        if (done) {
            sweep_outcome_merge(outcome, &more, sweep->job);
            outcome->reach =
                (Reach){more.reach.end, outcome->reach.provisional || more.reach.provisional};
        }
        sweep_outcome_free(&more);
    }
    return done;
}
