// Probes are planned a generation at a time, and learnt from in their order when all are back. So
// threads change nothing, and a budget gives the same result in every run.
#include "conformance/search/search.h"

#include <stdlib.h>

#include "conformance/search/cells.h"
#include "conformance/search/search_state.h"
#include "support/threads.h"

enum { PROBES_LOG2 = 15, CPU_PROBE = 6144, MOST_PROBE = 1 << 24 };

typedef struct {
    Ledger *ledger;
    const InputPart *part;
    Sweep quiet; // which leaves it to the search to report progress
    double start;
    u32 audit_shift;
    u64 index, spent; // of the generation's first input; and before it
    Hunter *hunters;  // for each compared provider, who take turns
    Judge *judges[GENERATION];
    int count, taken; // the latter under the ledger's lock
    Errand errands[GENERATION];
    u64 offsets[GENERATION + 1];
} Search;

static double progress_of(const Search *search) {
    double seconds = search->part->search->seconds;
    return seconds > 0 ? (seconds_now() - search->start) / seconds
                       : (double)search->spent / (double)search->part->count;
}

// With a budget the size must not depend on the machine. It grows as the budget's square root until
// it suits a CPU, and later with the budget, so that the probes stay few enough for a GPU: 2^15 of
// them, or down to 2^12 for each of many expeditions.
static u64 size_for_budget(const InputPart *part) {
    u64 budget = (u64)part->count;
    u64 size = LEAST_PROBE;
    while (size < CPU_PROBE && 64 * size * size < budget)
        size += size / 8;
    return (u64)count_max(size, (budget * count_min(count_max(part->expeditions / 2, 1), 8)) >>
                                    PROBES_LOG2);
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
    const Sweep *sweep = search->ledger->sweep;
    int hunter_count = compared_count(sweep->job);
    u32 seed_count = search->part->search->seed_count;
    u32 size = probe_size(search);
    double progress = progress_of(search);
    for (int i = 0; i < hunter_count; i++)
        hunter_survey(&search->hunters[i], &search->ledger->outcome->results[i]);
    search->taken = search->count = 0;
    for (u64 spent = search->spent; search->count < GENERATION && spent < search->part->count;) {
        Hunter *hunter = &search->hunters[(number + search->count) % hunter_count];
        Errand *errand = &search->errands[search->count];
        *errand = hunter_plan(hunter, size, spent < seed_count ? 0 : progress);
        if (spent < seed_count)
            errand->probe =
                (Probe){.kind = PROBE_SEEDS,
                        .first = (u32)spent,
                        .count = seed_count - spent < size ? (u32)(seed_count - spent) : size};
        errand->quarry.hurried =
            search->part->search->seconds > 0 && errand->probe.kind != PROBE_SEEDS;
        if (errand->probe.count > search->part->count - spent)
            errand->probe.count = (u32)(search->part->count - spent);
        spent += errand->probe.count;
        search->offsets[++search->count] = spent - search->spent;
    }
}

// However short the time, the seeds are tried, and one probe more.
static int take_errand(Search *search) {
    pthread_mutex_lock(&search->ledger->lock);
    bool late = search->spent + search->offsets[search->taken] > search->part->search->seed_count &&
                progress_of(search) >= 1;
    int number = search->taken < search->count && !late && !ledger_is_closed(search->ledger)
                     ? search->taken++
                     : -1;
    pthread_mutex_unlock(&search->ledger->lock);
    return number;
}

static void work(void *context, int thread) {
    Search *search = context;
    const Sweep *sweep = &search->quiet;
    Judge **judge = &search->judges[thread];
    Error error;
    Box boxes[BOX_COUNT];
    *judge = *judge != NULL ? *judge : judge_new(sweep->platform, sweep->job);
    bool sound = *judge != NULL || fail_for_memory(&error);
    Flight unwatched;
    Flight *flight = sweep->watch != NULL ? &sweep->watch->flights[thread] : &unwatched;
    for (int number; sound && (number = take_errand(search)) >= 0;) {
        Errand *errand = &search->errands[number];
        Generator generator = probe_generator(search->part->search, &errand->probe, boxes);
        Span span = {.first = errand->probe.first,
                     .stride = 1,
                     .count = errand->probe.count,
                     .audit_shift = search->audit_shift,
                     .index = search->index + search->offsets[number]};
        *flight = (Flight){true, (int)(search->part - sweep->plan->parts), span, errand->probe};
        sound = ledger_add(search->ledger, *judge, &generator, span, &errand->quarry, &error);
        flight->active = false;
    }
    if (!sound)
        ledger_fail(search->ledger, &error);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}

static void add_peak(Result *result, Signature signature, u32 rank, const Example *example) {
    if (rank > rank_of(0))
        result_add_peak(
            result,
            &(Peak){rank, stretch_of(signature, cell_of(signature, example->input)), *example});
}

static void learn(Search *search) {
    const Job *job = search->quiet.job;
    Result *results = search->ledger->outcome->results;
    for (const Errand *errand = search->errands; errand < search->errands + search->taken;
         errand++) {
        const Quarry *quarry = &errand->quarry;
        hunter_learn(&search->hunters[quarry->provider], errand);
        if (quarry->found)
            add_peak(&results[quarry->provider], job->task.signature, quarry->rank, &quarry->worst);
    }
    for (Result *result = results; result < results + job->kernel_count; result++)
        add_peak(result, job->task.signature, result->worst_rank, &result->worst);
    search->spent += search->offsets[search->taken];
    search->index += search->offsets[search->taken];
}

static int threads_for(const Sweep *sweep) {
    int useful = sweep->job->screened && sweep->platform->useful_threads > 0
                     ? sweep->platform->useful_threads
                     : GENERATION;
    return sweep->threads < useful ? sweep->threads : useful;
}

void search_part(Ledger *ledger, const InputPart *part, u64 index) {
    const Sweep *sweep = ledger->sweep;
    int hunter_count = compared_count(sweep->job);
    Search search = {.ledger = ledger,
                     .part = part,
                     .quiet = *sweep,
                     .start = seconds_now(),
                     .audit_shift = audit_shift_for(part->count),
                     .index = index,
                     .hunters = calloc((size_t)hunter_count, sizeof(Hunter))};
    Error error;
    if (search.hunters == NULL && !fail_for_memory(&error)) {
        ledger_fail(ledger, &error);
        return;
    }
    for (int i = 0; i < hunter_count; i++) {
        search.hunters[i].plan = part->search;
        search.hunters[i].provider = i;
        search.hunters[i].state = random_state(part->generator.key, (u64)i);
    }
    search.quiet.progress = part->search->seconds > 0 ? NULL : sweep->progress;
    ledger->sweep = &search.quiet;
    for (int number = 0;
         !ledger_is_closed(ledger) && search.taken == search.count && search.spent < part->count;
         number++) {
        plan_generation(&search, number);
        run_on_threads(threads_for(sweep), work, &search);
        learn(&search);
        double progress = progress_of(&search); // above 1 when the time is overrun
        if (sweep->progress != NULL && part->search->seconds > 0)
            sweep->progress(sweep->context,
                            progress < 1 ? (u64)(progress * (double)part->count) : part->count);
    }
    ledger->sweep = sweep;
    for (int i = 0; i < GENERATION; i++)
        ledger_dismiss(ledger, search.judges[i]);
    for (int i = 0; i < hunter_count; i++)
        hunter_clear(&search.hunters[i]);
    free(search.hunters);
}
