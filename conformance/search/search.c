// Probes are planned a generation at a time, and learnt from in their order when all are back. So
// threads change nothing, and a budget gives the same result in every run.
#include "conformance/search/search.h"

#include <stdlib.h>

#include "conformance/search/cells.h"
#include "conformance/search/probe.h"
#include "conformance/search/search_state.h"
#include "support/threads.h"

enum { PROBES_LOG2 = 15, CPU_PROBE = 6144, MOST_PROBE = 1 << 24 };

typedef struct {
    SweepState *sweep_state;
    const InputPart *part;
    Sweep quiet;  // a copy, which leaves it to a search with a time to report progress
    double start; // by seconds_now()
    u32 audit_shift;
    u64 index;                 // in the plan, of this generation's first input
    u64 spent;                 // inputs before this generation
    SearchState *states;       // for each compared provider; they take turns
    Judge *judges[GENERATION]; // for each thread, made when first needed
    int count;                 // of this generation's probes
    int taken;                 // of those, by threads; under the SweepState's lock
    PendingProbe pending_probes[GENERATION];
    u64 offsets[GENERATION + 1]; // where each probe's inputs begin, from `index`
} Search;

static double progress_of(const Search *search) {
    double seconds = search->part->search->seconds;
    return seconds > 0 ? (seconds_now() - search->start) / seconds
                       : (double)search->spent / (double)search->part->count;
}

// With a budget the size must not depend on the machine. It grows as the budget's square root until
// it suits a CPU, and later with the budget, so that the probes stay few enough for a GPU: 2^15 of
// them, or down to 2^12 for each of many restarts.
static u64 size_for_budget(const InputPart *part) {
    u64 budget = (u64)part->count;
    u64 size = LEAST_PROBE;
    while (size < CPU_PROBE && 64 * size * size < budget)
        size += size / 8;
    return (u64)count_max(size,
                          (budget * count_min(count_max(part->restarts / 2, 1), 8)) >> PROBES_LOG2);
}

// Many small probes learn more than a few large ones, but each has a cost of its own, and on a GPU
// a launch's.
static u32 probe_size(const Search *search) {
    const Platform *platform = search->quiet.platform;
    u64 size = search->part->search->seconds == 0 ? size_for_budget(search->part)
               : !search->quiet.job->screened     ? LEAST_PROBE
               : platform->useful_threads > 0     ? platform->span_size / 16
                                                  : CPU_PROBE;
    return size < LEAST_PROBE ? LEAST_PROBE : size < MOST_PROBE ? (u32)size : MOST_PROBE;
}

// The seeds come first.
static void plan_generation(Search *search, int number) {
    const Sweep *sweep = search->sweep_state->sweep;
    int state_count = compared_count(sweep->job);
    u32 seed_count = search->part->search->seed_count;
    u32 size = probe_size(search);
    double progress = progress_of(search);
    for (int i = 0; i < state_count; i++)
        search_state_sort_cells(&search->states[i], &search->sweep_state->outcome->results[i]);
    search->taken = search->count = 0;
    for (u64 spent = search->spent; search->count < GENERATION && spent < search->part->count;) {
        SearchState *state = &search->states[(number + search->count) % state_count];
        PendingProbe *pending = &search->pending_probes[search->count];
        *pending = search_state_plan(state, size, spent < seed_count ? 0 : progress);
        if (spent < seed_count)
            pending->probe =
                (Probe){.kind = PROBE_SEEDS,
                        .first = (u32)spent,
                        .count = seed_count - spent < size ? (u32)(seed_count - spent) : size};
        pending->goal.hurried =
            search->part->search->seconds > 0 && pending->probe.kind != PROBE_SEEDS;
        if (pending->probe.count > search->part->count - spent)
            pending->probe.count = (u32)(search->part->count - spent);
        spent += pending->probe.count;
        search->offsets[++search->count] = spent - search->spent;
    }
}

// However short the time, the seeds are tried, and one probe more.
static int take_probe(Search *search) {
    pthread_mutex_lock(&search->sweep_state->lock);
    bool late = search->spent + search->offsets[search->taken] > search->part->search->seed_count &&
                progress_of(search) >= 1;
    int number =
        search->taken < search->count && !late && !sweep_state_is_closed(search->sweep_state)
            ? search->taken++
            : -1;
    pthread_mutex_unlock(&search->sweep_state->lock);
    return number;
}

static void work(void *context, int thread) {
    Search *search = context;
    const Sweep *sweep = &search->quiet;
    Judge **judge = &search->judges[thread];
    Error error;
    Box boxes[BOX_COUNT];
    *judge = *judge != NULL ? *judge : judge_new(sweep->platform, sweep->job);
    bool ok = *judge != NULL || fail_for_memory(&error);
    ActiveSpan unrecorded;
    ActiveSpan *active_span =
        sweep->crash_state != NULL ? &sweep->crash_state->active_spans[thread] : &unrecorded;
    for (int number; ok && (number = take_probe(search)) >= 0;) {
        PendingProbe *pending = &search->pending_probes[number];
        Generator generator = probe_generator(search->part->search, &pending->probe, boxes);
        Span span = {.first = pending->probe.first,
                     .stride = 1,
                     .count = pending->probe.count,
                     .audit_shift = search->audit_shift,
                     .index = search->index + search->offsets[number]};
        *active_span =
            (ActiveSpan){true, (int)(search->part - sweep->plan->parts), span, pending->probe};
        ok = sweep_state_add(search->sweep_state, *judge, &generator, span, &pending->goal, &error);
        active_span->active = false;
    }
    if (!ok)
        sweep_state_fail(search->sweep_state, &error);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}

static void add_peak(Result *result, Signature signature, u32 level, const Example *example) {
    if (level > error_level(0))
        result_add_peak(
            result,
            &(Peak){level, stretch_of(signature, cell_of(signature, example->input)), *example});
}

static void learn(Search *search) {
    const Job *job = search->quiet.job;
    Result *results = search->sweep_state->outcome->results;
    for (const PendingProbe *pending = search->pending_probes;
         pending < search->pending_probes + search->taken; pending++) {
        const ProbeGoal *goal = &pending->goal;
        search_state_learn(&search->states[goal->provider], pending);
        if (goal->found)
            add_peak(&results[goal->provider], job->task.signature, goal->level, &goal->worst);
    }
    for (Result *result = results; result < results + job->kernel_count; result++)
        add_peak(result, job->task.signature, result->worst_level, &result->worst);
    search->spent += search->offsets[search->taken];
    search->index += search->offsets[search->taken];
}

static int threads_for(const Sweep *sweep) {
    int useful = sweep->job->screened && sweep->platform->useful_threads > 0
                     ? sweep->platform->useful_threads
                     : GENERATION;
    return sweep->threads < useful ? sweep->threads : useful;
}

void search_part(SweepState *sweep_state, const InputPart *part, u64 index) {
    const Sweep *sweep = sweep_state->sweep;
    int state_count = compared_count(sweep->job);
    Search search = {.sweep_state = sweep_state,
                     .part = part,
                     .quiet = *sweep,
                     .start = seconds_now(),
                     .audit_shift = audit_shift_for(part->count),
                     .index = index,
                     .states = calloc((size_t)state_count, sizeof(SearchState))};
    Error error;
    if (search.states == NULL && !fail_for_memory(&error)) {
        sweep_state_fail(sweep_state, &error);
        return;
    }
    for (int i = 0; i < state_count; i++) {
        search.states[i].plan = part->search;
        search.states[i].provider = i;
        search.states[i].state = random_state(part->generator.key, (u64)i);
    }
    search.quiet.progress = part->search->seconds > 0 ? NULL : sweep->progress;
    sweep_state->sweep = &search.quiet;
    for (int number = 0; !sweep_state_is_closed(sweep_state) && search.taken == search.count &&
                         search.spent < part->count;
         number++) {
        plan_generation(&search, number);
        run_on_threads(threads_for(sweep), work, &search);
        learn(&search);
        double progress = progress_of(&search); // above 1 when the time is overrun
        if (sweep->progress != NULL && part->search->seconds > 0)
            sweep->progress(sweep->context,
                            progress < 1 ? (u64)(progress * (double)part->count) : part->count);
    }
    sweep_state->sweep = sweep;
    for (int i = 0; i < GENERATION; i++)
        sweep_state_free_judge(sweep_state, search.judges[i]);
    for (int i = 0; i < state_count; i++)
        search_state_clear(&search.states[i]);
    free(search.states);
}
