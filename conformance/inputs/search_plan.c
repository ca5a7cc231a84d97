#include "conformance/inputs/search_plan.h"

#include <string.h>

#include "conformance/inputs/edges.h"
#include "conformance/inputs/focus.h"
#include "device_code/rules/statistics.h"
#include "support/sort.h"

const char *method_name(SearchMethod method) {
    static const char *const NAMES[METHOD_COUNT] = {"usual", "gather", "grow"};
    return NAMES[method];
}

// By cell, and then by the bytes of the heads and of the tails.
static uint64_t word_of_seed(const void *item, int word, const void *context) {
    const Input *seed = item;
    const Signature *signature = context;
    int number = word - 1;
    return word == 0
               ? cell_of(*signature, *seed)
               : __builtin_bswap64(
                     seed->bits[number < signature->arity ? number
                                                          : MAX_ARITY + number - signature->arity]);
}

static void add_seeds(SearchPlan *plan, const Input *inputs, u64 count, u64 most) {
    u64 taken = count < most - plan->seed_count ? count : most - plan->seed_count;
    for (u64 i = 0; i < taken; i++)
        plan->seeds[plan->seed_count++] = inputs[taken == count ? i : i * count / taken];
}

SearchPlan *search_plan_new(Arena *arena, const Function *function,
                            const IndexedRange ranges[MAX_ARITY], u64 budget, double seconds,
                            const Text *found, KnownInputs known) {
    Signature signature = function->signature;
    Text edges = {0};
    if (known.edges == NULL) {
        list_edges(function, ranges, &edges);
        known.edges = (const Input *)edges.bytes;
        known.edge_count = edges.size / sizeof(Input);
    }
    SearchPlan plan = {signature,
                       {ranges[0], ranges[1], ranges[2], ranges[3]},
                       seconds,
                       .seeds =
                           arena_copy(arena, NULL, known.edge_count * sizeof(Input) + found->size)};
    bool ok = plan.seeds != NULL && !edges.failed;
    if (ok) {
        if (known.focus != NULL)
            memcpy(plan.focus, known.focus, sizeof plan.focus);
        else
            boxes_in_focus(NULL, function, ranges, plan.focus);
        add_seeds(&plan, (const Input *)found->bytes, found->size / sizeof(Input), budget / 2);
        add_seeds(&plan, known.edges, known.edge_count, budget / 2);
        ok = sort_by_words(plan.seeds, plan.seed_count, sizeof(Input),
                           1 + signature.arity * (1 + has_extended_argument(signature)),
                           word_of_seed, &signature);
    }
    text_free(&edges);
    return ok ? ARENA_COPY(arena, &plan) : NULL;
}

// One long restart can go deeper than several short ones, so their number grows slowly: 2 at
// 2^28, and twice as many for each sixteenfold budget.
u64 default_restart_count(u64 budget) {
    int excess = 63 - __builtin_clzll(budget | 1) - 24;
    return 1ULL << (excess > 0 ? excess / 4 : 0);
}
