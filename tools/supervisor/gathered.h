// All that a run has produced.
#pragma once

#include "conformance/results/results.h"
#include "tools/options/options.h"

// Start from {0}, and free it with gathered_free().
typedef struct {
    // The environment as the first worker saw it, and the jobs that are reported, in their order.
    Results results;
    WantedProviders providers; // in the arena of `results`
} Gathered;

void gathered_free(Gathered *gathered);

// Gives a shard all that `merge` needs to end as one run would have. For `identity` see identity.h.
void gathered_set_shard(Gathered *gathered, const Options *options, const char *identity);

// Makes the results what --json writes. `stop` is why the run was cut short, or NULL. False if not
// even the environment was gathered.
bool gathered_finish(Gathered *gathered, const Options *options, const Error *stop);
