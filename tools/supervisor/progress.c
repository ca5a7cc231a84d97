#include "tools/supervisor/progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "support/threads.h"
#include "tools/results/labels.h"

#define QUIET_SECONDS 0.5
#define CLEAR_LINE "\r\033[K"

Progress progress_start(void) {
    return (Progress){
        .on_terminal = isatty(STDERR_FILENO) == 1, .job = -1, .run_start = seconds_now()};
}

// Of the first job that is not reported. Negative if no worker has a chunk of it.
static double share_done(const Scheduler *scheduler, const WorkerState *workers, int worker_count) {
    const JobProgress *job = &scheduler->jobs[scheduler->next_to_report];
    double left = (double)index_set_size(&job->left);
    bool is_begun = false;
    for (const WorkerState *worker = workers; worker < workers + worker_count; worker++)
        if (worker->state == WORKER_BUSY && worker->chunk.job == scheduler->next_to_report) {
            left -= worker->share * (double)(worker->chunk.end - worker->chunk.first);
            is_begun = true;
        }
    return is_begun ? 1 - left / (double)count_max(job->assigned.end - job->assigned.first, 1) : -1;
}

// Jobs to come are taken to last as long as the average so far.
static void print_time_left(const Progress *progress, const Scheduler *scheduler, double share,
                            double now) {
    double left = (now - progress->job_start) * (1 - share) / (share - progress->share_at_start);
    fprintf(stderr, ", %s left", duration_text(left).text);
    if (scheduler->job_count == 1)
        return;
    double average =
        (now + left - progress->first_job_start) / (progress->job - progress->first_job + 1);
    fprintf(stderr, " (%d of %d; about %s left in all)", progress->job + 1, scheduler->job_count,
            duration_text(left + average * (scheduler->job_count - progress->job - 1)).text);
}

// A line on a terminal is written over. In a log each stays, so they grow rarer as the run goes on.
static bool is_due(const Progress *progress, double now) {
    enum { FIRST_LOGGED_SECONDS = 5, LONGEST_GAP_SECONDS = 300 };
    double age = now - progress->run_start;
    double gap = now - progress->last_shown;
    if (progress->on_terminal)
        return age >= QUIET_SECONDS && gap >= 0.1;
    return age >= FIRST_LOGGED_SECONDS && (gap >= age / 2 || gap >= LONGEST_GAP_SECONDS);
}

void progress_show(Progress *progress, const Scheduler *scheduler, const WorkerState *workers,
                   int worker_count) {
    double now = seconds_now();
    if (scheduler->next_to_report >= scheduler->job_count || scheduler->unchecked_count > 0)
        return;
    double share = share_done(scheduler, workers, worker_count);
    if (share >= 0 && progress->job != scheduler->next_to_report) {
        if (progress->job < 0) {
            progress->first_job = scheduler->next_to_report;
            progress->first_job_start = now;
        }
        progress->job = scheduler->next_to_report;
        progress->job_start = now;
        progress->share_at_start = share;
    }
    if (!is_due(progress, now) || (share < 0 && progress->job >= 0))
        return;
    progress->visible = progress->on_terminal;
    progress->last_shown = now;
    fputs(progress->on_terminal ? CLEAR_LINE : "progress: ", stderr);
    if (share < 0)
        fprintf(stderr, "compiling kernels");
    else
        fprintf(stderr, "%s: %.0f%%", scheduler_case(scheduler, progress->job)->function->name,
                100 * share);
    if (share > progress->share_at_start)
        print_time_left(progress, scheduler, share, now);
    else if (share >= 0 && scheduler->job_count > 1)
        fprintf(stderr, " (%d of %d)", progress->job + 1, scheduler->job_count);
    if (!progress->on_terminal)
        fputc('\n', stderr);
}

void progress_show_timing(Progress *progress, const Scheduler *scheduler, int job) {
    if (!is_due(progress, seconds_now()))
        return;
    progress->visible = progress->on_terminal;
    progress->last_shown = seconds_now();
    fprintf(stderr, "%stiming %s (%d of %d)%s", progress->on_terminal ? CLEAR_LINE : "progress: ",
            scheduler_case(scheduler, job)->function->name, job + 1, scheduler->job_count,
            progress->on_terminal ? "" : "\n");
}

void progress_clear(Progress *progress) {
    if (progress->visible)
        fprintf(stderr, CLEAR_LINE);
    progress->visible = false;
}

void progress_note(Progress *progress, const char *format, ...) {
    va_list arguments;
    progress_clear(progress);
    fputs("note: ", stderr);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

void progress_warn_of_slowness(Progress *progress, const Scheduler *scheduler, int job,
                               double seconds, const char *why) {
    enum { SLOW_SECONDS = 10 };
    seconds =
        seconds / scheduler->worker_count / (double)count_max(scheduler->request->shard_count, 1);
    if (seconds > SLOW_SECONDS)
        progress_note(progress, "%s will be slow, about %s: %s. --quick or --random N take fewer",
                      scheduler_case(scheduler, job)->function->name, duration_text(seconds).text,
                      why);
}
