// All that a run has produced.
#pragma once

#include "tools/options/options.h"

typedef struct {
    json_t *environment;
    json_t *slots; // provider, platform, whether it was named ("literal"), and whether it is
                   // "native"
    json_t *rows, *comparisons;
    json_t *identity; // of a run that is divided
} Gathered;

void gathered_free(Gathered *gathered);

// As --json writes it. `stop` is why the run was cut short, or NULL. NULL if not even the
// environment was gathered.
json_t *gathered_document(const Options *options, const Gathered *gathered, const Error *stop);
