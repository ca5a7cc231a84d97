#include "tools/supervisor/scheduler.h"

#include <stdlib.h>

#include "conformance/run/input_sets.h"

#include "support/threads.h"

#include "tools/supervisor/chunk_size.h"

bool scheduler_open(Scheduler *scheduler, const Request *request, int step_count, int handle_count,
                    bool is_kept, Error *error) {
    *scheduler = (Scheduler){
        request, step_count,    handle_count,
        is_kept, seconds_now(), .entries = calloc((size_t)step_count + 1, sizeof(StepProgress))};
    return scheduler->entries != NULL || fail_for_memory(error);
}

void scheduler_close(Scheduler *scheduler) {
    for (int step = 0; scheduler->entries != NULL && step < scheduler->step_count; step++)
        step_progress_clear(&scheduler->entries[step]);
    free(scheduler->entries);
}

static int steps_for_each_case(const Scheduler *scheduler) {
    return scheduler->step_count / scheduler->request->case_count;
}

const Case *scheduler_case(const Scheduler *scheduler, int step) {
    return &scheduler->request->cases[step / steps_for_each_case(scheduler)];
}

json_t *scheduler_step_name(const Scheduler *scheduler, int step) {
    const Case *wanted = scheduler_case(scheduler, step);
    return json_sprintf("%s/%s/%d", wanted->function->name,
                        wanted->variant != NULL ? wanted->variant : "",
                        step % steps_for_each_case(scheduler));
}

// A run that is not divided has no need to count a step's inputs.
static bool outline(const Scheduler *scheduler, int step, Error *error) {
    const Request *request = scheduler->request;
    StepProgress *entry = &scheduler->entries[step];
    InputPlan plan = {.count = MOST_INPUTS};
    bool sound = !request->is_divided ||
                 plan_case(request, scheduler_case(scheduler, step), NULL, &plan, error);
    Count shards = count_max(request->shard_count, 1);
    entry->is_outlined = true;
    entry->is_timed = plan_is_timed(&plan);
    entry->whole = (Stretch){count_share(plan.count, request->shard, shards),
                             count_share(plan.count, (Count)request->shard + 1, shards)};
    step_progress_restore(entry, NULL);
    input_plan_free(&plan);
    return sound;
}

bool scheduler_resume(Scheduler *scheduler, int step, json_t *record, Error *error) {
    if (!outline(scheduler, step, error))
        return false;
    scheduler->unchecked++;
    return step_progress_restore(&scheduler->entries[step], record) ||
           fail(error, ERROR_USAGE, "%s has other inputs",
                scheduler_case(scheduler, step)->function->name);
}

static bool has_work(const Scheduler *scheduler, const StepProgress *entry) {
    if (entry->needs_rows)
        return !entry->awaits_rows;
    return scheduler->unchecked == 0 && (!entry->is_outlined || index_set_size(&entry->free) > 0);
}

bool scheduler_take(Scheduler *scheduler, Chunk *chunk, Error *error) {
    int step = -1;
    int steps_with_work = 0;
    for (int other = scheduler->front;
         other < scheduler->step_count && steps_with_work < scheduler->handle_count; other++)
        if (has_work(scheduler, &scheduler->entries[other]) && steps_with_work++ == 0)
            step = other;
    *chunk = (Chunk){.step = step};
    if (step < 0)
        return true;
    StepProgress *entry = &scheduler->entries[step];
    if (!entry->is_outlined && !outline(scheduler, step, error))
        return false;
    if (entry->needs_rows) {
        entry->awaits_rows = true;
        *chunk = step_progress_check(entry, step);
        return true;
    }
    size_chunk(scheduler, entry, steps_with_work, chunk);
    chunk->estimates = !entry->was_estimated;
    entry->was_estimated = true;
    index_set_remove(&entry->free, (Stretch){chunk->first, chunk->end});
    return !entry->free.stretches.failed || fail_for_memory(error);
}

void scheduler_put_back(Scheduler *scheduler, const Chunk *chunk) {
    StepProgress *entry = &scheduler->entries[chunk->step];
    entry->awaits_rows = false;
    if (!step_progress_is_done(entry) && !entry->needs_rows)
        index_set_add(&entry->free, (Stretch){chunk->first, chunk->end});
}

bool scheduler_commit(Scheduler *scheduler, const Chunk *chunk, const json_t *result,
                      Error *error) {
    StepProgress *entry = &scheduler->entries[chunk->step];
    bool was_unchecked = step_progress_is_unchecked(entry);
    if (!step_progress_commit(entry, chunk, result, scheduler->is_kept, error))
        return false;
    scheduler->unchecked -= was_unchecked && !step_progress_is_unchecked(entry);
    return true;
}
