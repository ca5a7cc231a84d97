// The results so far, which threads add spans to. Each span starts with the records in them, and
// the screen leaves open only what may beat those.
#pragma once

#include <pthread.h>

#include "conformance/sweep/judge.h"
#include "conformance/sweep/sweep.h"

// The worst input is at least this bad.
typedef struct {
    u32 rank;
    u64 index;
    bool saw_violation; // in the pilot
} Floor;

typedef struct {
    const Sweep *sweep;
    SweepOutcome *outcome;
    Error *error;
    pthread_mutex_t lock; // over all of these
    Floor floors[MAX_COMPARED];
    atomic_bool failed;
    bool has_begun;
} Ledger;

// A search wants one provider's worst input of a span, if that outranks `rank`, record or not.
typedef struct {
    int provider;
    u32 rank;
    bool hurried; // the span is cut short where the screen leaves much of it open
    bool found;
    Example worst;
} Quarry;

// `quarry` may be NULL.
bool ledger_add(Ledger *ledger, Judge *judge, const Generator *generator, Span span, Quarry *quarry,
                Error *error);

// Only raises the records, and counts nothing.
bool ledger_pilot(Ledger *ledger, Judge *judge, const Generator *generator, Span span,
                  Error *error);

// After a failure, or when the run is halted.
bool ledger_is_closed(const Ledger *ledger);

// Also past the deadline, once anything has begun.
bool ledger_is_over(const Ledger *ledger);

// Nothing from `index` on was done.
void ledger_cut(Ledger *ledger, Count index);
bool ledger_was_cut(const Ledger *ledger);

// After a cut. The pilot's records hid lesser errors, so they are taken as the worst inputs, though
// the sweep did not come to them.
bool ledger_adopt_floors(Ledger *ledger, Error *error);

// Keeps the first error; but an internal one explains any other, and takes its place.
void ledger_fail(Ledger *ledger, const Error *error);

// Frees a thread's judge, which may be NULL, and counts its calls of MPFR.
void ledger_dismiss(Ledger *ledger, Judge *judge);

// What the pilot saw must have been seen again.
bool ledger_check_repeatable(const Ledger *ledger, Error *error);

// No result may contradict itself. After a cut, this comes before ledger_adopt_floors().
bool ledger_check_consistent(const Ledger *ledger, Error *error);
