// Nobody knows beforehand what an input will cost. So pieces are large, and a hand gives back what
// it has not done by a deadline, to be shared again among those that are free.
#include "tools/supervisor/chunk_size.h"

#include "support/threads.h"

static double within(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}

// A twentieth of the run so far: so much can be lost, or spent idle at the end. The supervisor must
// also keep up with all its hands.
static double turn_seconds(const Scheduler *scheduler) {
    const double for_each_handle = 0.05;
    double seconds = within((seconds_now() - scheduler->start) / 20, 1, 30);
    return scheduler->handle_count == 1 && !scheduler->is_kept
               ? 0
               : within(scheduler->handle_count * for_each_handle, seconds, 600);
}

static Count divide_up(Count count, Count parts) { return (count + parts - 1) / parts; }

// Every hand searches for the whole time. For a checkpoint it does so in slices, each starting from
// what the others have found.
static Count size_timed(const Scheduler *scheduler, const StepProgress *entry) {
    double seconds = scheduler->request->search.seconds;
    Count slices =
        scheduler->is_kept ? count_max((Count)(seconds / within(seconds / 20, 5, 600)), 1) : 1;
    return divide_up(entry->whole.end - entry->whole.first,
                     slices * (Count)scheduler->handle_count);
}

// While there are steps for all, each hand takes a whole one.
static Count size_shared(const Scheduler *scheduler, const StepProgress *entry,
                         int steps_with_work) {
    enum { MOST_CHUNKS_FOR_EACH = 8, LEAST_CHUNK = 1 << 10 };
    Count handles = (Count)scheduler->handle_count;
    Count least = count_max(
        (entry->whole.end - entry->whole.first) / (MOST_CHUNKS_FOR_EACH * handles), LEAST_CHUNK);
    return count_max(divide_up(index_set_size(&entry->free) * (Count)steps_with_work, handles),
                     entry->grain > 0 ? count_min(least, entry->grain) : least);
}

void size_chunk(const Scheduler *scheduler, const StepProgress *entry, int steps_with_work,
                Chunk *chunk) {
    Stretch free = index_set_lowest(&entry->free);
    Count size = entry->is_timed ? size_timed(scheduler, entry)
                                 : size_shared(scheduler, entry, steps_with_work);
    chunk->first = free.first;
    chunk->end = count_min(free.end, free.first + size);
    chunk->seconds = turn_seconds(scheduler);
    if (!entry->is_timed)
        return;
    chunk->found = entry->rows;
    chunk->search_seconds =
        scheduler->request->search.seconds * scheduler->handle_count *
        ((double)(chunk->end - chunk->first) / (double)(entry->whole.end - entry->whole.first));
}
