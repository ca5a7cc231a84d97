#include "tools/supervisor/scheduler.h"

#include <stdlib.h>

#include "conformance/run/input_sets.h"
#include "support/assert.h"
#include "support/threads.h"
#include "tools/supervisor/chunk_size.h"

bool scheduler_open(Scheduler *scheduler, const Request *request, int step_count, int worker_count,
                    bool has_checkpoint, Error *error) {
    *scheduler =
        (Scheduler){request,       step_count,
                    worker_count,  has_checkpoint,
                    seconds_now(), .steps = calloc((size_t)step_count + 1, sizeof(StepProgress))};
    return scheduler->steps != NULL || fail_for_memory(error);
}

void scheduler_close(Scheduler *scheduler) {
    for (int step = 0; scheduler->steps != NULL && step < scheduler->step_count; step++)
        step_progress_clear(&scheduler->steps[step]);
    free(scheduler->steps);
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

// Finds this shard's indices. An undivided run need not count them: its one chunk asks for all
// 2^64, and the worker stops at the last that exists.
static bool plan_step(const Scheduler *scheduler, int step, Error *error) {
    const Request *request = scheduler->request;
    StepProgress *progress = &scheduler->steps[step];
    assert(progress->state == STEP_UNPLANNED);
    InputPlan plan = {.count = MOST_INPUTS};
    bool ok = !request->is_divided ||
              plan_case(request, scheduler_case(scheduler, step), NULL, &plan, error);
    Count shards = count_max(request->shard_count, 1);
    progress->is_timed = plan_is_timed(&plan);
    progress->assigned =
        (IndexInterval){count_share(plan.count, request->shard, shards),
                        count_share(plan.count, (Count)request->shard + 1, shards)};
    step_progress_restore(progress, NULL);
    input_plan_free(&plan);
    return ok;
}

bool scheduler_resume(Scheduler *scheduler, int step, json_t *record, Error *error) {
    if (!plan_step(scheduler, step, error))
        return false;
    scheduler->unchecked_count++;
    return step_progress_restore(&scheduler->steps[step], record) ||
           fail(error, ERROR_USAGE, "%s has other inputs",
                scheduler_case(scheduler, step)->function->name);
}

static bool has_work(const Scheduler *scheduler, const StepProgress *progress) {
    bool has_inputs = progress->state == STEP_UNPLANNED ||
                      (progress->state >= STEP_READY && index_set_size(&progress->unclaimed) > 0);
    return step_progress_needs_check(progress) || (has_inputs && scheduler->unchecked_count == 0);
}

bool scheduler_take(Scheduler *scheduler, Chunk *chunk, Error *error) {
    int step = -1;
    int steps_with_work = 0;
    for (int other = scheduler->next_to_report;
         other < scheduler->step_count && steps_with_work < scheduler->worker_count; other++)
        if (has_work(scheduler, &scheduler->steps[other]) && steps_with_work++ == 0)
            step = other;
    *chunk = (Chunk){.step = step};
    if (step < 0)
        return true;
    StepProgress *progress = &scheduler->steps[step];
    if (progress->state == STEP_UNPLANNED && !plan_step(scheduler, step, error))
        return false;
    if (step_progress_needs_check(progress)) {
        *chunk = step_progress_take_check(progress, step);
        return true;
    }
    size_chunk(scheduler, progress, steps_with_work, chunk);
    assert(progress->assigned.first <= chunk->first && chunk->first <= chunk->end &&
           chunk->end <= progress->assigned.end);
    chunk->estimates = progress->state == STEP_READY;
    progress->state = STEP_RUNNING;
    index_set_remove(&progress->unclaimed, (IndexInterval){chunk->first, chunk->end});
    return !progress->unclaimed.intervals.failed || fail_for_memory(error);
}

void scheduler_put_back(Scheduler *scheduler, const Chunk *chunk) {
    step_progress_put_back(&scheduler->steps[chunk->step], chunk);
}

bool scheduler_commit(Scheduler *scheduler, const Chunk *chunk, const json_t *result,
                      Error *error) {
    StepProgress *progress = &scheduler->steps[chunk->step];
    bool was_unchecked = step_progress_is_unchecked(progress);
    if (!step_progress_commit(progress, chunk, result, scheduler->has_checkpoint, error))
        return false;
    scheduler->unchecked_count -= was_unchecked && !step_progress_is_unchecked(progress);
    assert(scheduler->unchecked_count >= 0);
    return true;
}
