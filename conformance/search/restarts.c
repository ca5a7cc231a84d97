#include "conformance/search/restarts.h"

#include "conformance/search/search.h"
#include "support/threads.h"

typedef struct {
    const Sweep *sweep;
    u64 before; // the inputs of earlier restarts
} Relay;

static void relay_progress(void *context, u64 done) {
    const Relay *relay = context;
    relay->sweep->progress(relay->sweep->context, relay->before + done);
}

// A restart has a SweepState of its own, since a search is steered by the results there. Gives how
// many inputs it judged.
static u64 run_one(SweepState *sweep_state, const InputPart *part, u64 index, u64 start,
                   u64 count) {
    const Sweep *sweep = sweep_state->sweep;
    InputPlan plan = *sweep->plan;
    SearchPlan search = *part->search;
    InputPart *own = &plan.parts[part - sweep->plan->parts];
    own->count = count;
    own->search = &search;
    own->generator.key ^= start > 0 ? splitmix64(start) : 0;
    if (search.seconds > 0 && sweep->chunk.search_seconds > 0)
        search.seconds = sweep->chunk.search_seconds;

    Relay relay = {sweep, sweep_state->outcome->results[0].inputs};
    Sweep apart = *sweep;
    apart.plan = &plan;
    apart.progress = sweep->progress != NULL ? relay_progress : NULL;
    apart.context = &relay;
    SweepOutcome outcome;
    Error error;
    SweepState own_state = {
        .sweep = &apart, .outcome = &outcome, .error = &error, .lock = PTHREAD_MUTEX_INITIALIZER};
    own_state.failed = !sweep_outcome_new(&outcome, sweep->job, &error);
    if (!own_state.failed)
        search_part(&own_state, own, index + start);
    u64 judged = 0;
    if (own_state.failed || !sweep_state_check_repeatable(&own_state, &error)) {
        sweep_state_fail(sweep_state, &error);
    } else {
        sweep_outcome_merge(sweep_state->outcome, &outcome, sweep->job);
        judged = outcome.results[0].inputs;
    }
    sweep_outcome_free(&outcome);
    return judged;
}

// The indices of a search with a time stand for that time, so the chunk is one restart, and may end
// anywhere.
static void run_timed(SweepState *sweep_state, const InputPart *part, u64 index) {
    const Chunk *chunk = &sweep_state->sweep->chunk;
    Count end = count_min(chunk->end, index + part->count);
    if (chunk->first >= end)
        return;
    u64 count = (u64)(end - chunk->first);
    double start = seconds_now();
    u64 judged = run_one(sweep_state, part, index, (u64)chunk->first - index, count);
    double share = (seconds_now() - start) /
                   (chunk->search_seconds > 0 ? chunk->search_seconds : part->search->seconds);
    if (sweep_state_is_closed(sweep_state) && share < 1)
        sweep_state_cut(sweep_state,
                        chunk->first + count_max(judged, (u64)(share * (double)count)));
}

void run_restarts(SweepState *sweep_state, const InputPart *part, u64 index) {
    const Chunk *chunk = &sweep_state->sweep->chunk;
    if (part->search->seconds > 0) {
        run_timed(sweep_state, part, index);
        return;
    }
    Count skipped = chunk->first > index ? chunk->first - index : 0;
    for (Count number = (skipped * part->restarts + part->count - 1) / part->count;
         number < part->restarts; number++) {
        u64 start = (u64)count_share(part->count, number, part->restarts);
        u64 count = (u64)count_share(part->count, number + 1, part->restarts) - start;
        if (index + start >= chunk->end)
            return;
        bool begins = !sweep_state_is_over(sweep_state);
        u64 judged = begins ? run_one(sweep_state, part, index, start, count) : 0;
        sweep_state->has_begun = true;
        if (judged < count) {
            sweep_state->outcome->reach.provisional = judged > 0;
            sweep_state_cut(sweep_state, index + start);
            return;
        }
    }
}
