#include "conformance/run/input_sets.h"

#include "conformance/inputs/edges.h"
#include "conformance/results/conditions.h"
#include "conformance/results/examples.h"
#include "conformance/results/found_inputs.h"
#include "conformance/results/rows.h"
#include "conformance/results/statistics.h"
#include "conformance/sweep/subnormals.h"

static bool add_search(const Request *request, const Case *wanted, const Rows *also, u64 seed,
                       InputPlan *plan, Error *error) {
    Text found = {0};
    list_found_inputs(also, wanted, plan->ranges, &found);
    list_found_inputs(request->replayed, wanted, plan->ranges, &found);

    InputPart *part = &plan->parts[plan->part_count];
    SearchBudget budget = request->search;
    budget.count = (u64)count_max(requested_count(&wanted->inputs, wanted->function, budget.count),
                                  budget.restarts);
    bool added = (!found.failed || fail_for_memory(error)) &&
                 plan_add_search(plan, wanted->function, budget, seed, &found, error);
    part->tally = request->searches ? INPUTS_FIXED : INPUTS_FRESH;
    text_free(&found);
    return added;
}

// Inputs that are few enough are swept, which no search can better.
static bool plan_search(const Request *request, const Case *wanted, const Rows *found,
                        InputPlan *plan, Error *error) {
    enum { SWEPT_AT_ONCE = 1 << 16 };
    InputRequest sweep = wanted->inputs;
    if (!check_inputs(&sweep, wanted->function, plan, error))
        return false;
    sweep.exhaustive = count_combinations(plan, wanted->function->signature) <=
                       (request->search.seconds > 0
                            ? SWEPT_AT_ONCE
                            : requested_count(&sweep, wanted->function, request->search.count));
    return sweep.exhaustive ? plan_inputs(&sweep, wanted->function, plan, error)
                            : add_search(request, wanted, found, sweep.seed, plan, error);
}

bool plan_case(const Request *request, const Case *wanted, const Rows *found, InputPlan *plan,
               Error *error) {
    if (request->searches)
        return plan_search(request, wanted, found, plan, error);
    InputRequest asked = wanted->inputs;
    asked.mpfr_only = request->mpfr_only;
    if (!plan_inputs(&asked, wanted->function, plan, error))
        return false;

    bool exhaustive = false;
    for (int i = 0; i < plan->part_count; i++)
        exhaustive |= plan->parts[i].generator.kind == GENERATE_EXHAUSTIVE;
    if (exhaustive)
        return true;
    if (request->fresh_count > 0 && plan->distribution != DISTRIBUTION_DEFAULT)
        plan_add_fresh(plan,
                       requested_count(&wanted->inputs, wanted->function, request->fresh_count),
                       request->fresh_seed);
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

// Deep cases try a library's accurate path. But its fast path is wrong only where its error bound
// is, at perhaps one in 10^4 of the inputs that are hard enough to show it. That takes many cases,
// and shallow ones will do. Hard cases that nobody asked for shrink with a --budget below 2^28.
int hard_parts_of(const InputRequest *inputs, bool midpoints, HardRequest parts[2]) {
    enum { USUAL_BUDGET = 1 << 28, MOST_HALVINGS = 7 };
    HardRequest deep = hard_request_of(inputs, midpoints);
    while (!inputs->hard && inputs->budget > 0 && deep.halvings < MOST_HALVINGS &&
           inputs->budget < (u64)USUAL_BUDGET >> deep.halvings)
        deep.halvings++;
    parts[0] = parts[1] = deep;
    parts[1].depth = SHALLOW_HARD_DEPTH;
    parts[1].constructs = false;
    return inputs->hard_depth == 0 && inputs->hard_count == 0 && !inputs->exhaustive ? 2 : 1;
}

// Whether the user has asked for correct rounding, in whatever words. The other built-in profiles,
// and their copies, ask it only of what the hardware rounds.
static bool claims_correct_rounding(const Profile *profile, const Function *function,
                                    Rounding rounding) {
    if (builtin_profile_text(profile->name) != NULL &&
        !same_text(profile->name, "correctly-rounded"))
        return false;
    Rule rule = profile_rule(profile, function, rounding, NULL);
    for (const Clause *clause = rule.clauses; clause < rule.clauses + rule.clause_count; clause++)
        if (clause->metric == METRIC_CORRECTLY_ROUNDED ||
            (clause->metric == METRIC_STEPS && clause->limit == 0) ||
            (clause->metric == METRIC_ULP && clause->limit == 0.5 && rounding == ROUND_NEAREST))
            return true;
    return false;
}

static bool add_hard_cases(const Request *request, const Case *wanted, Rounding rounding,
                           InputPlan *plan, Error *error) {
    const InputRequest *inputs = &wanted->inputs;
    bool by_default = claims_correct_rounding(&request->profile, wanted->function, rounding) &&
                      !inputs->no_hard && !has_extended(wanted->function->signature) &&
                      !(inputs->is_for_all && is_complex(wanted->function)) &&
                      !inputs_are_named(inputs) && plan->distribution != DISTRIBUTION_DEFAULT;
    HardRequest parts[2];
    int count = (inputs->hard || by_default) && !is_conversion(wanted->function)
                    ? hard_parts_of(inputs, rounding == ROUND_NEAREST, parts)
                    : 0;
    bool added = true;
    for (int i = 0; added && i < count; i++)
        added = plan_add_hard(plan, wanted->function, &parts[i], error);
    return added;
}

// A share of the plan's random inputs, up to a limit; or 0 if that is too few to find anything, or
// if the user has said which inputs to take or how to draw them.
static u64 share_of_random(const InputRequest *inputs, const InputPlan *plan, u64 divisor,
                           u64 limit) {
    if (inputs_are_named(inputs) || inputs->distribution != DISTRIBUTION_DEFAULT ||
        inputs->raw_seed)
        return 0;
    for (const InputPart *part = plan->parts; part < plan->parts + plan->part_count; part++)
        if (same_text(part->name, "random") && part->count / divisor >= FIRST_NARROW_INPUTS)
            return (u64)count_min(part->count / divisor, limit);
    return 0;
}

static bool add_narrow(const Case *wanted, NarrowWork work, InputPlan *plan, Error *error) {
    const InputRequest *inputs = &wanted->inputs;
    u64 count = share_of_random(inputs, plan, 8, 1 << 22);
    return count == 0 || inputs->no_narrow || wanted->function->signature.arity < 2 ||
           wanted->function->operation->complex_id == COMPLEX_cpow || // most would have no bound

           plan_add_narrow(plan, wanted->function, count, inputs->seed, work, error);
}

// It has a budget and not a time, and starts from the edges alone, so it depends only on the seed
// and on the providers' results. Each probe is a launch on a GPU, so they are kept few.
static bool add_closing_search(const Case *wanted, InputPlan *plan, Error *error) {
    enum { MOST_PROBES = 1 << 10 };
    const InputRequest *inputs = &wanted->inputs;
    u64 count = share_of_random(inputs, plan, 16, 1 << 24);
    if (count == 0 || inputs->no_search || wanted->function->format != FORMAT_F64 ||
        is_conversion(wanted->function))
        return true;
    InputPart *part = &plan->parts[plan->part_count];
    SearchBudget budget = {.count = count,
                           .method = METHOD_GROW,
                           .least_probe = (u32)(count / MOST_PROBES),
                           .most_slow_probes = (u32)(count >> 14) + 1};
    bool added = plan_add_search(plan, wanted->function, budget, inputs->seed, &(Text){0}, error);
    part->tally = INPUTS_SEARCH;
    return added;
}

bool plan_added_sets(const Request *request, const Case *wanted, Rounding rounding,
                     const Chunk *chunk, void (*progress)(void *context, double share),
                     void *context, InputPlan *plan, Error *error) {
    u32 left_out = chunk->left_out;
    NarrowWork work = {(u64)count_min(chunk->first, UINT64_MAX),
                       (u64)count_min(chunk->end, UINT64_MAX),
                       request->threads,
                       request->mpfr_only,
                       progress,
                       context};
    return ((left_out >> INPUTS_NARROW & 1) != 0 || add_narrow(wanted, work, plan, error)) &&
           ((left_out >> INPUTS_SEARCH & 1) != 0 || add_closing_search(wanted, plan, error)) &&
           ((left_out >> INPUTS_HARD & 1) != 0 ||
            add_hard_cases(request, wanted, rounding, plan, error));
}

// What a provider gives now for each input that its own row found, so that runs can be compared
// input by input.
static bool list_cases(Arena *arena, const Sweep *sweep, Judge *judge, int provider,
                       const Row *earlier, FoundInputs *cases, Error *error) {
    const Function *function = sweep->job->function;
    FoundInputs all = earlier != NULL ? found_inputs_of(arena, earlier) : (FoundInputs){0};
    FOR_EACH (found, all) {
        Input *input = &judge->inputs[cases->count];
        if (parse_found_input(function, found->arguments, input) &&
            input_is_within(function, sweep->plan->ranges, input))
            LIST_ADD(arena, *cases,
                     {.arguments = found->arguments,
                      .first = found->first != NULL ? found->first : found});
    }
    if (cases->count > 0 && !judge_evaluate(judge, provider, 0, (u32)cases->count, error))
        return false;
    for (size_t at = 0; at < cases->count; at++) {
        Example example = judge_example(judge, provider, (u32)at);
        bool unwritten = judge->calls[provider].unwritten[at];
        RowExample shown = describe_example(arena, &judge->oracle, &example, unwritten);
        FoundInput *now = &cases->items[at];
        now->got = shown.got;
        now->ulp = shown.ulp.value;
        now->violation =
            unwritten ||
            oracle_judge(&judge->oracle, example.got, (u32)example.exceptions).violation;
        if (same_text(now->first->got, now->got))
            now->first = NULL;
    }
    return true;
}

static bool add_tally(const Request *request, const Sweep *sweep, const SweepOutcome *outcome,
                      Results *results, Error *error) {
    Arena *arena = &results->arena;
    Judge *judge = judge_new(sweep->platform, sweep->job, error);
    bool done = judge != NULL;
    for (int i = 0; done && i < compared_count(sweep->job); i++) {
        Row *row = &results->rows.items[i];
        Tally tally = {.name = input_set_name(sweep->tally),
                       .measures = describe_result(arena, sweep->job, &outcome->results[i]),
                       .generators = describe_generators(arena, sweep->job->function, sweep->plan,
                                                         sweep->tally)};
        // With its own binades, diff can say where the fixed results changed. A nightly keeps none,
        // since its history would grow by a third.
        if (sweep->tally == INPUTS_FIXED && request->replayed == NULL &&
            sweep->job->task.signature.arity == 1) {
            Row figures = {0};
            row_set_statistics(arena, &figures, sweep->job->task.signature, &outcome->results[i]);
            tally.binades = figures.binades;
        }
        if (sweep->tally == INPUTS_REPLAY) {
            FoundInputs cases = {0};
            done =
                list_cases(arena, sweep, judge, i, find_row(request->replayed, row), &cases, error);
            tally.cases = ARENA_COPY(arena, &cases);
        }
        LIST_ADD(arena, row->tallies, tally);
    }
    judge_free(judge);
    return done;
}

bool add_tallies(const Request *request, const Sweep *sweep, SweepOutcome *outcome,
                 Results *results, Error *error) {
    const InputPlan *plan = sweep->plan;
    if (plan->parts[plan->part_count - 1].tally == INPUTS_FIXED)
        return true;
    bool done = add_tally(request, sweep, outcome, results, error);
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
               add_tally(request, &apart, &more, results, error);
        if (done) {
            sweep_outcome_merge(outcome, &more, sweep->job);
            outcome->reach =
                (Reach){more.reach.end, outcome->reach.provisional || more.reach.provisional};
        }
        sweep_outcome_free(&more);
    }
    return done;
}
