// What a screen finds in one span of inputs. It only counts: an input that it cannot settle, or
// that a result might name (the worst, a first violation, fault or difference), is left open for
// MPFR.
#pragma once

#include "device_code/check/nearer.h"

enum {
    MAX_COMPARED = 32,
    MAX_PAIRS = MAX_COMPARED * (MAX_COMPARED - 1) / 2,
    EXAMPLES_KEPT = 3,
    UNDECIDED_CAPACITY = 1 << 14
};

// A generator's inputs first + offset stride, for each offset below count (at most 2^28). With a
// stride of 1, their indices in the run differ only in the low 32 bits.
typedef struct {
    u64 first, stride;
    u32 count;
    u32 audit_shift;   // one input in each 2^audit_shift is audited
    u64 index;         // of the first, in the whole run
    bool counts_rated; // the rule leaves some inputs without a bound
    // Each of the platform's blocks holds copies of one input. The audit asks for this, to reach
    // the paths for whole blocks of a sweep with one call of MPFR for each block.
    bool uniform_blocks;
} Span;

// A standing orders inputs by rank and then by lower index: rank << 32 | place.
#define PLACE_BEFORE_SPAN 0xffffffffU
#define PLACE_AFTER_SPAN 0U
#define NO_OFFSET 0xffffffffU
INLINE u32 place_of_offset(u32 offset) { return PLACE_BEFORE_SPAN - 1 - offset; }
INLINE u64 worst_key_of(u32 level, u32 place) { return (u64)level << 32 | place; }

// The host starts the records at what earlier spans found, so that few inputs beat them.
typedef struct {
    u64 max_steps, shows_flushing;
    u64 worst_key; // the worst input has at least this
    u64 checksum;  // of every input, the open ones too; without its weight
    u32 flushed, faults[FAULT_COUNT];
    u32 histogram[BUCKET_COUNT]; // the first bucket is not counted: it has all the rest
    u32 first_violation;
    u32 wrong_values, first_wrong_value; // only if the rule checks flags or errno
    u32 provider_facts;                  // from the host, to add to the signals of each result
    u32 first_faults[FAULT_COUNT][EXAMPLES_KEPT];
    u32 ceilings[CELL_COUNT], misrounded[CELL_COUNT], violations[CELL_COUNT];
} Counters;

// Of the inputs on which two providers differ, by which is the nearer.
typedef struct {
    u32 counts[OUTCOME_COUNT], first[OUTCOME_COUNT];
} PairCounters;

// For first < second. So n providers have pair_index(0, n) pairs.
INLINE u32 pair_index(u32 first, u32 second) { return second * (second - 1) / 2 + first; }

// In place of a provider: the input is one of the audit's sample, and has been tallied like any
// other. It comes with the result of one provider, audited_provider().
#define AUDIT_ONLY 0xffffffffU

typedef struct {
    Input input;
    u64 got;
    Interval value;
    u32 offset;
    u32 provider; // or AUDIT_ONLY
    u32 exceptions;
    u32 rival; // if not 0, the question is only whether this later provider is nearer
    u64 rival_got;
} UndecidedInput;

typedef struct {
    u32 undecided_count; // above UNDECIDED_CAPACITY: some were not stored, and the span must be
                         // redone in parts
    u32 screened, rated; // inputs; the second only if the span counts them
    PairCounters pairs[MAX_PAIRS];
    Counters counters[MAX_COMPARED];
    UndecidedInput undecided[UNDECIDED_CAPACITY];
} Findings;

// GPU threads share one Findings; each CPU thread has its own. These return the old value.
#if ON_GPU
#define SHARED_READ(type, place) (*(volatile type *)&(place))
INLINE u32 take_next(u32 *counter) { return atomicAdd(counter, 1U); }
INLINE u64 raise_to(u64 *record, u64 value) { return atomicMax(record, value); }
INLINE u32 lower_to(u32 *record, u32 value) { return atomicMin(record, value); }
INLINE void raise_ceiling(u32 *record, u32 value) { atomicMax(record, value); }
OUT_OF_LINE void count_up(u32 *counter, u32 more); // block_counters.h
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

INLINE void leave_undecided(Findings *findings, const UndecidedInput *input) {
    u32 slot = take_next(&findings->undecided_count);
    if (slot < UNDECIDED_CAPACITY)
        findings->undecided[slot] = *input;
}

// The audited offset in this one's group; hashed, so that it is not always a round number.
INLINE u32 audited_offset(const Span *span, u32 offset) {
    u32 group = offset >> span->audit_shift;
    u32 within = (u32)splitmix64(span->first + group) & ((1U << span->audit_shift) - 1);
    return group << span->audit_shift | within;
}

// The providers take turns.
INLINE u32 audited_provider(const Span *span, u32 offset, u32 providers) {
    return (offset >> span->audit_shift) % providers;
}
