// How each row has fared over many runs, in little memory.
#pragma once

#include <jansson.h>

#include "conformance/results/row_key.h"
#include "generators/portable.h"
#include "support/error.h"

typedef enum { TREND_ABSENT, TREND_PASS, TREND_UNRATED, TREND_FAIL, TREND_ERROR } TrendVerdict;

// The figures are 0 if the row is absent, skipped or an error, and stop at FLT_MAX.
typedef struct {
    float max_ulp;       // over all inputs, the fresh ones too
    float fixed_max_ulp; // over the inputs that every run has
    float misrounded;    // their share that is misrounded
    u8 verdict;          // a TrendVerdict
    bool bits_changed;   // on those inputs, since the last run that measured the row
} TrendPoint;

typedef struct {
    json_t *runs;    // oldest first, the latest run last: {"file", "date"}
    json_t *series;  // for each row_key(), its place in `points`
    size_t capacity; // of runs
    struct Series *points;
} Trends;

// A run's "order" if it has one, and otherwise its date.
const char *order_of(const json_t *results);

// Of each of a summary's "rows". The third and later are of the fixed inputs.
enum {
    SUMMARY_VERDICT,
    SUMMARY_ULP,
    SUMMARY_FIXED_ULP,
    SUMMARY_SHARE,
    SUMMARY_INPUTS,
    SUMMARY_CHECKSUM,
    SUMMARY_REPLAYS
};

// The little of a results file that trends need.
json_t *summary_of(const json_t *results);

// Start from {.capacity = the most runs}.
bool trends_add(Trends *trends, const char *file, const json_t *summary, Error *error);
void trends_free(Trends *trends);

// One point for each run, or NULL.
const TrendPoint *trend_of(const Trends *trends, const json_t *row);
