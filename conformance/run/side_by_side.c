#include "conformance/run/side_by_side.h"

#include <mpfr.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "conformance/results/copy.h"
#include "support/assert.h"

// MOST_AHEAD bounds the memory of results that wait, and what a failure costs.
enum { MOST_THREADS = 16, MOST_AHEAD = 256 };

typedef struct {
    bool is_over, failed;
    double share;       // that is done
    char slow_why[128]; // a warning for the listener, if `slow_seconds` is not 0
    double slow_seconds;
    Results results;
    Reach reach;
    Error error;
} JobOutcome;

typedef struct {
    SideBySide *all;
    pthread_t handle;
    int job;
    bool has_turn;
    CrashState crash_state; // its own, of which only `halts` is of use
} JobThread;

struct SideBySide {
    const Runner *runner;
    pthread_mutex_t lock;  // over all that follows, but the threads' own fields
    pthread_cond_t change; // of any of it, but `ticks` and `share`
    int wanted, next;      // the job that the listener waits for, and the first that is not begun
    bool stops;            // no more jobs are to begin
    bool turn_is_taken;
    u64 ticks;                       // counts all the jobs' signs of progress
    JobOutcome outcomes[MOST_AHEAD]; // by job, modulo their number
    int thread_count;
    JobThread threads[];
};

bool suits_side_by_side(const Schedule *schedule) {
    const Request *request = schedule->request;
    const ProviderSet *set = schedule->provider_set;
    bool suits = schedule->job_count > 1 && request->threads > 1 && threads_are_usable() &&
                 !request->is_divided && !request->searches;
    for (const ProviderSlot *slot = set->slots; slot < set->slots + set->count; slot++) {
        const Provider *provider = &slot->provider;
        suits &= !slot->usable ||
                 ((provider->platform == PLATFORM_CUDA || provider->platform == PLATFORM_AMDGPU) &&
                  provider->kind->compile != NULL && !provider->kind->is_own_code);
    }
    return suits;
}

// Locks the whole, and gives the thread's outcome.
static JobOutcome *lock_outcome(const JobThread *thread) {
    pthread_mutex_lock(&thread->all->lock);
    thread->all->ticks++;
    return &thread->all->outcomes[thread->job % MOST_AHEAD];
}

static void ignore_begin(void *context, const Rows *rows) { (void)context, (void)rows; }

static void keep_progress(void *context, double share) {
    const JobThread *thread = context;
    lock_outcome(thread)->share = share;
    pthread_mutex_unlock(&thread->all->lock);
}

static void keep_warning(void *context, const char *why, double seconds) {
    const JobThread *thread = context;
    JobOutcome *outcome = lock_outcome(thread);
    PRINT_TO(outcome->slow_why, "%s", why);
    outcome->slow_seconds = seconds;
    pthread_mutex_unlock(&thread->all->lock);
}

// Nobody reads these before the job is over.
static void keep_results(void *context, const Results *results, Reach reach) {
    const JobThread *thread = context;
    JobOutcome *outcome = &thread->all->outcomes[thread->job % MOST_AHEAD];
    results_append(&outcome->results, results);
    outcome->reach = reach;
}

// A sweep that fills the GPU, or with MPFR all cores, waits for the turn. One that may take more
// than seconds also waits until its job is wanted, or it would hold up the rows before its own.
static void wait_for_turn(void *context, const Job *job, Count inputs) {
    JobThread *thread = context;
    SideBySide *all = thread->all;
    Count many = job->screened ? (Count)1 << 30 : (Count)1 << 18;
    pthread_mutex_lock(&all->lock);
    while (inputs >= many && !thread->crash_state.halts &&
           (all->turn_is_taken || (inputs > 8 * many && thread->job != all->wanted)))
        pthread_cond_wait(&all->change, &all->lock);
    thread->has_turn = inputs >= many && !thread->crash_state.halts;
    all->turn_is_taken |= thread->has_turn;
    pthread_mutex_unlock(&all->lock);
}

static void end_turn(void *context) {
    JobThread *thread = context;
    pthread_mutex_lock(&thread->all->lock);
    thread->all->turn_is_taken &= !thread->has_turn;
    pthread_cond_broadcast(&thread->all->change);
    pthread_mutex_unlock(&thread->all->lock);
}

static void *run_jobs(void *context) {
    JobThread *thread = context;
    SideBySide *all = thread->all;
    Listener listener = {ignore_begin, keep_progress, keep_warning, keep_results,
                         thread,       wait_for_turn, end_turn};
    Runner runner = {all->runner->schedule, &thread->crash_state, .listener = &listener};
    pthread_mutex_lock(&all->lock);
    while (!all->stops && all->next < runner.schedule.job_count) {
        if (all->next >= all->wanted + MOST_AHEAD) {
            pthread_cond_wait(&all->change, &all->lock);
            continue;
        }
        thread->job = all->next++;
        all->runner->crash_state->side_by_side_end = all->next;
        JobOutcome *outcome = &all->outcomes[thread->job % MOST_AHEAD];
        crash_state_start(&thread->crash_state, thread->job);
        pthread_mutex_unlock(&all->lock);
        Chunk whole = WHOLE_JOB(thread->job);
        whole.estimates = true;
        bool done = runner_run_chunk(&runner, whole, &outcome->error) &&
                    (!outcome->results.arena.failed || fail_for_memory(&outcome->error));
        lock_outcome(thread)->is_over = true;
        outcome->failed = !done;
        all->stops |= !done;
        pthread_cond_broadcast(&all->change);
    }
    pthread_mutex_unlock(&all->lock);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    return NULL;
}

// NULL if no thread can be had.
static SideBySide *start(const Runner *runner, int job) {
    int count = (int)count_min(runner->schedule.request->threads, MOST_THREADS);
    SideBySide *all = calloc(1, sizeof *all + (size_t)count * sizeof *all->threads);
    if (all == NULL)
        return NULL;
    all->runner = runner;
    all->wanted = all->next = job;
    runner->crash_state->side_by_side_end = job + 1;
    pthread_mutex_init(&all->lock, NULL);
    pthread_cond_init(&all->change, NULL);
    for (JobThread *thread = all->threads; thread < all->threads + count; thread++) {
        thread->all = all;
        if (pthread_create(&thread->handle, NULL, run_jobs, thread) != 0)
            break;
        all->thread_count++;
    }
    if (all->thread_count > 0)
        return all;
    free(all);
    return NULL;
}

// With the lock held.
static void halt(SideBySide *all) {
    all->stops = true;
    for (int i = 0; i < all->thread_count; i++)
        all->threads[i].crash_state.halts = true;
    pthread_cond_broadcast(&all->change);
}

// Any job's progress is a sign of life, since the wanted one may be waiting for its turn. NULL if
// that job will never begin.
static JobOutcome *wait_for_job(SideBySide *all, int job) {
    enum { POLL_NANOSECONDS = 50000000, SECOND = 1000000000 };
    const Listener *listener = all->runner->listener;
    JobOutcome *outcome = &all->outcomes[job % MOST_AHEAD];
    pthread_mutex_lock(&all->lock);
    all->wanted = job;
    pthread_cond_broadcast(&all->change);
    for (u64 seen = all->ticks; !outcome->is_over && !(all->stops && job >= all->next);) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        long later = now.tv_nsec + POLL_NANOSECONDS;
        pthread_cond_timedwait(&all->change, &all->lock,
                               &(struct timespec){now.tv_sec + later / SECOND, later % SECOND});
        if (all->runner->crash_state->halts && !all->threads[0].crash_state.halts)
            halt(all);
        if (outcome->slow_seconds > 0)
            listener->slow(listener->context, outcome->slow_why, outcome->slow_seconds);
        if (all->ticks != seen)
            listener->progress(listener->context, outcome->share);
        outcome->slow_seconds = 0;
        seen = all->ticks;
    }
    bool is_over = outcome->is_over;
    pthread_mutex_unlock(&all->lock);
    return is_over ? outcome : NULL;
}

// An internal error must be told, whichever job found it: it might not come again.
static void explain_failure(SideBySide *all, const JobOutcome *own, Error *error) {
    *error = own->error;
    pthread_mutex_lock(&all->lock);
    for (const JobOutcome *other = all->outcomes; other < all->outcomes + MOST_AHEAD; other++)
        if (other->failed && other->error.kind == ERROR_INTERNAL && error->kind != ERROR_INTERNAL)
            *error = other->error;
    pthread_mutex_unlock(&all->lock);
}

bool side_by_side_run(SideBySide **jobs, Runner *runner, Chunk chunk, Error *error) {
    CrashState *crash_state = runner->crash_state;
    if (chunk.job < crash_state->one_at_a_time_end)
        return runner_run_chunk(runner, chunk, error);
    assert(chunk.first == 0 && chunk.end == MOST_INPUTS && chunk.left_out == 0);
    crash_state->doing = DOING_SIDE_BY_SIDE;
    if (*jobs == NULL)
        *jobs = start(runner, chunk.job);
    JobOutcome *outcome = *jobs != NULL ? wait_for_job(*jobs, chunk.job) : NULL;
    if (outcome == NULL)
        return runner_run_chunk(runner, chunk, error);
    if (outcome->failed) {
        explain_failure(*jobs, outcome, error);
        return false;
    }
    runner->listener->finish(runner->listener->context, &outcome->results, outcome->reach);
    results_free(&outcome->results);
    pthread_mutex_lock(&(*jobs)->lock);
    *outcome = (JobOutcome){0};
    pthread_mutex_unlock(&(*jobs)->lock);
    return true;
}

void side_by_side_close(SideBySide *jobs) {
    if (jobs == NULL)
        return;
    pthread_mutex_lock(&jobs->lock);
    halt(jobs);
    pthread_mutex_unlock(&jobs->lock);
    for (int i = 0; i < jobs->thread_count; i++)
        pthread_join(jobs->threads[i].handle, NULL);
    for (int i = 0; i < MOST_AHEAD; i++)
        results_free(&jobs->outcomes[i].results);
    free(jobs);
}
