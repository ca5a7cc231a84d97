// Jobs on several threads, over a provider on the CPU that notes its calls and fails when told to.
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "conformance/request/provider_choice.h"
#include "conformance/request/request_options.h"
#include "conformance/results/copy.h"
#include "conformance/results/results_json.h"
#include "conformance/run/side_by_side.h"
#include "tests/harness/harness.h"

// A job for each. Without a screen, a sweep of LONG inputs takes turns, and one of VAST waits until
// its job is wanted.
static const char *const NAMES[] = {"fabsf", "floorf", "ceilf", "truncf", "sqrtf", "expf"};
enum { JOBS = COUNT_OF(NAMES), SHORT = 200, LONG = 1 << 18, VAST = 1 << 30 };

typedef struct {
    _Atomic u64 inputs;       // that it has been called with
    const atomic_bool *after; // if set, its calls wait for this
    bool fails;
    ErrorKind failure;
    atomic_bool was_called, thread_has_ended;
} Script;

static struct {
    Request request;
    ProviderSet provider_set;
    ProviderKind kind;
    CrashState crash_state;
    Runner runner;
    SideBySide *jobs;
    Script scripts[JOBS];
    pthread_key_t thread_key;
    atomic_bool overlapped; // a job was called in the middle of another's first LONG inputs
    bool halts_at_progress;
    Results results;
    Reach reach;
} run;

// Gives up after ten seconds.
static bool wait_until(const atomic_bool *flag) {
    for (int waited_ms = 0; waited_ms < 10000 && !*flag; waited_ms++)
        usleep(1000);
    return *flag;
}

static void note_end_of_thread(void *script) { ((Script *)script)->thread_has_ended = true; }

// The identity, which is right for some inputs and wrong for others.
static bool fill(void *context, const BatchCall *call, Error *error) {
    Script *script = context;
    script->was_called = true;
    if (script->after != NULL && !wait_until(script->after)) {
        error_set(error, ERROR_USAGE, "the other job never came");
        return false;
    }
    if (script->fails) {
        pthread_setspecific(run.thread_key, script);
        error_set(error, script->failure, "job %td failed", script - run.scripts);
        return false;
    }
    for (const Script *other = run.scripts; other < run.scripts + JOBS; other++)
        if (other != script && other->inputs > 0 && other->inputs < LONG && script->inputs < LONG)
            run.overlapped = true;
    script->inputs += call->count;
    memcpy(call->results, call->arguments[0], call->count * sizeof(float));
    return true;
}

static bool bind_script(Provider *provider, const Function *function, Kernel *kernel,
                        Error *error) {
    (void)provider, (void)error;
    int job = 0;
    while (run.request.cases[job].function != function)
        job++;
    *kernel = (Kernel){.kind = KERNEL_BATCH, .batch = {fill, .context = &run.scripts[job]}};
    return true;
}

static void on_begin(void *context, const Rows *rows) { (void)context, (void)rows; }
static void on_slow(void *context, const char *why, double seconds) {
    (void)context, (void)why, (void)seconds;
}

static void on_progress(void *context, double share) {
    (void)context;
    if (run.halts_at_progress && share > 0)
        run.crash_state.halts = true;
}

static void on_finish(void *context, const Results *results, Reach reach) {
    (void)context;
    results_append(&run.results, results);
    run.reach = reach;
}

static void open_run(const char *options) {
    static const Listener LISTENER = {on_begin, on_progress, on_slow, on_finish, .context = NULL};
    Error error;
    bool literal = false;
    memset(&run, 0, sizeof run);
    request_start(&run.request);
    CHECK_OK(request_set_all(&run.request, options, &error) &&
             choose_providers(&run.request, "system", &error));
    for (int job = 0; job < JOBS; job++)
        CHECK_OK(choose_functions(&run.request, NAMES[job], ~0U, &literal, &error));
    CHECK_OK(request_finalize(&run.request, false, &error) &&
             provider_set_open(&run.provider_set, &run.request, NULL, &error));
    run.request.threads = 4;
    for (int job = 0; job < JOBS; job++)
        run.request.cases[job].inputs.random_count = SHORT;
    Provider *provider = &run.provider_set.slots[0].provider;
    run.kind = *provider->kind;
    run.kind.bind = bind_script;
    provider->kind = &run.kind;
    ck_assert_int_eq(pthread_key_create(&run.thread_key, note_end_of_thread), 0);
    runner_open(&run.runner, &run.request, &run.provider_set, &run.crash_state, &LISTENER);
    ck_assert_int_eq(run.runner.schedule.job_count, JOBS);
}

// As when a worker's process ends.
static void end_threads(void) {
    side_by_side_close(run.jobs);
    run.jobs = NULL;
}

static void close_run(void) {
    end_threads();
    pthread_key_delete(run.thread_key);
    results_free(&run.results);
    provider_set_close(&run.provider_set);
    request_free(&run.request);
}

static bool try_job(int job, Error *error) {
    return side_by_side_run(&run.jobs, &run.runner, WHOLE_JOB(job), error);
}

static bool run_job(int job, Error *error) {
    crash_state_start(&run.crash_state, job);
    return try_job(job, error);
}

// As JSON, without what differs between equal runs.
static json_t *take_rows(void) {
    FOR_EACH (row, run.results.rows) {
        row->seconds = 0;
        row->mpfr_calls = 0;
    }
    json_t *json = results_to_json(&run.results);
    results_free(&run.results);
    return json;
}

TEST(the_rows_are_those_of_one_job_at_a_time_and_in_order) {
    Error error;
    open_run("--max-ulp 1");
    ck_assert(!suits_side_by_side(&run.runner.schedule)); // since it is on the CPU
    run.scripts[0].after = &run.scripts[JOBS - 1].was_called;
    for (int job = 0; job < JOBS; job++) {
        CHECK_OK(run_job(job, &error));
        ck_assert_uint_eq(run.results.rows.count, job + 1);
        ck_assert(run.results.rows.items[job].measures.inputs == SHORT);
        ck_assert(run.reach.end == MOST_INPUTS && !run.reach.provisional);
    }
    json_t *together = take_rows();
    for (int job = 0; job < JOBS; job++) {
        crash_state_start(&run.crash_state, job);
        CHECK_OK(runner_run_chunk(&run.runner, WHOLE_JOB(job), &error));
    }
    json_t *alone = take_rows();
    ck_assert(json_equal(together, alone));
    json_decref(together);
    json_decref(alone);
    close_run();
}

TEST(long_sweeps_take_turns) {
    Error error;
    open_run("--oracle mpfr");
    run.runner.schedule.job_count = 2;
    for (int job = 0; job < 2; job++)
        run.request.cases[job].inputs.random_count = LONG;
    for (int job = 0; job < 2; job++) {
        CHECK_OK(run_job(job, &error));
        ck_assert(run.results.rows.items[job].measures.inputs == LONG);
    }
    ck_assert(!run.overlapped);
    close_run();
}

TEST(a_vast_sweep_waits_until_it_is_wanted_and_a_halt_cuts_it_short) {
    Error error;
    open_run("--oracle mpfr");
    run.request.cases[1].inputs.random_count = VAST;
    run.request.cases[2].inputs.random_count = VAST;
    run.scripts[0].after = &run.scripts[JOBS - 1].was_called;
    CHECK_OK(run_job(0, &error));
    ck_assert(!run.scripts[1].was_called);
    run.halts_at_progress = true;
    CHECK_OK(run_job(1, &error));
    ck_assert(run.reach.end > 0 && run.reach.end < VAST);
    ck_assert(run.results.rows.items[1].measures.inputs == run.reach.end);
    end_threads();
    ck_assert(!run.scripts[2].was_called);
    close_run();
}

// The first failure blames nobody. The second, alone, loses the provider for that job only.
LOOP_TEST(a_job_that_fails_is_found_by_running_alone, 2) {
    const int failing = _i == 0 ? 1 : JOBS - 1;
    Error error;
    open_run("--oracle mpfr");
    run.scripts[failing] = (Script){.fails = true, .failure = ERROR_FAILED};
    int failures = 0;
    for (int job = 0; job < JOBS; job++)
        for (bool done = run_job(job, &error); !done; done = try_job(job, &error)) {
            ck_assert_int_eq(job, failing);
            ck_assert_int_eq(run.crash_state.doing, failures == 0 ? DOING_SIDE_BY_SIDE : DOING_RUN);
            end_threads();
            ck_assert(crash_state_recover(&run.crash_state, &error, false));
            ck_assert_int_gt(run.crash_state.one_at_a_time_end, job);
            ck_assert_int_le(++failures, 2);
        }
    ck_assert_uint_eq(run.results.rows.count, JOBS);
    for (int job = 0; job < JOBS; job++)
        ck_assert_int_eq(row_has_run(&run.results.rows.items[job]), job != failing);
    CHECK_CONTAINS(run.results.rows.items[failing].reason, PRINTED("job %d failed", failing));
    close_run();
}

TEST(a_later_job_s_internal_error_is_told_and_ends_the_run) {
    Error error;
    open_run("--oracle mpfr");
    run.scripts[2] = (Script){.fails = true, .failure = ERROR_INTERNAL};
    run.scripts[0] =
        (Script){.after = &run.scripts[2].thread_has_ended, .fails = true, .failure = ERROR_FAILED};
    ck_assert(!run_job(0, &error));
    ck_assert_int_eq(error.kind, ERROR_INTERNAL);
    CHECK_CONTAINS(error.message, "job 2 failed");
    end_threads();
    ck_assert(!crash_state_recover(&run.crash_state, &error, false));
    close_run();
}

// Code under test can write to the CrashState, so its numbers may be any.
TEST(recovery_goes_on_only_if_more_jobs_then_run_alone) {
    static CrashState state;
    const Error crash = {ERROR_FAILED, "it crashed"};
    for (int end = -1; end <= 5; end++) {
        state.doing = DOING_SIDE_BY_SIDE;
        state.one_at_a_time_end = 3;
        state.side_by_side_end = end;
        ck_assert_int_eq(crash_state_recover(&state, &crash, true), end > 3);
        state.doing = DOING_SIDE_BY_SIDE;
        ck_assert(!crash_state_recover(&state, &crash, true));
    }
}
