// Whether a provider flushes subnormals to zero. One result cannot tell: a pow that mistakes every
// subnormal base, or an fmod whose quotient overflows, gives at some inputs just what flushing
// would. A provider that flushes gives that wherever it would show. So it is tried on the edges
// where it would.
#pragma once

#include "conformance/sweep/sweep.h"

// For a loaded job whose rule allows flushing: sets keeps_subnormals in each kernel that is seen
// not to flush its arguments. The edges are those within `ranges`, or with NULL all.
bool mark_who_keeps_subnormals(Platform *platform, Job *job, const IndexedRange *ranges,
                               Error *error);

// Takes back shows_flushing from each result whose provider is seen not to flush.
bool confirm_flushing(const Sweep *sweep, SweepOutcome *outcome, Error *error);
