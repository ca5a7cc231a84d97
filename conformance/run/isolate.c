#include "conformance/run/isolate.h"

#include <stdlib.h>
#include <string.h>

#include "conformance/search/probe.h"
#include "providers/platforms/cpu/cpu_call.h"

enum { MOST_SECONDS = 60 };

static const ActiveSpan *next_active_span(const Sweep *sweep, const ActiveSpan *after) {
    const ActiveSpan *next = NULL;
    for (const ActiveSpan *active_span = sweep->crash_state->active_spans;
         active_span < sweep->crash_state->active_spans + MAX_THREADS; active_span++)
        if (active_span->active && active_span->part >= 0 &&
            active_span->part < sweep->plan->part_count &&
            (after == NULL || active_span->span.index > after->span.index) &&
            (next == NULL || active_span->span.index < next->span.index))
            next = active_span;
    return next;
}

static void call_alone(const Sweep *sweep, const int *members, Input input, CpuBlock *block) {
    Job *job = sweep->job;
    volatile CrashState *crash_state = sweep->crash_state;
    const Signature *signature = &job->task.signature;
    for (int i = 0; i < MAX_ARITY; i++) {
        crash_state->input.bits[i] = input.bits[i];
        format_store(format_of(signature->arguments[i]), block->arguments[i], 0, input.bits[i]);
    }
    int suspect = crash_state->suspect;
    BatchCall call = block_call(job, block, 0, 1);
    Error ignored; // only a crash is looked for
    for (int i = 0; i < job->kernel_count; i++) {
        if (kernel_is_stored(&job->kernels[i]))
            continue;
        crash_state->suspect = members[i];
        crash_state->doing = DOING_CALL;
        cpu_call(job, &job->kernels[i], 0, &call, &ignored);
        crash_state->doing = DOING_RUN;
    }
    crash_state->suspect = suspect;
}

void isolate_fatal_input(const Sweep *sweep, const int *members) {
    CpuBlock *block = cpu_block_new();
    double deadline = seconds_now() + MOST_SECONDS;
    for (const ActiveSpan *active_span = NULL;
         block != NULL && (active_span = next_active_span(sweep, active_span)) != NULL;) {
        const InputPart *part = &sweep->plan->parts[active_span->part];
        Box boxes[BOX_COUNT];
        Generator generator = part->search != NULL
                                  ? probe_generator(part->search, &active_span->probe, boxes)
                                  : part->generator;
        u64 index = active_span->span.first;
        block->count = 1;
        sweep->crash_state->tally = (int)part->tally;
        for (u32 at = 0; at < active_span->span.count &&
                         (part->search != NULL || index < part->count) && seconds_now() < deadline;
             at++, index += active_span->span.stride) {
            call_alone(sweep, members,
                       generate_input(&generator, sweep->job->task.signature, index), block);
            sweep->progress(sweep->context, 0);
        }
    }
    free(block);
}
