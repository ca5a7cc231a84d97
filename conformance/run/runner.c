#include "conformance/run/runner.h"

#include <math.h>
#include <pthread.h>

#include "conformance/files/recorded.h"
#include "conformance/oracle/partners.h"
#include "conformance/request/request_check.h"
#include "conformance/results/conditions.h"
#include "conformance/results/copy.h"
#include "conformance/results/regions.h"
#include "conformance/results/rows.h"
#include "conformance/run/cpu_build.h"
#include "conformance/run/input_sets.h"
#include "conformance/run/isolate.h"
#include "conformance/search/search.h"
#include "conformance/sweep/lanes.h"
#include "conformance/sweep/positions.h"
#include "conformance/sweep/subnormals.h"

void runner_open(Runner *runner, const Request *request, ProviderSet *provider_set,
                 CrashState *crash_state, const Listener *listener) {
    *runner = (Runner){.crash_state = crash_state, .listener = listener};
    schedule_init(&runner->schedule, request, provider_set);
}

typedef struct {
    const Runner *runner;
    atomic_int next;
    pthread_mutex_t lock;
} Compilation;

// With `makes_kernels` the providers' kernels, and with `makes_checker` what the platform needs.
static void compile_job(const Schedule *schedule, int job, bool makes_kernels, bool makes_checker) {
    if (group_of_job(schedule, job)->members[0]->provider.platform == PLATFORM_CPU)
        return;
    PreparedJob prepared;
    Error ignored;
    if (makes_kernels)
        prepare_job(schedule, (Cursor){job, -1}, NULL, &prepared, NULL);
    else
        foresee_job(schedule, job, &prepared);
    if (makes_checker && prepared.job.kernel_count > 0 && prepared.platform->ops->compile != NULL)
        prepared.platform->ops->compile(prepared.platform, &prepared.job, &ignored);
    for (int i = 0; i < prepared.job.kernel_count; i++)
        text_free(&prepared.job.kernels[i].code);
}

static void compile_jobs(void *context, int thread) {
    (void)thread;
    Compilation *compilation = context;
    const Runner *runner = compilation->runner;
    for (int number; (number = compilation->next++) < runner->schedule.job_count &&
                     !runner->crash_state->halts;) {
        compile_job(&runner->schedule, number, true, true);
        pthread_mutex_lock(&compilation->lock);
        runner->listener->progress(runner->listener->context, 0);
        pthread_mutex_unlock(&compilation->lock);
    }
}

static void compile_half_of_job(void *context, int half) {
    const Compilation *compilation = context;
    compile_job(&compilation->runner->schedule, 0, half == 0, half == 1);
}

void runner_compile_ahead(const Runner *runner) {
    enum { MOST_COMPILERS = 16 }; // each takes about 70 MB
    Compilation compilation = {.runner = runner, .lock = PTHREAD_MUTEX_INITIALIZER};
    int threads = runner->schedule.request->threads;
    int jobs = runner->crash_state->skips_compile_ahead ? 0 : runner->schedule.job_count;
    runner->crash_state->doing = DOING_COMPILE_AHEAD;
    if (jobs > 1)
        run_on_threads(threads < MOST_COMPILERS ? threads : MOST_COMPILERS, compile_jobs,
                       &compilation);
    else if (jobs == 1 && threads > 1)
        run_on_threads(2, compile_half_of_job, &compilation);
    runner->crash_state->doing = DOING_OUR_OWN;
}

// A chunk, for the providers of one cursor.
typedef struct {
    const Runner *runner;
    Chunk chunk;
    PreparedJob prepared;
    InputPlan plan;
    Results results; // while kernels run, it has one row for each that is compared
    Reach reach;
    double seconds; // of its sweeps
} Turn;

static void warn_if_slow(const Runner *runner, const Sweep *sweep) {
    const Job *job = sweep->job;
    if (!sweep->chunk.estimates || plan_is_timed(sweep->plan) ||
        (job->screened && !has_composed_screen(job->function)))
        return;
    SweepEstimate estimate = sweep_estimate(sweep);
    char why[128];
    if (job->screened)
        PRINT_TO(why, "the screen of its formula leaves about %.2g%% of the inputs to MPFR",
                 fmin(100 * estimate.share, 99));
    else
        PRINT_TO(why, "MPFR judges every input (%s)",
                 runner->schedule.request->mpfr_only ? "--oracle mpfr"
                 : sweep->platform->can_screen       ? "it has no screen"
                                                     : "this CPU cannot screen");
    if (estimate.seconds > 0)
        runner->listener->slow(runner->listener->context, why, estimate.seconds);
}

static void report_progress(void *context, u64 done) {
    const Turn *turn = context;
    Count count = count_min(turn->chunk.end, turn->plan.count) - turn->chunk.first;
    turn->runner->listener->progress(turn->runner->listener->context,
                                     (double)done / (double)count_max(count, 1));
}

static bool add_regions(Turn *turn, const Sweep *sweep, int provider, Error *error) {
    CrashState *crash_state = turn->runner->crash_state;
    Row *row = &turn->results.rows.items[provider];
    int member = turn->prepared.members[provider];
    Probing probing = crash_state->probing[member];
    if (probing != PROBING_ANYWHERE && row->note == NULL)
        row->note = "it crashed, hung or gave an error on inputs near its failures, so less is "
                    "known of where those lie";
    if (row->measures.violations == 0 || probing >= PROBING_OFF)
        return true;
    Prober prober = {sweep, provider, (u64)row->measures.inputs,
                     probing == PROBING_ANYWHERE && !turn->runner->is_unsupervised, .error = error};
    int suspect = crash_state->suspect;
    crash_state->suspect = member;
    crash_state->doing = DOING_PROBE;
    if (!row_set_regions(&turn->results.arena, row, &prober))
        return false;
    crash_state->suspect = suspect;
    crash_state->doing = DOING_RUN;
    return true;
}

static Count count_fixed(const InputPlan *plan) {
    Count count = 0;
    for (const InputPart *part = plan->parts; part < plan->parts + plan->part_count; part++)
        count += part->tally == INPUTS_FIXED ? part->count : 0;
    return count;
}

static bool sweep_job(Turn *turn, Error *error) {
    const Runner *runner = turn->runner;
    const Request *request = runner->schedule.request;
    PreparedJob *prepared = &turn->prepared;
    Sweep sweep = {prepared->platform,
                   &prepared->job,
                   &turn->plan,
                   request->threads,
                   report_progress,
                   turn,
                   .crash_state = runner->crash_state,
                   .chunk = turn->chunk,
                   .search = run_restarts};
    if (runner->crash_state->isolation != ISOLATION_OFF) {
        isolate_fatal_input(&sweep, prepared->members);
        return fail(error, ERROR_FAILED, "the failure did not come again");
    }
    warn_if_slow(runner, &sweep);
    double least = 10 * runner->overhead; // for a chunk to be worth what it costs to begin one
    if (turn->chunk.seconds > 0)
        sweep.deadline =
            seconds_now() + (turn->chunk.seconds > least ? turn->chunk.seconds : least);
    SweepOutcome outcome;
    const Listener *listener = runner->listener;
    if (listener->before_sweep != NULL)
        listener->before_sweep(listener->context, &prepared->job, count_fixed(&turn->plan));
    bool done = sweep_run(&sweep, &outcome, error);
    if (listener->after_sweep != NULL)
        listener->after_sweep(listener->context);
    done = done && confirm_flushing(&sweep, &outcome, error);
    if (done)
        list_comparisons(&prepared->job, &outcome, &turn->results);
    done = done && add_tallies(request, &sweep, &outcome, &turn->results, error);
    for (int i = 0; done && i < compared_count(&prepared->job); i++) {
        Arena *arena = &turn->results.arena;
        Row *row = &turn->results.rows.items[i];
        row_set_result(arena, row, request, &sweep, &outcome, i);
        if (prepared->pushed[i] != 0)
            row_set_spread(arena, row, &prepared->job, &outcome.results[prepared->pushed[i]]);
        row_set_part(arena, row, request, prepared->providers[i], &prepared->job.kernels[i],
                     &turn->plan);
    }
    done = done && compare_with_cpu_builds(&runner->schedule, prepared,
                                           (Tested){&turn->plan, &outcome, NULL},
                                           runner->crash_state, &turn->results, error);
    for (int i = 0; done && i < compared_count(&prepared->job); i++)
        done = add_regions(turn, &sweep, i, error);
    turn->reach = outcome.reach;
    turn->seconds = outcome.seconds;
    sweep_outcome_free(&outcome);
    return done;
}

static void set_evaluation(Arena *arena, Row *row, const Request *request, const Judge *judge,
                           int kernel) {
    Example example = judge_example(judge, kernel, 0);
    row_set_evaluation(arena, row, request, judge->job->function, named_rounding(&judge->job->task),
                       &example, judge->calls[kernel].unwritten[0]);
}

static bool evaluate_job(Turn *turn, Error *error) {
    const Request *request = turn->runner->schedule.request;
    PreparedJob *prepared = &turn->prepared;
    Judge *judge = judge_new(prepared->platform, &prepared->job, error);
    bool done = judge != NULL && parse_input(request, prepared->job.function, judge->inputs, error);
    for (int i = 0; done && i < prepared->job.kernel_count; i++)
        done = judge_evaluate(judge, i, 0, 1, error);
    for (int i = 0; done && i < compared_count(&prepared->job); i++) {
        Arena *arena = &turn->results.arena;
        Row *row = &turn->results.rows.items[i];
        set_evaluation(arena, row, request, judge, i);
        if (prepared->pushed[i] == 0)
            continue;
        RowSpread spread = {0};
        set_evaluation(arena, &spread.low, request, judge, prepared->pushed[i]);
        set_evaluation(arena, &spread.high, request, judge, prepared->pushed[i] + 1);
        row->spread = ARENA_COPY(arena, &spread);
    }
    done = done && compare_with_cpu_builds(&turn->runner->schedule, prepared,
                                           (Tested){.only = judge->inputs},
                                           turn->runner->crash_state, &turn->results, error);
    judge_free(judge);
    return done;
}

static bool load_job(PreparedJob *prepared, const InputPlan *plan, Recorded *recorded,
                     Error *error) {
    for (int i = 0; i < compared_count(&prepared->job); i++) {
        if (prepared->providers[i]->kind != RECORDED_KINDS)
            continue;
        if (!recorded_open(&recorded[i], prepared->providers[i]->options.path,
                           prepared->wanted->inputs.raw, prepared->job.function, (u64)plan->count,
                           error))
            return false;
        prepared->job.kernels[i] = stored_kernel(recorded[i].outputs);
    }
    const PlatformOps *ops = prepared->platform->ops;
    return ops->load == NULL || ops->load(prepared->platform, &prepared->job, error);
}

static bool open_positions(Turn *turn, Error *error) {
    const Request *request = turn->runner->schedule.request;
    Job *job = &turn->prepared.job;
    Input only;
    bool has_one = request->argument_count > 0;
    return (!has_one || parse_input(request, job->function, &only, error)) &&
           positions_open(turn->prepared.platform, job, request->batching,
                          has_one ? NULL : &turn->plan, &only, error);
}

// After a failure, the notes go to its message, which they may explain.
static void close_positions(Turn *turn, bool done, Error *error) {
    for (size_t i = 0; i < turn->results.rows.count; i++) {
        Text note = {0};
        write_positions_note(&note, &turn->prepared.job, (int)i);
        if (note.size > 0 && done)
            turn->results.rows.items[i].note = arena_text(&turn->results.arena, note.bytes);
        else if (note.size > 0)
            error_set(error, error->kind, "%s; %s", error->message, note.bytes);
        text_free(&note);
    }
    positions_close(&turn->prepared.job);
}

static bool run_kernels(Turn *turn, Error *error) {
    const Runner *runner = turn->runner;
    const Request *request = runner->schedule.request;
    CrashState *crash_state = runner->crash_state;
    PreparedJob *prepared = &turn->prepared;
    Job *job = &prepared->job;
    Arena *arena = &turn->results.arena;
    for (int i = 0; i < compared_count(job); i++)
        LIST_ADD(
            arena, turn->results.rows,
            row_new(arena, prepared->wanted, prepared->providers[i], named_rounding(&job->task)));
    crash_state->suspect = compared_count(job) == 1 ? prepared->members[0] : -1;
    crash_state->on_cpu = prepared->platform->id == PLATFORM_CPU;
    crash_state->doing = DOING_RUN;
    bool done = (!arena->failed || fail_for_memory(error)) &&
                (request->argument_count > 0 ||
                 (plan_case(request, prepared->wanted, turn->chunk.found, &turn->plan, error) &&
                  plan_added_sets(request, prepared->wanted, job->task.rounding, &turn->chunk,
                                  runner->listener->progress, runner->listener->context,
                                  &turn->plan, error)));
    runner->listener->begin(runner->listener->context, &turn->results.rows);
    Recorded recorded[MAX_COMPARED] = {0};
    Lanes lanes = {0};
    const IndexedRange *ranges = request->argument_count > 0 ? NULL : turn->plan.ranges;
    if (done && ranges != NULL) // code may be meant for its range alone
        set_first_argument(&job->task, ranges);
    done = done && load_job(prepared, &turn->plan, recorded, error) &&
           lanes_open(&lanes, prepared->platform, job, error) && open_positions(turn, error) &&
           (!job->task.rule.ftz || crash_state->isolation != ISOLATION_OFF ||
            mark_who_keeps_subnormals(prepared->platform, job, ranges, error)) &&
           (request->argument_count > 0 ? evaluate_job(turn, error) : sweep_job(turn, error));
    close_positions(turn, done, error);
    done = lanes_close(&lanes, error) && done;
    for (int i = 0; i < compared_count(job); i++)
        recorded_close(&recorded[i]);
    input_plan_free(&turn->plan);
    job_release(prepared->platform, job);
    return done;
}

// Providers that come after these must get the same inputs, so the chunk shrinks to what was done.
static bool take_turn(Runner *runner, Chunk *chunk, Error *error) {
    double start = seconds_now();
    Turn turn = {runner, *chunk, .reach = {.end = chunk->end}};
    Results refusals = {0};
    prepare_job(&runner->schedule, runner->crash_state->at, runner->crash_state, &turn.prepared,
                &refusals);
    bool done = turn.prepared.job.kernel_count == 0 || run_kernels(&turn, error);
    results_append(&turn.results, &refusals);
    done = done && (!turn.results.arena.failed || fail_for_memory(error));
    if (done) {
        runner->overhead = chunk->estimates ? 0 : seconds_now() - start - turn.seconds;
        runner->listener->finish(runner->listener->context, &turn.results, turn.reach);
        runner->crash_state->doing = DOING_OUR_OWN;
        runner->crash_state->isolation = ISOLATION_OFF;
        chunk->end = turn.reach.end;
        chunk->seconds = turn.prepared.job.kernel_count > 0 ? 0 : chunk->seconds;
    }
    results_free(&turn.results);
    results_free(&refusals);
    return done;
}

bool runner_run_chunk(Runner *runner, Chunk chunk, Error *error) {
    Cursor *at = &runner->crash_state->at;
    if (at->member < 0 && !take_turn(runner, &chunk, error))
        return false;
    for (; at->member >= 0 && at->member < group_of_job(&runner->schedule, at->job)->count;
         at->member++)
        if (!take_turn(runner, &chunk, error))
            return false;
    runner->crash_state->has_run = true;
    return true;
}
