#include "tools/supervisor/scheduler.h"

#include <stdlib.h>

#include "conformance/run/input_sets.h"
#include "support/assert.h"
#include "support/threads.h"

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

static double within(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}

// A chunk may last a twentieth of the run so far, which bounds what a crash loses and how long
// workers are idle at the end. It lasts at least 50 ms for each worker, so that the supervisor can
// merge results as fast as they come. A lone worker with no checkpoint needs no deadline.
static double chunk_seconds(const Scheduler *scheduler) {
    const double for_each_worker = 0.05;
    double seconds = within((seconds_now() - scheduler->start) / 20, 1, 30);
    return scheduler->worker_count == 1 && !scheduler->has_checkpoint
               ? 0
               : within(scheduler->worker_count * for_each_worker, seconds, 600);
}

static Count divide_up(Count count, Count parts) { return (count + parts - 1) / parts; }

// Every worker searches for the whole of --time. With a checkpoint that time is cut into slices,
// each of which starts from what all earlier ones have found.
static Count size_timed(const Scheduler *scheduler, const StepProgress *progress) {
    double seconds = scheduler->request->search.seconds;
    Count slices = scheduler->has_checkpoint
                       ? count_max((Count)(seconds / within(seconds / 20, 5, 600)), 1)
                       : 1;
    return divide_up(progress->assigned.end - progress->assigned.first,
                     slices * (Count)scheduler->worker_count);
}

// While there are as many steps as workers, each takes a whole step. Then they share the inputs,
// in chunks of at least an eighth of an even share, or less where inputs have proved slow.
static Count size_shared(const Scheduler *scheduler, const StepProgress *progress,
                         int steps_with_work) {
    enum { MOST_CHUNKS_FOR_EACH = 8, LEAST_CHUNK = 1 << 10 };
    Count workers = (Count)scheduler->worker_count;
    Count least = count_max((progress->assigned.end - progress->assigned.first) /
                                (MOST_CHUNKS_FOR_EACH * workers),
                            LEAST_CHUNK);
    return count_max(
        divide_up(index_set_size(&progress->unclaimed) * (Count)steps_with_work, workers),
        progress->least_chunk > 0 ? count_min(least, progress->least_chunk) : least);
}

// Nobody knows beforehand what an input will cost. So chunks are large, and a worker gives back
// what it has not done by a deadline, to be shared again among the free workers.
// `steps_with_work` need not be counted beyond the number of workers.
static void size_chunk(const Scheduler *scheduler, const StepProgress *progress,
                       int steps_with_work, Chunk *chunk) {
    IndexInterval unclaimed = index_set_lowest(&progress->unclaimed);
    Count size = progress->is_timed ? size_timed(scheduler, progress)
                                    : size_shared(scheduler, progress, steps_with_work);
    chunk->first = unclaimed.first;
    chunk->end = count_min(unclaimed.end, unclaimed.first + size);
    chunk->seconds = chunk_seconds(scheduler);
    if (!progress->is_timed)
        return;
    chunk->found = &progress->merged.rows;
    chunk->search_seconds = scheduler->request->search.seconds * scheduler->worker_count *
                            ((double)(chunk->end - chunk->first) /
                             (double)(progress->assigned.end - progress->assigned.first));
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

bool scheduler_commit(Scheduler *scheduler, const Chunk *chunk, const Message *result,
                      Error *error) {
    StepProgress *progress = &scheduler->steps[chunk->step];
    bool was_unchecked = step_progress_is_unchecked(progress);
    if (!step_progress_commit(progress, chunk, result, scheduler->has_checkpoint, error))
        return false;
    scheduler->unchecked_count -= was_unchecked && !step_progress_is_unchecked(progress);
    assert(scheduler->unchecked_count >= 0);
    return true;
}
