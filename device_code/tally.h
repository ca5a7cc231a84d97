// What a screen finds in one span of inputs. It only counts: an input that it cannot settle, or
// that a result might name (the worst, a first violation, a first fault), is left open for MPFR.
#pragma once

#include "device_code/settle.h"

enum { MAX_COMPARED = 8, EXAMPLES_KEPT = 3, OPEN_CAPACITY = 1 << 14 };

// The inputs first + offset stride, for each offset below count (at most 2^28).
typedef struct {
    u64 first, stride;
    u32 count;
    u32 audit_shift; // one input in each 2^audit_shift is audited
} Span;

// A standing orders inputs by rank and then by lower index: rank << 32 | place.
#define PLACE_BEFORE_SPAN 0xffffffffU
#define PLACE_AFTER_SPAN 0U
#define NO_OFFSET 0xffffffffU
INLINE u32 place_of_offset(u32 offset) { return PLACE_BEFORE_SPAN - 1 - offset; }
INLINE u64 standing_of(u32 rank, u32 place) { return (u64)rank << 32 | place; }

// The host starts the records at what earlier spans found, so that few inputs beat them.
typedef struct {
    u64 misrounded, violations, flushed, faults[FAULT_COUNT];
    u64 max_steps, shows_flushing;
    u64 standing; // the worst input has at least this
    u32 first_violation;
    u32 first_faults[FAULT_COUNT][EXAMPLES_KEPT];
} Tally;

#define AUDIT_ONLY 0xffffffffU

typedef struct {
    Input input;
    u64 got;
    Interval value;
    u32 offset;
    u32 provider; // or AUDIT_ONLY
    u32 signals;
} OpenInput;

typedef struct {
    Tally tallies[MAX_COMPARED];
    u32 open_count; // above OPEN_CAPACITY: some were not stored, and the span must be redone in
                    // parts
    OpenInput open[OPEN_CAPACITY];
} Findings;

// GPU threads share one Findings; each CPU thread has its own. These return the old value.
#if ON_GPU
#define SHARED_READ(type, place) (*(volatile type *)&(place))
INLINE u32 take_next(u32 *counter) { return atomicAdd(counter, 1U); }
INLINE void count_up(u64 *counter, u64 more) { atomicAdd(counter, more); }
INLINE u64 raise_to(u64 *record, u64 value) { return atomicMax(record, value); }
INLINE u32 lower_to(u32 *record, u32 value) { return atomicMin(record, value); }
#else
#define SHARED_READ(type, place) (place)
INLINE u32 take_next(u32 *counter) { return (*counter)++; }
INLINE void count_up(u64 *counter, u64 more) { *counter += more; }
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
#endif

INLINE void leave_open(Findings *findings, const OpenInput *input) {
    u32 slot = take_next(&findings->open_count);
    if (slot < OPEN_CAPACITY)
        findings->open[slot] = *input;
}

// The audited offset in this one's group; hashed, so that it is not always a round number.
INLINE u32 audited_offset(const Span *span, u32 offset) {
    u32 group = offset >> span->audit_shift;
    u32 within = (u32)splitmix64(span->first + group) & ((1U << span->audit_shift) - 1);
    return group << span->audit_shift | within;
}
