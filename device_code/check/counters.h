// The checker judges a span of inputs without MPFR, on a CPU thread or a GPU. This file holds what
// it is given, and what it hands back. Each result of each provider tries these in order:
//
//     fast_filter_f32.h    on a GPU, binary32 to nearest     two comparisons for a correct result
//     fast_filter.h        any format and rounding mode      a few dozen operations, on all lanes
//     slow_path.h          any result, under the full rule   branching code, one result at a time
//     MPFR, on the host    what is still undecided           microseconds
//
// The checker only counts. It leaves a result undecided if the enclosure is too wide to judge it,
// and also if a report might name its input: as the worst, or as one of the first violations,
// faults or differences. So every input that a user sees was judged by MPFR.
//
// Properties (property_faults.h) are checked beside that. The slow path counts the faults of its
// own results. Those of a result that a filter took are counted afterwards, and if a report might
// name one, the result is left undecided for them alone: see VALUE_COUNTED.
//
// A record is a field that only moves one way, such as the largest error or the first violation.
//
// 1. The host clears a Findings, and starts its records at what earlier spans found, so that few
//    inputs beat them.
// 2. The platform runs the checker. Each result is either counted or put in `undecided`, never
//    both, so the totals do not depend on which path took it, nor on the order of threads.
// 3. The host judges the undecided results, and adds the counters to its own.
#pragma once

#include "device_code/check/nearer.h"

enum {
    MAX_COMPARED = 32,
    MAX_PAIRS = MAX_COMPARED * (MAX_COMPARED - 1) / 2,
    EXAMPLES_KEPT = 3,
    UNDECIDED_CAPACITY = 1 << 14,
    EXCEEDANCE_CAPACITY = 1 << 16
};

// A run of a generator's inputs. An input is known by its offset in the span. With a stride of 1,
// the indices of a span's inputs in the whole run differ only in the low 32 bits.
typedef struct {
    u64 first, stride; // the input at `offset` is the generator's first + offset stride
    u32 count;         // at most 2^28
    u32 audit_shift;   // one input in each 2^audit_shift is audited
    u64 index;         // of the first input, in the whole run
    bool counts_rated; // count the inputs that have a bound, since some have none
    // Each of the platform's blocks holds copies of one input. The audit asks for this, to reach
    // the paths for whole blocks of a sweep with one call of MPFR for each block.
    bool uniform_blocks;
    bool checks_properties; // a pilot does not
    bool in_order;          // each input follows its neighbour, whose result is so at hand
} Span;

// Whether the providers are called for this partner of each input.
INLINE bool calls_partner(const PropertyRule *rule, const Span *span, int partner) {
    return span->checks_properties && needs_partner(rule, partner) &&
           !(partner == PARTNER_BEFORE && span->in_order);
}

// The worst input, by either Ranking, has the highest level and, among equals, the lowest index. A
// key puts that order in one integer, for one atomic maximum: the level above, and a "place" below.
// A place falls as the offset rises, and the two extreme places stand for inputs outside the span.
#define PLACE_BEFORE_SPAN 0xffffffffU
#define PLACE_AFTER_SPAN 0U
#define NO_OFFSET 0xffffffffU
INLINE u32 place_of_offset(u32 offset) { return PLACE_BEFORE_SPAN - 1 - offset; }
INLINE u64 worst_key_of(u32 level, u32 place) { return (u64)level << 32 | place; }
INLINE bool is_in_span(u64 worst_key) {
    return (u32)worst_key != PLACE_BEFORE_SPAN && (u32)worst_key != PLACE_AFTER_SPAN;
}

// Of one provider. Cells, ceilings and buckets are defined in rules/statistics.h.
typedef struct {
    u64 max_steps;                 // record: the most steps between a result and the correct one
    u64 shows_flushing;            // record: 1 once a result has shown that subnormals are flushed
    u64 worst_keys[RANKING_COUNT]; // records: the worst input's key is at least this
    u64 checksum;                  // of every result, undecided ones too; before checksum_weight()
    u64 result_before;           // in order: of the input before the next; the host gives the first
    u32 flushed;                 // results of CLASS_FLUSHED
    u32 too_large, neither_way;  // misrounded results, by Direction; the rest are too small
    u32 faults[FAULT_COUNT];     // results of each fault class
    u32 histogram[BUCKET_COUNT]; // bucket 0 is not counted: it has all the rest
    u32 first_violation;         // record: an offset, or NO_OFFSET
    u32 wrong_values, first_wrong_value; // as Judgement has it; if checks_more_than_values()
    u32 provider_facts;                  // from the host, to add to each result's exceptions
    u32 always_writes;                   // from the host: see Kernel
    u32 thresholds[RANKING_COUNT];       // from the host, or 0: see Exceedance
    u32 first_faults[FAULT_COUNT][EXAMPLES_KEPT]; // records: offsets, in rising order
    u32 ceilings[CELL_COUNT];                     // records
    u32 misrounded[CELL_COUNT];                   // results that are not the correct one
    u32 violations[CELL_COUNT];                   // results that break the rule
} Counters;

// Of the inputs on which two providers differ, by which is the nearer.
typedef struct {
    u32 counts[OUTCOME_COUNT];
    u32 first[OUTCOME_COUNT]; // records: the lowest offset of each outcome
} PairCounters;

// For first < second. So n providers have pair_index(0, n) pairs.
INLINE u32 pair_index(u32 first, u32 second) { return second * (second - 1) / 2 + first; }

// In place of a provider: the input is one of the audit's sample, whose enclosure the host checks
// against MPFR. It has been counted like any other. It comes with the result of one provider,
// audited_provider().
#define AUDIT_ONLY 0xffffffffU

typedef struct {
    Input input;
    u64 got;        // the provider's result
    Interval value; // the screen's enclosure
    u32 offset;     // in the span
    u32 provider;   // or AUDIT_ONLY
    u32 exceptions; // the flags, errno and PROPERTY_FAULTS, if the rule checks them
    u32 rival;      // if not 0, the question is only whether this later provider is nearer
    u64 rival_got;  // that provider's result
    u64 partners[PARTNER_COUNT]; // their results, where a property needs them
} UndecidedInput;

// A counted result whose coarse level is at least a threshold. A search steers by them, so it sets
// one, in a span of at most EXCEEDANCE_CAPACITY inputs. A level is made coarse so that an enclosure
// nearly always decides it.
typedef struct {
    u32 offset, level;
    Direction direction;
} Exceedance;

enum { COARSE_STEP = 8 };
INLINE u32 coarse_level(u32 level) { return level - level % COARSE_STEP; }

typedef struct {
    // Above UNDECIDED_CAPACITY, some were not stored, and the span must be redone in parts.
    u32 undecided_count;
    u32 exceedance_count;
    u32 screened, rated;             // how many inputs were seen, and have a bound (see Span)
    PairCounters pairs[MAX_PAIRS];   // by pair_index()
    Counters counters[MAX_COMPARED]; // by provider
    UndecidedInput undecided[UNDECIDED_CAPACITY];
    Exceedance exceedances[EXCEEDANCE_CAPACITY]; // in any order
} Findings;

// GPU threads share one Findings, so there these are atomic; each CPU thread has its own. Those
// that return a value return the old one.
#if ON_GPU
#define SHARED_READ(type, place) (*(volatile type *)&(place))
INLINE u32 take_next(u32 *counter) { return atomicAdd(counter, 1U); }
INLINE u64 raise_to(u64 *record, u64 value) { return atomicMax(record, value); }
INLINE u32 lower_to(u32 *record, u32 value) { return atomicMin(record, value); }
INLINE void raise_ceiling(u32 *record, u32 value) { atomicMax(record, value); }
EXPORTED void count_up(u32 *counter, u32 more); // block_counters.h
#else
#define SHARED_READ(type, place) (place)
INLINE u32 take_next(u32 *counter) { return (*counter)++; }
INLINE u64 raise_to(u64 *record, u64 value) {
    u64 old = *record;
    *record = value > old ? value : old;
    return old;
}
INLINE u32 lower_to(u32 *record, u32 value) {
    u32 old = *record;
    *record = value < old ? value : old;
    return old;
}
INLINE void raise_ceiling(u32 *record, u32 value) { *record = value > *record ? value : *record; }
INLINE void count_up(u32 *counter, u32 more) { *counter += more; }
#endif

// Raises a cell's ceiling for an error whose level is in this range. False if that leaves open how
// far.
INLINE bool decides_ceiling(u32 *ceiling, u32 level_low, u32 level_high) {
    u32 highest = ceiling_of(level_high);
    if (highest <= *ceiling)
        return true;
    raise_ceiling(ceiling, ceiling_of(level_low));
    return ceiling_of(level_low) == highest;
}

INLINE void leave_undecided(Findings *findings, const UndecidedInput *input) {
    u32 slot = take_next(&findings->undecided_count);
    if (slot < UNDECIDED_CAPACITY)
        findings->undecided[slot] = *input;
}

// Offsets fall into groups of 2^audit_shift. This is the audited one in the group of `offset`. It
// is hashed, so that it is not always a round number.
INLINE u32 audited_offset(const Span *span, u32 offset) {
    u32 group = offset >> span->audit_shift;
    u32 within = (u32)splitmix64(span->first + group) & ((1U << span->audit_shift) - 1);
    return group << span->audit_shift | within;
}

// The providers take turns.
INLINE u32 audited_provider(const Span *span, u32 offset, u32 providers) {
    return (offset >> span->audit_shift) % providers;
}
