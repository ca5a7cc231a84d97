// In the order of a sweep the error often rises for millions of inputs on end, each a new record.
// So a pilot first screens an evenly spread sample, only to raise the record: after a sample of m,
// about 1 input in m can still beat it.
#include "conformance/sweep/sweep.h"

#include "conformance/audit/audit.h"
#include "conformance/sweep/hard_walk.h"
#include "conformance/sweep/positions.h"
#include "providers/platforms/cpu/cpu.h"
#include "support/assert.h"
#include "support/threads.h"

enum {
    PILOT_SHARE = 16,
    PILOT_LIMIT = 1 << 22,
    SHORT_PILOT_LIMIT = 1 << 18, // random inputs that come one after another soon raise the records
    PILOT_LEAST = 1 << 8,
    LEAST_SPAN = 1 << 12,
    UNSCREENED_SPAN = 1 << 11,
    NO_AUDIT_SHIFT = 31
};

// One walk over a part of the plan: `count` of its inputs from `first` on, `stride` apart.
typedef struct {
    const InputPart *part;
    u64 part_index; // of its first input, in the plan
    u64 first, stride;
    Count count;
    Count taken; // of those, by threads
    u32 span_size;
    bool pilot; // it only raises the records
} PartWalk;

typedef struct {
    SweepState state;
    u32 audit_shift;       // one input in 2^audit_shift is held against MPFR
    double pilot_deadline; // or 0
    PartWalk walk;         // the present walk; `taken` is under the SweepState's lock
} SweepRun;

static bool take_span(SweepRun *run, Span *span) {
    PartWalk *walk = &run->walk;
    pthread_mutex_lock(&run->state.lock);
    bool over = walk->pilot ? sweep_state_is_closed(&run->state) ||
                                  (run->pilot_deadline > 0 && seconds_now() > run->pilot_deadline)
                            : sweep_state_is_over(&run->state);
    u64 first = walk->first + (u64)walk->taken * walk->stride;
    *span = (Span){.first = first,
                   .stride = walk->stride,
                   .count = over ? 0 : (u32)count_min(walk->count - walk->taken, walk->span_size),
                   .audit_shift = walk->pilot ? NO_AUDIT_SHIFT : run->audit_shift,
                   .index = walk->part_index + first};
    walk->taken += span->count;
    run->state.has_begun |= !walk->pilot;
    pthread_mutex_unlock(&run->state.lock);
    return span->count > 0;
}

static void work(void *context, int thread) {
    SweepRun *run = context;
    const Sweep *sweep = run->state.sweep;
    const InputPart *part = run->walk.part;
    Judge *judge = NULL;
    for (ActiveSpan next = {.part = (int)(part - sweep->plan->parts)}; take_span(run, &next.span);)
        sweep_state_add(&run->state, thread, &judge, &part->generator, &next, NULL);
    judge_free(judge);
}

static void run_walk(SweepRun *run, PartWalk walk) {
    const Sweep *sweep = run->state.sweep;
    const Platform *platform = sweep->platform;
    u64 threads = (u64)sweep->threads;
    // Orders of Bessel functions can take a second each, and progress must still be heard.
    walk.span_size = has_order(sweep->job->function) ? UNSCREENED_SPAN / 64 : UNSCREENED_SPAN;
    if (sweep->job->screened && platform->useful_threads > 0) {
        threads = threads < (u64)platform->useful_threads ? threads : (u64)platform->useful_threads;
        walk.span_size = platform->span_size;
    } else if (sweep->job->screened) {
        Count share = walk.count / ((Count)4 * threads) + LEAST_SPAN;
        walk.span_size = share < platform->span_size ? (u32)share : platform->span_size;
    }
    // One thread is nearly always waiting for a queued call, and the others should fill the cores.
    if (platform->id == PLATFORM_CPU && sweep->job->kernels[0].batch.queue != NULL && threads > 1)
        threads = (u64)count_min(threads + 1, MAX_THREADS);
    assert(walk.span_size > 0 && walk.taken == 0);
    Count spans = (walk.count + walk.span_size - 1) / walk.span_size;
    run->walk = walk;
    run_on_threads((int)count_min(spans, threads), work, run);
    if (!walk.pilot && run->walk.taken < walk.count)
        sweep_state_cut(&run->state, (Count)walk.part_index + walk.first + run->walk.taken);
}

static void walk_part(SweepRun *run, const InputPart *part, u64 index, bool pilot) {
    const Chunk *chunk = &run->state.sweep->chunk;
    Count first = count_max(chunk->first, index);
    Count end = count_min(chunk->end, index + part->count);
    if (part->hard != NULL && !pilot)
        walk_hard_cases(&run->state, part, index);
    if (first >= end || part->hard != NULL)
        return;
    PartWalk walk = {part, index, (u64)first - index, 1, end - first, .pilot = pilot};
    if (pilot) { // an odd stride reaches all patterns of low bits
        bool is_short = part->generator.kind != GENERATE_EXHAUSTIVE &&
                        run->state.sweep->platform->id == PLATFORM_CPU;
        walk.stride =
            (u64)count_max(walk.count / (is_short ? SHORT_PILOT_LIMIT : PILOT_LIMIT), PILOT_SHARE) |
            1;
        walk.count /= walk.stride;
    }
    assert(part->search == NULL || run->state.sweep->search != NULL);
    if (part->search != NULL && !pilot)
        run->state.sweep->search(&run->state, part, index);
    else if (part->search == NULL &&
             !(pilot && (walk.count < PILOT_LEAST || part->generator.kind == GENERATE_LISTED)))
        run_walk(run, walk);
}

static void walk_plan(SweepRun *run, bool pilot) {
    const SweepState *state = &run->state;
    const InputPlan *plan = state->sweep->plan;
    u64 index = 0;
    for (const InputPart *part = plan->parts;
         part < plan->parts + plan->part_count && !state->failed && !sweep_state_was_cut(state);
         index += (u64)part++->count)
        if (part->tally == state->sweep->tally)
            walk_part(run, part, index, pilot);
}

// The second task runs beside the first, where there is a thread to spare.
enum { TASK_WALK, TASK_AUDIT, TASK_COUNT };

static void do_task(void *context, int task) {
    SweepRun *run = context;
    const Sweep *sweep = run->state.sweep;
    Error error;
    if (task == TASK_WALK) {
        if (sweep->job->screened)
            walk_plan(run, true);
        walk_plan(run, false);
    } else if (audit_fast_paths(sweep->platform, sweep->job, sweep->plan, sweep->threads,
                                &run->state.outcome->mpfr_calls, &error)) {
        sweep->job->audited = true;
    } else {
        sweep_state_fail(&run->state, &error);
    }
}

static bool sweep_once(const Sweep *sweep, SweepOutcome *outcome, Error *error) {
    double start = seconds_now();
    if (!sweep_outcome_new(outcome, sweep->job, error))
        return false;
    outcome->reach.end = sweep->chunk.end;
    Count count = count_min(sweep->chunk.end - sweep->chunk.first, sweep->plan->count);
    SweepRun run = {.state = {sweep, outcome, error, .lock = PTHREAD_MUTEX_INITIALIZER},
                    .audit_shift = audit_shift_for((u64)count_min(count, UINT64_MAX)),
                    .pilot_deadline =
                        sweep->deadline > 0 ? start + (sweep->deadline - start) / 8 : 0};
    bool audits = sweep->job->screened && !sweep->job->audited;
    if (audits && sweep->threads == 1)
        do_task(&run, TASK_AUDIT);
    run_on_threads(audits && sweep->threads > 1 ? TASK_COUNT : 1, do_task, &run);
    bool ok = sweep_state_finish(&run.state);
    outcome->seconds = seconds_now() - start;
    return ok;
}

// A record may have failed to come again only because its input had another position in an array.
static bool explain_unrepeated(const Sweep *sweep, const SweepOutcome *outcome) {
    u64 index = outcome->unrepeated_index;
    const InputPart *part = sweep->plan->parts;
    if (!outcome->has_unrepeated)
        return false;
    for (; index >= part->count; part++)
        index -= (u64)part->count;
    if (part->search != NULL || part->hard != NULL) // their inputs do not follow from an index
        return false;
    Input input = generate_input(&part->generator, sweep->job->task.signature, index);
    return positions_examine(sweep->job, outcome->unrepeated_kernel, &input);
}

bool sweep_run(const Sweep *sweep, SweepOutcome *outcome, Error *error) {
    enum { MOST_TRIES = 4 };
    for (int tries = 1; !sweep_once(sweep, outcome, error); tries++) {
        if (tries == MOST_TRIES || !explain_unrepeated(sweep, outcome))
            return false;
        sweep_outcome_free(outcome);
    }
    return true;
}

// Whether even the correct result would go to the oracle. To nearest, the fast filters take it
// where only the side of a power of two is in doubt.
static bool is_left_by(const CpuScreen *screen, const Task *task, const Input *input) {
    Setup setup = setup_of(task);
    Format format = result_format(setup);
    Interval value = screen->enclose_one(setup, *input);
    if (place(format, task->rounding, value).known)
        return false;
    return task->rounding != ROUND_NEAREST || format.bits < 32 ||
           (double_bits(value.base) & FRACTION_BITS) != 0 ||
           !(value.radius < double_scale(double_abs(value.base), -format.precision - 8));
}

// The screen is quick, so it gets a larger sample than the oracle has time for.
SweepEstimate sweep_estimate(const Sweep *sweep) {
    enum { MOST_JUDGED = 2000, MOST_SCREENED = 1 << 13, SCREENED_SHARE = 256 };
    const Job *job = sweep->job;
    const CpuScreen *screen = job->screened ? best_cpu_screen(job->function) : NULL;
    SweepEstimate estimate = {0};
    Oracle oracle;
    oracle_init(&oracle, job->function, &job->task);
    for (const InputPart *part = sweep->plan->parts;
         part < sweep->plan->parts + sweep->plan->part_count; part++) {
        u64 samples = (u64)(job->screened ? count_min(part->count / SCREENED_SHARE, MOST_SCREENED)
                                          : count_min(part->count / 16, MOST_JUDGED));
        double left = 0;
        double judged = 0;
        double seconds = 0;
        for (u64 i = 0; part->hard == NULL && i < samples; i++) {
            Input input = generate_input(&part->generator, job->task.signature,
                                         (u64)(splitmix64(i) % part->count));
            if (job->screened && (screen == NULL || !is_left_by(screen, &job->task, &input)))
                continue;
            left += (double)part->count / (double)samples;
            if (seconds >= 0.3 || judged >= MOST_JUDGED)
                continue;
            double start = seconds_now();
            oracle_set_input(&oracle, &input);
            oracle_judge(&oracle, oracle.correct.value, 0);
            seconds += seconds_now() - start;
            judged++;
        }
        estimate.seconds += judged > 0 ? seconds / judged * left : 0;
        estimate.share += left / (double)sweep->plan->count;
    }
    oracle_clear(&oracle);
    estimate.seconds /= sweep->threads < available_cores() ? sweep->threads : available_cores();
    return estimate;
}
