// The fast filter under a bound that varies with the input or with the exact value (SHARES_VARY):
// one with several clauses, or an absolute or a relative one. No single Limits can stand for such a
// rule. So filter() goes by the records alone, and what it takes is then held to each lane's bound:
//
//     bounds_of_lanes()       once for each input: bound_at() and allowance_of(), on all lanes
//     keep_within_bounds()    after filter(), for each provider's result
#pragma once

#include "device_code/check/fast_filter.h"

typedef struct {
    Doubles ulps, absolute, relative; // an Allowance; under a bound in steps, `ulps` has those
    Mask rated, in_steps;
    Mask may_misround; // a misrounded result within the allowance simply passes
} LaneBounds;

INLINE Mask lanes_within(const Domain *domain, Doubles x) {
    x = domain->of_magnitude ? abs_of(x) : x;
    return (x >= domain->low) & (x <= domain->high);
}

INLINE Mask lanes_of_clause(const Clause *clause, int arity, const Doubles *arguments) {
    Mask within = every_lane(true);
    UNROLLED
    for (int i = 0; i < MAX_ARITY; i++)
        if (i < arity && !clause->everywhere)
            within &= lanes_within(&clause->domains[i], arguments[i]);
    if (clause->ratio.of_magnitude)
        within &= lanes_within(&clause->ratio, arguments[0] / arguments[1]);
    return within;
}

// `arguments` has MAX_ARITY entries, with zeros past the last argument. The gap below a power of
// two is left out: the filter takes only a correct result there, whose error is 0.
INLINE LaneBounds bounds_of_lanes(const Rule *rule, Rounding rounding, int arity,
                                  const Doubles *arguments) {
    // Where no bound applies, a misrounded result may have to be counted as flushed.
    LaneBounds bounds = {SPREAD(0.0),       SPREAD(0.0),       SPREAD(0.0),
                         every_lane(false), every_lane(false), every_lane(!rule->ftz)};
    Mask unanswered = every_lane(true);
    ROLLED
    for (int i = 0; i < rule->clause_count && any_lane(unanswered); i++) {
        const Clause *clause = &rule->clauses[i];
        Metric metric = clause->metric;
        Mask here = unanswered & lanes_of_clause(clause, arity, arguments);
        unanswered &= not_in(here);
        if (metric == METRIC_NONE || !any_lane(here))
            continue;
        Doubles limit = SPREAD(
            metric < METRIC_CORRECTLY_ROUNDED ? clause->limit : ulps_of_rounding(metric, rounding));
        if (clause->slope != 0)
            limit += pick(is_finite(arguments[0]),
                          abs_of(floor_of(clause->slope * abs_of(arguments[0]))), 0.0);
        bounds.absolute = pick(here, clause->absolute, bounds.absolute);
        if (metric == METRIC_ABSOLUTE)
            bounds.absolute = pick(here, limit, bounds.absolute);
        else if (metric == METRIC_RELATIVE)
            bounds.relative = pick(here, limit, bounds.relative);
        else
            bounds.ulps = pick(here, limit, bounds.ulps);
        bounds.rated |= here;
        if (metric == METRIC_STEPS)
            bounds.in_steps |= here;
        bounds.may_misround = metric == METRIC_CORRECTLY_ROUNDED
                                  ? bounds.may_misround & not_in(here)
                                  : bounds.may_misround | here;
    }
    return bounds;
}

INLINE Doubles larger_of(Doubles a, Doubles b) { return pick(a > b, a, b); }

// Leaves to the slow path those of the filter's results that may break their bound, or take the
// largest share of it. In ulps, the allowance lies between `narrow` and `wide`, whose factors of
// 1 -+ 2^-40 cover all rounding here.
INLINE void keep_within_bounds(const LaneBounds *bounds, const ScaledEnclosure *scaled, Doubles got,
                               Limits limits, Filtered *found) {
    Doubles sum = fused(bounds->relative, scaled->hi, in_ulps(bounds->absolute, scaled->to_ulps));
    Doubles doubt = 2 * bounds->relative * scaled->radius;
    Doubles narrow = larger_of(sum * (1 - 0x1p-40) - doubt, bounds->ulps);
    Doubles wide = larger_of(sum + doubt, bounds->ulps) * (1 + 0x1p-40);
    Doubles to_record = narrow * limits.share_below;
    Doubles most = found->distance + scaled->radius;

    // A correct result has the share 0 if it is beyond the bound. A zero always is, under a
    // relative bound alone, however little the enclosure says of a tiny value.
    Mask has_no_share =
        bounds->in_steps | scaled->overflows |
        (found->distance * (1 - 0x1p-40) - scaled->radius > wide) |
        ((got == 0) & (bounds->ulps + bounds->absolute == 0) & (bounds->relative < 1));
    // Strictly, since the factors are lost on a subnormal allowance.
    Mask is_below = (most < to_record) | (most == 0);
    found->correct &= not_in(bounds->rated) | every_lane(limits.share_below > 1) |
                      (every_lane(limits.share_below > 0) & (has_no_share | is_below));

    if (any_lane(found->misrounded)) {
        Doubles size =
            pick(bounds->in_steps, floor_of(found->outside + scaled->radius + FILTER_MARGIN) + 1,
                 most + FILTER_MARGIN);
        found->misrounded &= bounds->may_misround &
                             (not_in(bounds->rated) | ((size <= narrow) & (size < to_record)));
    }
    found->error = pick(found->correct | found->misrounded, found->error, 0.0);
}
