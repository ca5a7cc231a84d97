#include "conformance/run/schedule.h"

#include "conformance/oracle/shared_state.h"
#include "conformance/results/rows.h"
#include "providers/base/prototype.h"

static void add_to_a_group(Schedule *schedule, ProviderSlot *slot) {
    int kernels = slot->provider.kind->fidelity != NULL ? PUSH_COUNT : 1;
    Group *group = schedule->groups;
    while (group->count > 0 && (group->most_kernels + kernels > MAX_COMPARED ||
                                group->members[0]->provider.platform != slot->provider.platform))
        group++;
    schedule->group_count += group->count == 0;
    group->members[group->count++] = slot;
    group->most_kernels += kernels;
}

void schedule_init(Schedule *schedule, const Request *request, ProviderSet *provider_set) {
    *schedule = (Schedule){.request = request, .provider_set = provider_set};
    for (int i = 0; i < provider_set->count; i++)
        add_to_a_group(schedule, &provider_set->slots[i]);
    for (int rounding = 0; rounding < NAMED_ROUNDING_COUNT; rounding++)
        if (request->roundings[rounding])
            schedule->roundings[schedule->rounding_count++] = (Rounding)rounding;
    schedule->job_count = request->case_count * schedule->rounding_count * schedule->group_count;
}

const Group *group_of_job(const Schedule *schedule, int job) {
    return &schedule->groups[job % schedule->group_count];
}

static int count_kernels(const Provider *provider, const Function *function) {
    return provider_fidelity(provider, function, NULL) == FIDELITY_MODELLED ? PUSH_COUNT : 1;
}

// Fills kernels[push], and gives how many; 0 after a failure.
static int make_kernels(const PreparedJob *prepared, const ProviderSlot *slot,
                        Kernel kernels[PUSH_COUNT], Error *error) {
    const Job *job = &prepared->job;
    if (!slot->usable) {
        *error = slot->why_not;
        return 0;
    }
    if (job->task.rule.checked_exceptions != 0 && slot->provider.platform != PLATFORM_CPU)
        return fail(error, ERROR_ABSENT, "a GPU has no exception flags or errno for --check");
    if (slot->provider.kind->is_own_code && prepared->wanted->by_pattern &&
        operation_is(job->function->id, COMMON_WORD))
        return fail(
            error, ERROR_ABSENT,
            "C does not reserve the name %s, so in your own code it is tested only if you name it",
            job->function->symbol);
    if (job->task.rule.checked_exceptions != 0 && slot->provider.kind->framework != NULL)
        return fail(error, ERROR_ABSENT, "a framework has no exception flags or errno for --check");
    Fidelity fidelity = provider_fidelity(&slot->provider, job->function, NULL);
    if (job->task.rule.checked_exceptions != 0 && fidelity != FIDELITY_NATIVE)
        return fail(error, ERROR_ABSENT,
                    "a GPU's library has no exception flags or errno for --check");
    int count = count_kernels(&slot->provider, job->function);
    Provider provider = slot->provider;
    provider.saturates = job->task.rule.saturates;
    for (int push = 0; push < count; push++) {
        provider.push = (Push)push;
        SharedState ours = enter_tested_code(); // a source is loaded only now
        bool made = provider_kernel(&provider, job->function, named_rounding(&job->task),
                                    prepared->platform->target, &kernels[push], error);
        if (leave_loading(&ours, error) && made && check_reference(job->function, error))
            continue;
        // An old file may have a helper such as float fsqrt(float), which is not C23's function.
        if (prepared->wanted->is_incidental && is_misfit(error))
            error->kind = ERROR_ABSENT;
        for (; push >= 0; push--)
            text_free(&kernels[push].code);
        return 0;
    }
    return count;
}

static void refuse(const PreparedJob *prepared, const ProviderSlot *slot, const Error *error,
                   const Loss *loss, Results *refusals) {
    if (refusals == NULL)
        return;
    Arena *arena = &refusals->arena;
    Row row =
        row_new(arena, prepared->wanted, &slot->provider, named_rounding(&prepared->job.task));
    row.measures.verdict =
        loss == NULL && error->kind == ERROR_ABSENT ? VERDICT_SKIPPED : VERDICT_ERROR;
    row.reason = arena_text(arena, loss != NULL ? loss->reason : error->message);
    if (loss != NULL && loss->has_input)
        row_set_fatal_input(arena, &row, prepared->job.function, &loss->input,
                            (InputSet)loss->tally);
    LIST_ADD(arena, refusals->rows, row);
}

// Sets all but the kernels.
static void start_job(const Schedule *schedule, int number, PreparedJob *prepared) {
    const Group *group = group_of_job(schedule, number);
    const Request *request = schedule->request;
    int turn = number / schedule->group_count;
    const Case *wanted = &request->cases[turn / schedule->rounding_count];
    Platform *platform = &schedule->provider_set->platforms[group->members[0]->provider.platform];
    Rounding rounding = schedule->roundings[turn % schedule->rounding_count];
    bool screened = !request->mpfr_only && request->argument_count == 0 && platform->can_screen &&
                    wanted->function->operation->has_screen;
    *prepared =
        (PreparedJob){.wanted = wanted,
                      .platform = platform,
                      .job = {wanted->function, task_for(request, wanted->function, rounding),
                              .screened = screened}};
    adapt_to_platform(&prepared->job.task, platform_name(group->members[0]->provider.platform));
}

void foresee_job(const Schedule *schedule, int number, PreparedJob *prepared) {
    const Group *group = group_of_job(schedule, number);
    const ProviderSlot *only = group->members[0];
    start_job(schedule, number, prepared);
    if (group->count == 1 && only->usable)
        prepared->job.kernel_count = count_kernels(&only->provider, prepared->job.function);
}

void prepare_job(const Schedule *schedule, Cursor cursor, CrashState *crash_state,
                 PreparedJob *prepared, Results *refusals) {
    const Group *group = group_of_job(schedule, cursor.job);
    Kernel kernels[MAX_COMPARED][PUSH_COUNT] = {0};
    int counts[MAX_COMPARED] = {0};
    Job *job = &prepared->job;
    start_job(schedule, cursor.job, prepared);
    for (int i = 0; i < group->count; i++) {
        if (cursor.member >= 0 && cursor.member != i)
            continue;
        bool lost = crash_state != NULL && crash_state->lost_members[i].lost;
        if (crash_state != NULL) {
            crash_state->suspect = i;
            crash_state->doing = DOING_PREPARE;
        }
        Error error;
        counts[i] = lost ? 0 : make_kernels(prepared, group->members[i], kernels[i], &error);
        if (counts[i] == 0) {
            refuse(prepared, group->members[i], &error, lost ? &crash_state->lost_members[i] : NULL,
                   refusals);
            continue;
        }
        prepared->providers[job->kernel_count] = &group->members[i]->provider;
        prepared->members[job->kernel_count] = i;
        job->kernels[job->kernel_count++] = kernels[i][PUSH_NONE];
    }
    for (int i = 0, compared = job->kernel_count; i < compared; i++)
        for (int push = PUSH_LOW, member = prepared->members[i]; push < counts[member]; push++) {
            prepared->pushed[i] = push == PUSH_LOW ? job->kernel_count : prepared->pushed[i];
            prepared->members[job->kernel_count] = member;
            job->kernels[job->kernel_count++] = kernels[member][push];
            job->aside_count++;
        }
}
