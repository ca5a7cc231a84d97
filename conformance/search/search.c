// Probes are planned a generation at a time, and learnt from in their order when all are back. So
// threads change nothing, and a budget gives the same result in every run.
#include "conformance/search/search.h"

#include <stdlib.h>
#include <string.h>

#include "conformance/search/gather.h"
#include "conformance/search/search_state.h"
#include "conformance/search/windows.h"
#include "providers/platforms/cpu/cpu.h"
#include "support/threads.h"

enum { PROBES_LOG2 = 15, CPU_PROBE = 6144, MOST_PROBE = 1 << 24, SLOW_PROBE = 16 };

// A blend keeps a thread busy on the host between its launches, so a device needs more of them.
enum { THREADS_PER_USEFUL = 4 };

// What one thread needs. Only the part that is used costs memory.
typedef struct {
    Judge *judge;
    u8 packed[MOST_PACKED];
    Windows windows;
    Exceedances exceedances;
} Workspace;

// One restart. It has a SweepState of its own, since it is steered by the results there.
typedef struct {
    const SweepState *whole; // of all restarts
    const InputPart *part;
    Sweep sweep; // a copy, whose progress goes through report_progress()
    SweepState state;
    u64 budget;
    double start, seconds;             // by seconds_now(); and how long it lasts, or 0
    u64 index;                         // in the plan, of its first input
    u64 spent;                         // inputs before this generation
    SearchState *planners;             // for each compared provider; they take turns
    Workspace *workspaces[GENERATION]; // for each thread, made when first needed
    // These are under the SweepState's lock.
    int generations;       // that were planned
    int count;             // of this generation's probes
    int taken, running;    // of those, by threads; and of those, how many are not back
    bool is_over;          // no generation will follow
    pthread_cond_t change; // of generation
    PendingProbe pending_probes[GENERATION];
    u32 slow_probes;             // so far
    u64 offsets[GENERATION + 1]; // where each probe's inputs begin, from `spent`
} Search;

// Above 1 when the time is overrun.
static double progress_of(const Search *search) {
    return search->seconds > 0 ? (seconds_now() - search->start) / search->seconds
                               : (double)search->spent / (double)search->budget;
}

static void report_progress(void *context, u64 done) {
    const Search *search = context;
    const Sweep *sweep = search->whole->sweep;
    double progress = progress_of(search);
    if (search->seconds > 0)
        done = progress < 1 ? (u64)(progress * (double)search->budget) : search->budget;
    if (sweep->progress != NULL)
        sweep->progress(sweep->context, search->whole->outcome->results[0].inputs + done);
}

// With a budget the size must not depend on the machine. It grows as the budget's square root until
// it suits a CPU, and later with the budget, so that the probes stay few enough for a GPU: 2^15 of
// them, or down to 2^12 for each of many restarts.
static u64 size_for_budget(u64 budget, u64 restarts) {
    u64 size = LEAST_PROBE;
    while (size < CPU_PROBE && 64 * size * size < budget)
        size += size / 8;
    return (u64)count_max(size, (budget * count_min(count_max(restarts / 2, 1), 8)) >> PROBES_LOG2);
}

// Many small probes learn more than a few large ones, but each has a cost of its own, and on a GPU
// a launch's.
static u32 probe_size(const Search *search) {
    const Platform *platform = search->sweep.platform;
    u64 size = search->seconds == 0 ? size_for_budget(search->budget, search->part->restarts)
               : !search->sweep.job->screened ? LEAST_PROBE
               : platform->useful_threads > 0 ? platform->span_size / 8
                                              : CPU_PROBE;
    size = (u64)count_max(size, search->part->search->least_probe);
    return size < LEAST_PROBE ? LEAST_PROBE : size < MOST_PROBE ? (u32)size : MOST_PROBE;
}

// Whether MPFR would have to judge many of its inputs, as next to a zero of lgamma. A sample of
// them is screened on the host, so that the answer is the same for every platform and oracle.
static bool is_slow(const Search *search, const Probe *probe) {
    const Job *job = search->sweep.job;
    const CpuScreen *screen = best_cpu_screen(job->function);
    if (screen == NULL || probe->kind == PROBE_SEEDS || probe->kind == PROBE_FOCUS)
        return false;
    Box boxes[BOX_COUNT];
    Generator generator = probe_generator(search->part->search, probe, boxes);
    for (u64 i = 0; i < SLOW_PROBE; i++) {
        Input input = generate_input(&generator, job->task.signature,
                                     probe->first + i * probe->count / SLOW_PROBE);
        Placement placed = place(format_of(job->task.signature.result), ROUND_NEAREST,
                                 screen->enclose_one(setup_of(&job->task), input));
        if (!placed.known || placed.magnitude.radius > 0x1p-8)
            return true;
    }
    return false;
}

// The seeds come first.
static void plan_generation(Search *search, int number) {
    int providers = compared_count(search->sweep.job);
    u32 seed_count = search->part->search->seed_count;
    u32 size = probe_size(search);
    u32 most_slow = search->part->search->most_slow_probes;
    double progress = search->slow_probes > most_slow ? 0 : progress_of(search);
    for (int i = 0; i < providers; i++)
        search_state_sort_cells(&search->planners[i], &search->state.outcome->results[i]);
    search->taken = search->count = 0;
    for (u64 spent = search->spent; search->count < GENERATION && spent < search->budget;) {
        SearchState *planner = &search->planners[(number + search->count) % providers];
        PendingProbe *pending = &search->pending_probes[search->count];
        *pending = search_state_plan(planner, size, spent < seed_count ? 0 : progress);
        if (spent < seed_count)
            pending->probe =
                (Probe){.kind = PROBE_SEEDS,
                        .first = (u32)spent,
                        .count = seed_count - spent < size ? (u32)(seed_count - spent) : size};
        pending->goal.hurried = search->seconds > 0 && pending->probe.kind != PROBE_SEEDS;
        if (most_slow > 0 && pending->probe.count > SLOW_PROBE &&
            is_slow(search, &pending->probe)) {
            pending->probe.count = SLOW_PROBE;
            search->slow_probes++;
        }
        if (pending->probe.count > search->budget - spent)
            pending->probe.count = (u32)(search->budget - spent);
        spent += pending->probe.count;
        search->offsets[++search->count] = spent - search->spent;
    }
}

// `index` is that of the probe's first input.
static void try_probe(Search *search, int thread, const Probe *probe, Generator generator,
                      u64 index, ProbeGoal *goal) {
    ActiveSpan work = {.part = (int)(search->part - search->sweep.plan->parts),
                       .span = {.first = probe->first,
                                .stride = 1,
                                .count = probe->count,
                                .audit_shift = audit_shift_for(search->budget),
                                .index = index},
                       .probe = *probe};
    sweep_state_add(&search->state, thread, &search->workspaces[thread]->judge, &generator, &work,
                    goal);
}

// All of its rounds have one goal, so like any probe it gives its worst input.
static void try_blend(Search *search, int thread, PendingProbe *pending, u64 index) {
    Workspace *own = search->workspaces[thread];
    Windows *all = &own->windows;
    Exceedances *found = pending->goal.exceedances = &own->exceedances;
    found->provider = pending->goal.provider;
    found->ranking = pending->goal.ranking;
    windows_start(all, search->part->search, &pending->probe);
    while (all->round.count > 0 && progress_of(search) < 1 &&
           !sweep_state_is_closed(&search->state)) {
        found->threshold = all->threshold;
        found->index = index + all->tried;
        found->count = 0;
        if (search->sweep.crash_state != NULL)
            memcpy(search->sweep.crash_state->windows[thread], all->windows,
                   all->round.window_count * sizeof *all->windows);
        Generator generator = round_generator(all->plan, &all->round, all->windows, own->packed);
        try_probe(search, thread, &all->round, generator, found->index, &pending->goal);
        windows_learn(all, &generator, found->list, found->count);
    }
}

static bool has_workspace(Search *search, int thread) {
    Error error;
    if (search->workspaces[thread] != NULL)
        return true;
    Workspace *own = search->workspaces[thread] = malloc(sizeof *own);
    if (own != NULL)
        own->judge = NULL;
    else if (!fail_for_memory(&error))
        sweep_state_fail(&search->state, &error);
    return own != NULL;
}

// Under one figure for all inputs, the largest error is also the largest share of the bound, and
// ulps give a finer slope to climb than steps do.
static Ranking ranking_for(const Job *job) {
    return share_kind(&job->task.rule, job->task.rounding) == SHARES_VARY ? BY_SHARE : BY_ERROR;
}

// A result keeps one peak for each "stretch", as its JSON calls a group of cells. With one
// argument, binades that are far from 1 share a stretch. With more, each cell is one.
static void add_peak(Result *result, Signature signature, u32 level, const Example *example) {
    u32 cell = cell_of(signature, example->input);
    u32 stretch = signature.arity == 1 ? grid_position(cell) : cell;
    if (level > error_level(0))
        result_add_peak(result, &(Peak){level, stretch, *example});
}

static void learn(Search *search) {
    const Job *job = search->sweep.job;
    Result *results = search->state.outcome->results;
    for (const PendingProbe *pending = search->pending_probes;
         pending < search->pending_probes + search->taken; pending++) {
        const ProbeGoal *goal = &pending->goal;
        search_state_learn(&search->planners[goal->provider], pending);
        if (goal->found)
            add_peak(&results[goal->provider], job->task.signature, goal->level, &goal->worst);
    }
    for (Result *result = results; result < results + job->kernel_count; result++) {
        const Worst *worst = &result->worst[ranking_for(job)];
        add_peak(result, job->task.signature, worst->level, &worst->example);
    }
    search->spent += search->offsets[search->taken];
}

// However short the time, the seeds are tried, and one probe more.
static bool has_probe(const Search *search) {
    bool late = search->spent + search->offsets[search->taken] > search->part->search->seed_count &&
                progress_of(search) >= 1;
    return search->taken < search->count && !late && !sweep_state_is_closed(&search->state);
}

static void change_generation(Search *search) {
    if (search->generations > 0)
        learn(search);
    search->is_over = sweep_state_is_closed(&search->state) || search->taken < search->count ||
                      search->spent >= search->budget;
    if (!search->is_over)
        plan_generation(search, search->generations++);
    pthread_cond_broadcast(&search->change);
}

// Gives -1 at the end. Whoever brings back a generation's last probe plans the next one, so the
// threads last, and with them MPFR's caches.
static int take_probe(Search *search, bool brings_one_back) {
    pthread_mutex_lock(&search->state.lock);
    search->running -= brings_one_back;
    while (!search->is_over && !has_probe(search))
        if (search->running > 0)
            pthread_cond_wait(&search->change, &search->state.lock);
        else
            change_generation(search);
    int number = search->is_over ? -1 : search->taken++;
    search->running += number >= 0;
    pthread_mutex_unlock(&search->state.lock);
    return number;
}

static void work(void *context, int thread) {
    Search *search = context;
    const SearchPlan *plan = search->part->search;
    Box boxes[BOX_COUNT];
    for (int number = take_probe(search, false); number >= 0; number = take_probe(search, true)) {
        PendingProbe *pending = &search->pending_probes[number];
        u64 index = search->index + search->spent + search->offsets[number];
        if (!has_workspace(search, thread))
            continue;
        if (pending->probe.kind == PROBE_BLEND)
            try_blend(search, thread, pending, index);
        else
            try_probe(search, thread, &pending->probe,
                      pending->probe.kind == PROBE_GATHERED
                          ? gathered_generator(plan, &pending->probe, boxes)
                          : probe_generator(plan, &pending->probe, boxes),
                      index, &pending->goal);
    }
    judge_free(search->workspaces[thread] != NULL ? search->workspaces[thread]->judge : NULL);
    free(search->workspaces[thread]);
}

static void run_generations(Search *search, u64 key) {
    const Sweep *sweep = &search->sweep;
    int providers = compared_count(sweep->job);
    int useful =
        sweep->job->screened && sweep->platform->useful_threads > 0
            ? (int)count_min(THREADS_PER_USEFUL * sweep->platform->useful_threads, GENERATION)
            : GENERATION;
    for (int i = 0; i < providers; i++) {
        search->planners[i].plan = search->part->search;
        search->planners[i].provider = i;
        search->planners[i].ranking = ranking_for(sweep->job);
        search->planners[i].state = random_state(key, (u64)i);
    }
    run_on_threads(sweep->threads < useful ? sweep->threads : useful, work, search);
    for (int i = 0; i < providers; i++)
        search_state_clear(&search->planners[i]);
}

// The restart whose inputs begin at `start` within the part. Gives how many it judged.
static u64 run_one(SweepState *whole, const InputPart *part, u64 index, u64 start, u64 budget,
                   double seconds) {
    const Job *job = whole->sweep->job;
    SweepOutcome outcome;
    Error error;
    Search search = {whole,
                     part,
                     *whole->sweep,
                     {&search.sweep, &outcome, &error, .lock = PTHREAD_MUTEX_INITIALIZER},
                     budget,
                     seconds_now(),
                     seconds,
                     index + start,
                     .change = PTHREAD_COND_INITIALIZER,
                     .planners = calloc((size_t)compared_count(job), sizeof(SearchState))};
    search.sweep.progress = report_progress;
    search.sweep.context = &search;
    bool ok = sweep_outcome_new(&outcome, job, &error) &&
              (search.planners != NULL || fail_for_memory(&error));
    if (ok)
        run_generations(&search, part->generator.key ^ (start > 0 ? splitmix64(start) : 0));
    ok = ok && !search.state.failed && sweep_state_check_repeatable(&search.state);
    if (ok)
        sweep_outcome_merge(whole->outcome, &outcome, job);
    else
        sweep_state_fail(whole, &error);
    u64 judged = ok ? outcome.results[0].inputs : 0;
    sweep_outcome_free(&outcome);
    free(search.planners);
    return judged;
}

// The indices of a search with a time stand for that time, so the chunk is one restart, and may end
// anywhere.
static void run_timed(SweepState *state, const InputPart *part, u64 index) {
    const Chunk *chunk = &state->sweep->chunk;
    u64 count = (u64)(count_min(chunk->end, index + part->count) - chunk->first);
    double seconds = chunk->search_seconds > 0 ? chunk->search_seconds : part->search->seconds;
    double start = seconds_now();
    u64 judged = run_one(state, part, index, (u64)chunk->first - index, count, seconds);
    double share = (seconds_now() - start) / seconds;
    if (sweep_state_is_closed(state) && share < 1)
        sweep_state_cut(state, chunk->first + count_max(judged, (u64)(share * (double)count)));
}

void run_restarts(SweepState *state, const InputPart *part, u64 index) {
    const Chunk *chunk = &state->sweep->chunk;
    if (part->search->seconds > 0) {
        run_timed(state, part, index);
        return;
    }
    Count skipped = chunk->first > index ? chunk->first - index : 0;
    for (Count number = (skipped * part->restarts + part->count - 1) / part->count;
         number < part->restarts; number++) {
        u64 start = (u64)count_share(part->count, number, part->restarts);
        u64 count = (u64)count_share(part->count, number + 1, part->restarts) - start;
        if (index + start >= chunk->end)
            return;
        bool begins = !sweep_state_is_over(state);
        u64 judged = begins ? run_one(state, part, index, start, count, 0) : 0;
        state->has_begun = true;
        if (judged < count) {
            state->outcome->reach.provisional = judged > 0;
            sweep_state_cut(state, index + start);
            return;
        }
    }
}
