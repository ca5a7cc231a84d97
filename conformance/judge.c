#include "conformance/judge.h"

#include <stdlib.h>
#include <string.h>

#include "conformance/numbers.h"

Judge *judge_new(Platform *platform, Job *job) {
    Judge *judge = malloc(sizeof *judge); // most of it is never touched, and so costs nothing
    if (judge == NULL)
        return NULL;
    judge->platform = platform;
    judge->job = job;
    oracle_init(&judge->oracle, job->function, &job->task);
    judge_reset(judge);
    return judge;
}

void judge_free(Judge *judge) {
    if (judge != NULL)
        oracle_clear(&judge->oracle);
    free(judge);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}

void judge_reset(Judge *judge) { memset(judge->results, 0, sizeof judge->results); }

static u64 poison(const Judge *judge, bool other) { return poison_of(judge->oracle.format, other); }

// An output that holds the poison was written only if it comes out the same over the other poison.
static bool find_unwritten(Judge *judge, int provider, u32 count, Error *error) {
    const u64 *outputs = judge->outputs[provider];
    u32 suspects = 0;
    for (u32 at = 0; at < count; at++)
        if (outputs[at] == poison(judge, false))
            judge->suspects[suspects++] = judge->inputs[at];
    if (suspects > 0 && !judge->platform->ops->evaluate(
                            judge->platform, judge->job, provider, judge->suspects, suspects,
                            poison(judge, true), judge->second_outputs, NULL, error))
        return false;
    for (u32 at = 0, next = 0; at < count; at++)
        judge->unwritten[provider][at] =
            outputs[at] == poison(judge, false) && judge->second_outputs[next++] != outputs[at] &&
            !is_unspecified(setup_of(&judge->job->task), judge->inputs[at]);
    return true;
}

static void judge_one(Judge *judge, int provider, const Example *example, bool unwritten) {
    Judgement judgement = {
        .result = CLASS_UNWRITTEN, .faults = 1 << CLASS_UNWRITTEN, .violation = true};
    if (!unwritten) {
        oracle_set_input(&judge->oracle, &example->input);
        judgement = oracle_judge(&judge->oracle, example->got, (u32)example->signals);
    }
    result_add(&judge->results[provider], example, &judgement);
}

static bool audit(Judge *judge, const OpenInput *open, Error *error) {
    oracle_set_input(&judge->oracle, &open->input);
    if (oracle_is_inside(&judge->oracle, open->value))
        return true;
    const Function *function = judge->job->function;
    Text arguments = {0};
    for (int i = 0; i < function->signature.arity; i++)
        text_print(&arguments, " %s",
                   replay_text(function->signature.arguments[i], open->input.bits[i]).text);
    error_set(error, ERROR_INTERNAL,
              "internal error: the audit found the screen of %s wrong at%s, where it gave (%a + %a "
              "+- %a) * 2^%d. Please report this. Until it is mended, use --oracle mpfr",
              function->name, text_string(&arguments), open->value.base, open->value.remainder,
              open->value.radius, (int)open->value.scale);
    text_free(&arguments);
    return false;
}

// In a small format the poison is an ordinary result of many inputs. Once it is known to have been
// written, the screen's answer will do, unless there is more to say than that it is misrounded.
static bool settle_written_poison(Judge *judge, const OpenInput *open) {
    const Task *task = &judge->job->task;
    const Tally *tally = &judge->findings.tallies[open->provider];
    if (open->got != poison(judge, false) || task->rule.ftz || task->rule.checked_signals != 0)
        return false;
    Judgement found = settle(setup_of(task), open->input, open->value, open->got);
    if (!found.settled || found.violation || (int)found.result < FAULT_COUNT ||
        found.steps > tally->max_steps ||
        standing_of(found.rank_high, place_of_offset(open->offset)) >= tally->standing)
        return false;
    judge->results[open->provider].misrounded += found.result != CLASS_CORRECT;
    return true;
}

bool judge_findings(Judge *judge, u64 first_index, u32 count, Error *error) {
    const Findings *findings = &judge->findings;
    for (int provider = 0; provider < judge->job->kernel_count; provider++) {
        bool own_turn_audits = provider == 0;
        u32 taken = 0;
        for (u32 i = 0; i < findings->open_count; i++) {
            const OpenInput *open = &findings->open[i];
            if (open->provider == AUDIT_ONLY && own_turn_audits && !audit(judge, open, error))
                return false;
            if (open->provider != (u32)provider)
                continue;
            judge->inputs[taken] = open->input;
            judge->outputs[provider][taken++] = open->got;
        }
        if (!find_unwritten(judge, provider, taken, error))
            return false;
        for (u32 i = 0, at = 0; i < findings->open_count; i++) {
            const OpenInput *open = &findings->open[i];
            if (open->provider != (u32)provider)
                continue;
            bool unwritten = judge->unwritten[provider][at++];
            if (!unwritten && settle_written_poison(judge, open))
                continue;
            if (!unwritten && !audit(judge, open, error))
                return false;
            judge_one(judge, provider,
                      &(Example){first_index + open->offset, open->input, open->got, open->signals},
                      unwritten);
        }
        result_add_tally(&judge->results[provider], &findings->tallies[provider]);
        judge->results[provider].inputs += count;
    }
    return true;
}

bool judge_evaluate(Judge *judge, u32 count, Error *error) {
    for (int provider = 0; provider < judge->job->kernel_count; provider++)
        if (!judge->platform->ops->evaluate(judge->platform, judge->job, provider, judge->inputs,
                                            count, poison(judge, false), judge->outputs[provider],
                                            judge->signals[provider], error) ||
            !find_unwritten(judge, provider, count, error))
            return false;
    return true;
}

bool judge_inputs(Judge *judge, u64 first_index, u32 count, Error *error) {
    if (!judge_evaluate(judge, count, error))
        return false;
    for (u32 at = 0; at < count; at++)
        for (int provider = 0; provider < judge->job->kernel_count; provider++) {
            Example example = {first_index + at, judge->inputs[at], judge->outputs[provider][at],
                               judge->signals[provider][at]};
            judge_one(judge, provider, &example, judge->unwritten[provider][at]);
            judge->results[provider].inputs++;
        }
    return true;
}
