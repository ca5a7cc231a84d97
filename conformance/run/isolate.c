#include "conformance/run/isolate.h"

#include <stdlib.h>
#include <string.h>

#include "providers/platforms/cpu/cpu_call.h"

enum { MOST_SECONDS = 60 };

static const Flight *next_flight(const Sweep *sweep, const Flight *after) {
    const Flight *next = NULL;
    for (const Flight *flight = sweep->watch->flights; flight < sweep->watch->flights + MAX_THREADS;
         flight++)
        if (flight->active && flight->part >= 0 && flight->part < sweep->plan->part_count &&
            (after == NULL || flight->span.index > after->span.index) &&
            (next == NULL || flight->span.index < next->span.index))
            next = flight;
    return next;
}

static void call_alone(const Sweep *sweep, const int *members, Input input, CpuBlock *block) {
    Job *job = sweep->job;
    volatile Watch *watch = sweep->watch;
    const Signature *signature = &job->task.signature;
    for (int i = 0; i < MAX_ARITY; i++) {
        watch->input.bits[i] = input.bits[i];
        format_store(format_of(signature->arguments[i]), block->arguments[i], 0, input.bits[i]);
    }
    int suspect = watch->suspect;
    for (int i = 0; i < job->kernel_count; i++) {
        if (job->kernels[i].recorded != NULL)
            continue;
        watch->suspect = members[i];
        watch->doing = DOING_CALL;
        cpu_call(job, &job->kernels[i], 0, block);
        watch->doing = DOING_RUN;
    }
    watch->suspect = suspect;
}

void retrace_flights(const Sweep *sweep, const int *members) {
    CpuBlock *block = cpu_block_new();
    double deadline = seconds_now() + MOST_SECONDS;
    for (const Flight *flight = NULL;
         block != NULL && (flight = next_flight(sweep, flight)) != NULL;) {
        const InputPart *part = &sweep->plan->parts[flight->part];
        Box boxes[BOX_COUNT];
        Generator generator = part->search != NULL
                                  ? probe_generator(part->search, &flight->probe, boxes)
                                  : part->generator;
        u64 index = flight->span.first;
        block->count = 1;
        sweep->watch->tally = (int)part->tally;
        for (u32 at = 0; at < flight->span.count && (part->search != NULL || index < part->count) &&
                         seconds_now() < deadline;
             at++, index += flight->span.stride) {
            call_alone(sweep, members,
                       generate_input(&generator, sweep->job->task.signature, index), block);
            sweep->progress(sweep->context, 0);
        }
    }
    free(block);
}
