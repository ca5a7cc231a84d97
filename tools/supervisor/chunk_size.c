// Nobody knows beforehand what an input will cost. So chunks are large, and a worker gives back
// what it has not done by a deadline, to be shared again among the free workers.
#include "tools/supervisor/chunk_size.h"

#include "support/threads.h"

static double within(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}

// A chunk may last a twentieth of the run so far, which bounds what a crash loses and how long
// workers are idle at the end. It lasts at least 50 ms for each worker, so that the supervisor can
// join results as fast as they come. A lone worker with no checkpoint needs no deadline.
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

void size_chunk(const Scheduler *scheduler, const StepProgress *progress, int steps_with_work,
                Chunk *chunk) {
    IndexInterval unclaimed = index_set_lowest(&progress->unclaimed);
    Count size = progress->is_timed ? size_timed(scheduler, progress)
                                    : size_shared(scheduler, progress, steps_with_work);
    chunk->first = unclaimed.first;
    chunk->end = count_min(unclaimed.end, unclaimed.first + size);
    chunk->seconds = chunk_seconds(scheduler);
    if (!progress->is_timed)
        return;
    chunk->found = progress->rows;
    chunk->search_seconds = scheduler->request->search.seconds * scheduler->worker_count *
                            ((double)(chunk->end - chunk->first) /
                             (double)(progress->assigned.end - progress->assigned.first));
}
