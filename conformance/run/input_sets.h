// A sample says little by luck alone. So beside its fixed inputs a run may take fresh ones, and
// replay those that earlier runs found, and it tallies the three apart.
#pragma once

#include "conformance/request/request.h"
#include "conformance/results/results.h"
#include "conformance/sweep/sweep.h"

// The plan of a case, with its fresh and replayed parts if it is a sample.
// A search also starts from the rows `found`, which may be NULL.
bool plan_case(const Request *request, const Case *wanted, const Rows *found, InputPlan *plan,
               Error *error);

// `outcome` is that of the fixed inputs. If the plan has others, this sweeps them, adds their
// results to it, and gives each row its tallies.
bool add_tallies(const Request *request, const Sweep *sweep, SweepOutcome *outcome,
                 Results *results, Error *error);
