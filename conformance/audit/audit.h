// Every run checks its own checker. The fast paths (the screens, the fast filters, decide.h and the
// counters) are built by the user's compiler and run on the user's device, and either may be wrong.
// Each function here that finds them wrong gives an ERROR_INTERNAL, which ends the run with no
// verdict.
//
//   once for each job   audit_fast_paths()  planted results, right and wrong, go through the very
//                                           code that the run uses, and all that it counts must
//                                           be what MPFR counts
//   for each span       audit_findings()    what came back makes sense, before any of it is used
//                       audit_enclosure()   of each input that the screen left undecided
//                       audit_sample()      the run's own results, at a sample of its inputs
//   at the end          audit_result()      the row does not contradict itself
#pragma once

#include "conformance/inputs/inputs.h"
#include "conformance/oracle/result.h"
#include "providers/platforms/base/platform.h"

// Sets the one message of all these checks, and returns false. `input` may be NULL.
bool audit_failure(Error *error, const Function *function, const Input *input, const char *format,
                   ...) __attribute__((format(printf, 4, 5)));

static inline Judgement judge_result(Oracle *oracle, const Input *input, Value got,
                                     u64 exceptions) {
    oracle_set_input(oracle, input);
    return oracle_judge(oracle, got, (u32)exceptions);
}

// For a loaded job. It calls no code under test, and adds its calls of MPFR to *mpfr_calls.
bool audit_fast_paths(Platform *platform, const Job *job, const InputPlan *plan, int threads,
                      _Atomic u64 *mpfr_calls, Error *error);

// Before a span is screened: clears the counts, and sets the records that it must beat from the
// results so far. The worst_keys are left to the caller.
void start_findings(const Job *job, const Result *results, const Pair *pairs, const Span *span,
                    Findings *findings);

// Afterwards: adds all that the screen decided.
void add_findings(const Job *job, const Findings *findings, const Span *span, Result *results,
                  Pair *pairs);

// NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared
#define FOR_EACH_UNDECIDED(item, findings)                   \
    for (const UndecidedInput *item = (findings)->undecided; \
         item < (findings)->undecided + (findings)->undecided_count; item++)
// NOLINTEND(bugprone-macro-parentheses)

// Also sorts the undecided inputs by offset, but for those of a pilot. If they overflowed, only the
// counters are checked.
bool audit_findings(const Job *job, const Generator *generator, const Span *span,
                    Findings *findings, Error *error);

bool audit_enclosure(Oracle *oracle, const UndecidedInput *undecided, Error *error);

// Holds a judgement that was made from an enclosure against MPFR's.
bool audit_judgement(Oracle *oracle, const UndecidedInput *undecided, const Judgement *claimed,
                     Error *error);

// `results` are those of this span alone, the undecided inputs included.
bool audit_sample(Oracle *oracle, const Job *job, const Span *span, const Findings *findings,
                  const Result *results, Error *error);

// An error or a share that a span reports as a new record must be that large. It takes one call of
// MPFR for each. A worst_key that the span was `given` is not new: if its input no longer has that
// error, the provider is not repeatable, which is no fault of the screen.
bool audit_records(Oracle *oracle, const Job *job, const Findings *findings, const u64 *given,
                   Error *error);

// With `is_complete`, the result counts all the inputs that its records came from.
bool audit_result(Oracle *oracle, const Result *result, bool is_complete, Error *error);
