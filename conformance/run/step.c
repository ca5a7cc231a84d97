#include "conformance/run/step.h"

#include <string.h>

#include "conformance/oracle/shared_state.h"
#include "conformance/results/rows.h"

static void add_to_a_group(Schedule *schedule, Entrant *entrant) {
    int kernels = entrant->provider.kind->fidelity != NULL ? PUSH_COUNT : 1;
    Group *group = schedule->groups;
    while (group->count > 0 && (group->most_kernels + kernels > MAX_COMPARED ||
                                group->members[0]->provider.platform != entrant->provider.platform))
        group++;
    schedule->group_count += group->count == 0;
    group->members[group->count++] = entrant;
    group->most_kernels += kernels;
}

void schedule_init(Schedule *schedule, const Request *request, Roster *roster) {
    *schedule = (Schedule){.request = request, .roster = roster};
    for (int i = 0; i < roster->count; i++)
        add_to_a_group(schedule, &roster->entrants[i]);
    for (int rounding = 0; rounding < ROUNDING_COUNT; rounding++)
        if (request->roundings[rounding])
            schedule->roundings[schedule->rounding_count++] = (Rounding)rounding;
    schedule->step_count = request->case_count * schedule->rounding_count * schedule->group_count;
}

const Group *group_of_step(const Schedule *schedule, int step) {
    return &schedule->groups[step % schedule->group_count];
}

// Fills kernels[push], and gives how many; 0 after a failure.
static int make_kernels(const Step *step, const Entrant *entrant, Kernel kernels[PUSH_COUNT],
                        Error *error) {
    const Job *job = &step->job;
    if (!entrant->usable) {
        *error = entrant->why_not;
        return 0;
    }
    if (job->task.rule.checked_signals != 0 && entrant->provider.platform != PLATFORM_CPU)
        return fail(error, ERROR_ABSENT, "a GPU has no exception flags or errno for --check");
    Fidelity fidelity = provider_fidelity(&entrant->provider, job->function, NULL);
    if (job->task.rule.checked_signals != 0 && fidelity != FIDELITY_NATIVE)
        return fail(error, ERROR_ABSENT,
                    "a GPU's library has no exception flags or errno for --check");
    int count = fidelity == FIDELITY_MODELLED ? PUSH_COUNT : 1;
    Provider provider = entrant->provider;
    for (int push = 0; push < count; push++) {
        provider.push = (Push)push;
        SharedState ours = enter_tested_code(); // a source is loaded only now
        bool made = provider_kernel(&provider, job->function, job->task.rounding,
                                    step->platform->target, &kernels[push], error);
        if (leave_loading(&ours, error) && made)
            continue;
        for (; push >= 0; push--)
            text_free(&kernels[push].code);
        return 0;
    }
    return count;
}

static void refuse(const Step *step, const Entrant *entrant, const Error *error, const Loss *loss,
                   json_t *refusals) {
    json_t *row = row_new(step->wanted, &entrant->provider, step->job.task.rounding);
    row_set_not_run(row, loss == NULL && error->kind == ERROR_ABSENT ? "skipped" : "error",
                    loss != NULL ? loss->reason : error->message);
    if (loss != NULL && loss->has_input)
        row_set_fatal_input(row, step->job.function, &loss->input, (TallyKind)loss->tally);
    json_array_append_new(refusals, row);
}

static void begin_step(const Schedule *schedule, int number, Step *step) {
    const Request *request = schedule->request;
    int turn = number / schedule->group_count;
    memset(step, 0, sizeof *step);
    step->wanted = &request->cases[turn / schedule->rounding_count];
    step->platform =
        &schedule->roster
             ->platforms[group_of_step(schedule, number)->members[0]->provider.platform];
    const Function *function = step->job.function = step->wanted->function;
    step->job.task =
        task_for(request, function, schedule->roundings[turn % schedule->rounding_count]);
    step->job.screened = !request->mpfr_only && request->argument_count == 0 &&
                         step->platform->can_screen && function->operation->has_screen;
}

void step_prepare(const Schedule *schedule, Cursor cursor, Watch *watch, Step *step,
                  json_t *refusals) {
    const Group *group = group_of_step(schedule, cursor.step);
    Kernel kernels[MAX_COMPARED][PUSH_COUNT] = {0};
    int counts[MAX_COMPARED] = {0};
    Job *job = &step->job;
    begin_step(schedule, cursor.step, step);
    for (int i = 0; i < group->count; i++) {
        if (cursor.member >= 0 && cursor.member != i)
            continue;
        bool lost = watch != NULL && watch->lost_members[i].lost;
        if (watch != NULL) {
            watch->suspect = i;
            watch->doing = DOING_PREPARE;
        }
        Error error;
        counts[i] = lost ? 0 : make_kernels(step, group->members[i], kernels[i], &error);
        if (counts[i] == 0) {
            refuse(step, group->members[i], &error, lost ? &watch->lost_members[i] : NULL,
                   refusals);
            continue;
        }
        step->providers[job->kernel_count] = &group->members[i]->provider;
        step->members[job->kernel_count] = i;
        job->kernels[job->kernel_count++] = kernels[i][PUSH_NONE];
    }
    for (int i = 0, compared = job->kernel_count; i < compared; i++)
        for (int push = PUSH_LOW, member = step->members[i]; push < counts[member]; push++) {
            step->pushed[i] = push == PUSH_LOW ? job->kernel_count : step->pushed[i];
            step->members[job->kernel_count] = member;
            job->kernels[job->kernel_count++] = kernels[member][push];
            job->aside_count++;
        }
}
