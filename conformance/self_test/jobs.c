#include "conformance/audit/difference.h"
#include "conformance/profiles/profile.h"
#include "conformance/self_test/checks.h"
#include "support/threads.h"

bool start_job(Job *job, const char *function, Rounding rounding, const char *profile,
               Error *error) {
    Profile parsed = {0};
    const Function *chosen = function_named(function);
    bool ok = profile_parse(&parsed, profile, "the self-test", error);
    *job = (Job){.function = chosen,
                 .task = {chosen->id, chosen->signature, rounding,
                          profile_rule(&parsed, chosen, rounding, NULL)},
                 .screened = true,
                 .kernel_count = 1};
    profile_free(&parsed);
    return ok;
}

bool sweep_once(Platform *platform, Job *job, const InputPlan *plan, bool screened,
                SweepOutcome *outcome, Error *error) {
    Sweep sweep = {.platform = platform,
                   .job = job,
                   .plan = plan,
                   .threads = available_cores(),
                   .chunk = WHOLE_JOB(0)};
    *outcome = (SweepOutcome){0};
    job->screened = screened && platform->can_screen;
    job->audited = false;
    bool done = (platform->ops->load == NULL || platform->ops->load(platform, job, error)) &&
                sweep_run(&sweep, outcome, error);
    if (platform->ops->unload != NULL)
        platform->ops->unload(platform, job);
    return done;
}

bool check_same(const Job *job, const SweepOutcome *screened, const SweepOutcome *exact,
                Error *error) {
    Discrepancy first;
    bool differ = false;
    for (int i = 0; !differ && i < job->kernel_count; i++)
        differ = results_differ(&screened->results[i], &exact->results[i], &first);
    for (u32 i = 0; !differ && i < pair_count(job); i++)
        differ = pairs_differ(&screened->pairs[i], &exact->pairs[i], &first);
    return !differ || fail(error, ERROR_INTERNAL, "the screen of %s and MPFR disagree: %s",
                           job->function->name, first.text);
}
