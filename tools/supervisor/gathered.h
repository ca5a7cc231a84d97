// All that a run has produced.
#pragma once

#include "tools/options/options.h"

typedef struct {
    json_t *environment; // the machine and the providers' builds, as the first worker saw them
    // For each provider slot: "provider", "platform", whether the user named it and not a pattern
    // ("literal"), and whether it runs on the hardware that it was written for ("native").
    json_t *slots;
    json_t *rows, *comparisons; // of the steps that are reported, in their order
    json_t *identity;           // see identity.h
} Gathered;

void gathered_free(Gathered *gathered);

// As --json writes it. `stop` is why the run was cut short, or NULL. NULL if not even the
// environment was gathered.
json_t *gathered_document(const Options *options, const Gathered *gathered, const Error *stop);
