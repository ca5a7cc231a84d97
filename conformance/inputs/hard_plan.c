// One input in 2^(depth - 1) is a hard case, which says how many must be scanned for each.
#include "conformance/inputs/hard_plan.h"

#include <stdlib.h>
#include <string.h>

#include "conformance/inputs/focus.h"
#include "providers/platforms/base/kernel.h"
#include "support/text.h"

// The inputs in a usual line of the filter: 2^18 in binary64, and 2^9 in binary32.
static int line_log2(const Function *function) {
    return format_of(function->signature.result).precision / 3 + 1;
}

static Count within(Count value, Count low, Count high) {
    return count_min(count_max(value, low), high);
}

// MPFR takes 10 to 50 times as long over these as over exp.
static bool is_slow_in_mpfr(const Function *function) {
    return list_has("erfc gelu lgamma tgamma j0 j1 jn y0 y1 yn cyl_bessel_i0 cyl_bessel_i1 digamma "
                    "erfcinv erfcx erfinv normcdf normcdfinv",
                    function->operation->stem);
}

// Usually 2^24 lines, about a second's work, or 2^16 cases if those come sooner. Beyond a depth of
// 39 the scan grows up to 16 times, and a still greater depth gives fewer cases rather than a run
// of hours.
static Count inputs_to_scan(const HardRequest *request, const Function *function) {
    int rarity = request->depth - 1;
    if (request->count > 0)
        return (Count)request->count << rarity;
    Count lines = within((Count)1 << rarity >> 14, 1 << 24, 1 << 28);
    return count_min(lines << line_log2(function), (Count)1 << (16 + rarity)) >>
           (request->halvings + (is_slow_in_mpfr(function) ? 2 : 0));
}

// A tile is expected to have at most 2^10 cases. A short range has many tiles, for the threads.
static u64 tile_length(int depth, Count total) {
    return (u64)within((total + 1023) / 1024, 64, count_min((Count)1 << (depth + 9), 1ULL << 38));
}

bool check_hard_request(const HardRequest *request, const Function *function, Count total,
                        Error *error) {
    if (has_extended(function->signature))
        return fail(error, ERROR_USAGE,
                    "hard cases cannot be found in long double or binary128, as in %s: give known "
                    "ones with --inputs",
                    function->name);
    if (request->exhaustive && is_conversion(function))
        return fail(error, ERROR_USAGE,
                    "%s has a hard case at every tie: give --hard or --exhaustive, not both",
                    function->name);
    if (request->exhaustive && (total > MOST_INPUTS || total >> (request->depth - 1) > 1ULL << 56))
        return fail(error, ERROR_USAGE,
                    "%s has too many inputs for --hard --exhaustive: narrow --range",
                    function->name);
    int most_log2 = 46 + line_log2(function);
    return request->exhaustive || inputs_to_scan(request, function) <= (Count)1 << most_log2 ||
           fail(error, ERROR_USAGE,
                "so many hard cases at that depth take more than 2^%d inputs to find: lower "
                "--hard-count or --hard-depth",
                most_log2);
}

static void plan_tiles(HardPlan *plan) {
    const HardRequest *request = &plan->request;
    plan->mode = request->exhaustive ? HARD_EXHAUSTIVE : HARD_TILED;
    plan->length = tile_length(request->depth, plan->total);
    plan->portions = (u64)((plan->total + plan->length - 1) / plan->length);
    plan->quota = request->exhaustive ? PORTION_INDICES
                                      : 64 + 4 * (u32)(plan->length >> (request->depth - 1));
    // Enough for lines 64 times shorter than usual, for 256 fits, and to confirm the cases.
    plan->work = (plan->length << 6 >> line_log2(plan->function)) + 256 * WORK_OF_FIT +
                 2ULL * plan->quota * WORK_OF_MPFR_CALL;
}

// A portion may take twice the work that its quota usually needs, and is a second or two at most.
static void plan_sample(HardPlan *plan) {
    const HardRequest *request = &plan->request;
    Count inputs = inputs_to_scan(request, plan->function);
    int rarity = request->depth - 1;
    plan->quota = (u32)within(inputs >> rarity >> 9, 1, 1024);
    plan->scan_quota = (plan->quota + 3) / 4;
    int line = line_log2(plan->function);
    Count for_portion =
        count_min(count_min((Count)plan->quota << rarity, inputs), 1ULL << (24 + line));
    plan->length = (u64)count_min((Count)plan->scan_quota << rarity, for_portion);
    plan->work =
        2 * ((u64)(for_portion >> line) + 8 * WORK_OF_FIT + (u64)plan->quota * WORK_OF_MPFR_CALL);
    plan->portions = (u64)((inputs + for_portion - 1) / for_portion);
    if (request->constructs) {
        plan->constructed = request->count > 0 ? (u32)count_min(request->count, PORTION_INDICES)
                                               : (u32)PORTION_INDICES >> request->halvings;
        plan->portions++;
    }
    plan->key = random_key(random_key(request->seed) + (u64)request->depth);
    boxes_in_focus(NULL, plan->function, plan->ranges, plan->focus);
}

HardPlan *hard_plan_new(const HardRequest *request, const Function *function,
                        const IndexedRange ranges[MAX_ARITY], Count total) {
    HardPlan *plan = calloc(1, sizeof *plan);
    if (plan == NULL)
        return NULL;
    plan->function = function;
    plan->request = *request;
    plan->total = total;
    memcpy(plan->ranges, ranges, sizeof plan->ranges);
    const Signature *signature = &function->signature;
    for (int i = 1; i < signature->arity; i++)
        if (ranges[i].last_index >= ranges[plan->argument].last_index)
            plan->argument = i;
    // The filter works along one argument, and gains nothing on many short rows.
    bool is_one_row = total == (Count)ranges[plan->argument].last_index + 1;
    if (request->exhaustive ||
        (total <= inputs_to_scan(request, function) && (is_one_row || total <= 1 << 20)))
        plan_tiles(plan);
    else
        plan_sample(plan);
    // Nothing is rounded, or the edges have them.
    if (is_integer_format(signature->result) || has_width(function) || is_conversion(function))
        plan->portions = 0;
    return plan;
}

void hard_plan_count(HardPlan *plan, const Input *cases, u32 count, u64 scanned) {
    u64 checksum = 0;
    for (const Input *input = cases; input < cases + count; input++)
        checksum += input_hash(input);
    plan->found += count;
    plan->checksum += checksum;
    plan->overflows += atomic_fetch_add(&plan->scanned, scanned) > ~0ULL - scanned;
}

Count hard_plan_scanned(const HardPlan *plan) {
    return (Count)plan->overflows << 64 | plan->scanned;
}
