// All that a file of results holds. docs/results.md describes the fields.
#pragma once

#include "conformance/results/row.h"

#define RESULTS_FORMAT "ulpscope-results"
#define EVALUATION_FORMAT "ulpscope-eval"
enum { RESULTS_VERSION = 1 };

// Something that a host, a platform or a provider says of itself. Each chooses its own names.
typedef struct {
    const char *name;
    const char *text; // optional: the value, if it is a text
    const char *json; // optional: the value as JSON, if it is neither a text nor a list of texts
    Texts words;      // the value otherwise
} NamedFact;

typedef struct {
    LIST_OF(NamedFact);
} NamedFacts;

// NULL if there is none of that name.
const NamedFact *named_fact(const NamedFacts *facts, const char *name);

// "" or empty if there is none. `facts` may be NULL.
const char *named_text(const NamedFacts *facts, const char *name);
Texts named_words(const NamedFacts *facts, const char *name);

typedef struct {
    const char *name;
    NamedFacts facts;
} PlatformFacts;

typedef struct {
    const char *ulpscope, *date;
    const char *compiler, *mpfr; // optional
    NamedFacts host;
    struct {
        LIST_OF(PlatformFacts);
    } platforms;
    struct {
        LIST_OF(NamedFacts);
    } providers; // each has "provider" and "platform"
    MaybeCount devices, ranks, shards;
    Texts *rule_options;        // optional
    const char *unknown_fields; // optional: those of a later release, as a JSON object
} Environment;

// A provider that a run asked for.
typedef struct {
    const char *provider, *platform;
    bool literal; // it was named, and not matched by a pattern
    bool native;
} WantedProvider;

typedef struct {
    LIST_OF(WantedProvider);
} WantedProviders;

typedef struct {
    Count index, count;        // the index is from 1
    const char *identity;      // a JSON object: what the shards of one run must share
    WantedProviders providers; // "entrants" in a file
    Texts named;               // the functions that were named, and not matched by a pattern
} Shard;

// Start from {0}. A chunk of a run has only rows and comparisons.
typedef struct {
    Arena arena;           // holds all that the other members point to
    bool is_evaluation;    // the format is EVALUATION_FORMAT
    const char *cut_short; // optional
    Shard *shard;          // optional
    Environment environment;
    Rows rows; // "results" in a file
    Comparisons comparisons;
    const char *baseline, *previous, *order; // optional: in a history
    const char *unknown_fields;              // optional
} Results;

void results_free(Results *results);
