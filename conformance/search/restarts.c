#include "conformance/search/restarts.h"

#include "conformance/search/search.h"
#include "support/threads.h"

// One long expedition can go deeper than several short ones, so their number grows slowly: 2 at
// 2^28, and twice as many for each sixteenfold budget.
u64 default_expedition_count(u64 budget) {
    int excess = 63 - __builtin_clzll(budget | 1) - 24;
    return 1ULL << (excess > 0 ? excess / 4 : 0);
}

typedef struct {
    const Sweep *sweep;
    u64 before;
} Relay;

static void relay_progress(void *context, u64 done) {
    const Relay *relay = context;
    relay->sweep->progress(relay->sweep->context, relay->before + done);
}

// Has a ledger of its own, since a search is steered by what its ledger holds. Gives how many
// inputs it judged.
static u64 run_one(Ledger *ledger, const InputPart *part, u64 index, u64 start, u64 count) {
    const Sweep *sweep = ledger->sweep;
    InputPlan plan = *sweep->plan;
    SearchPlan search = *part->search;
    InputPart *own = &plan.parts[part - sweep->plan->parts];
    own->count = count;
    own->search = &search;
    own->generator.key ^= start > 0 ? splitmix64(start) : 0;
    if (search.seconds > 0 && sweep->piece.search_seconds > 0)
        search.seconds = sweep->piece.search_seconds;

    Relay relay = {sweep, ledger->outcome->results[0].inputs};
    Sweep apart = *sweep;
    apart.plan = &plan;
    apart.progress = sweep->progress != NULL ? relay_progress : NULL;
    apart.context = &relay;
    SweepOutcome outcome;
    Error error;
    Ledger own_ledger = {
        .sweep = &apart, .outcome = &outcome, .error = &error, .lock = PTHREAD_MUTEX_INITIALIZER};
    own_ledger.failed = !sweep_outcome_new(&outcome, sweep->job, &error);
    if (!own_ledger.failed)
        search_part(&own_ledger, own, index + start);
    u64 judged = 0;
    if (own_ledger.failed || !ledger_check_repeatable(&own_ledger, &error)) {
        ledger_fail(ledger, &error);
    } else {
        sweep_outcome_merge(ledger->outcome, &outcome, sweep->job);
        judged = outcome.results[0].inputs;
    }
    sweep_outcome_free(&outcome);
    return judged;
}

// Its indices stand for time, so the piece is one expedition, and may end anywhere.
static void run_timed(Ledger *ledger, const InputPart *part, u64 index) {
    const Piece *piece = &ledger->sweep->piece;
    Count end = count_min(piece->end, index + part->count);
    if (piece->first >= end)
        return;
    u64 count = (u64)(end - piece->first);
    double start = seconds_now();
    u64 judged = run_one(ledger, part, index, (u64)piece->first - index, count);
    double share = (seconds_now() - start) /
                   (piece->search_seconds > 0 ? piece->search_seconds : part->search->seconds);
    if (ledger_is_closed(ledger) && share < 1)
        ledger_cut(ledger, piece->first + count_max(judged, (u64)(share * (double)count)));
}

void run_expeditions(Ledger *ledger, const InputPart *part, u64 index) {
    const Piece *piece = &ledger->sweep->piece;
    if (part->search->seconds > 0) {
        run_timed(ledger, part, index);
        return;
    }
    Count skipped = piece->first > index ? piece->first - index : 0;
    for (Count number = (skipped * part->expeditions + part->count - 1) / part->count;
         number < part->expeditions; number++) {
        u64 start = (u64)count_share(part->count, number, part->expeditions);
        u64 count = (u64)count_share(part->count, number + 1, part->expeditions) - start;
        if (index + start >= piece->end)
            return;
        bool begins = !ledger_is_over(ledger);
        u64 judged = begins ? run_one(ledger, part, index, start, count) : 0;
        ledger->has_begun = true;
        if (judged < count) {
            ledger->outcome->reach.provisional = judged > 0;
            ledger_cut(ledger, index + start);
            return;
        }
    }
}
