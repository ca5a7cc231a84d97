// Many results files, in the order of their dates. Only their summaries are read until a run is
// asked for.
#pragma once

#include "support/files.h"
#include "tools/results/trend.h"

enum { MOST_RUNS = 100000 };

// The pattern of the names that nightly gives its runs.
#define NIGHT_NAMES "*T*Z*.json"

// Start from {0}.
typedef struct {
    json_t *files;     // {"path", "order", "baseline"}
    json_t *problems;  // a text for each file that was passed over
    bool has_newer;    // one of those is of a newer format
    Path first_unread; // the earliest of those that has a night's name, or empty
    bool keeps_summaries;
} History;

// A folder gives its *.json, and passes over those that are bad. A bad file named by itself fails.
bool history_add(History *history, const char *path, Error *error);
void history_sort(History *history);
void history_free(History *history);

size_t history_size(const History *history);
const char *history_path(const History *history, size_t index);
bool history_has(const History *history, const char *name); // by the file's name alone

// In full. If it turns out to be damaged, that is noted and the answer is NULL.
json_t *history_read(History *history, size_t index);

// The first of the runs before `end` that is later than these results, which may have their "path".
size_t history_place_after(const History *history, size_t end, const json_t *results);

// Makes new results sort last, even if a wrong clock has dated another run later.
void history_order_last(const History *history, json_t *results);

// The files before `end`, with room for one more run.
bool history_trends(const History *history, size_t end, Trends *trends, Error *error);
