// A run, set against its history and its known failures; and the reports that say so.
#pragma once

#include "tools/history/history.h"
#include "tools/options/options.h"

// Start from {0}. It owns all of these; any may be NULL.
typedef struct {
    json_t *results, *changes, *baseline_changes, *problems;
    Trends trends;
    const char *name; // of the results' file
} Review;

void review_note(Review *review, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Takes over `results`. `known` may be NULL.
void review_start(Review *review, json_t *results, const char *name, const json_t *known);

// Adds the trends of the first `end` runs and then this one, and the history's problems.
bool review_trends(Review *review, const History *history, size_t end, Error *error);

// What changed since `old`, which is freed. NULL if that is.
json_t *review_against(const Review *review, json_t *old, const char *old_name);

// Sets baseline_changes, unless the baseline is this run or the one before. False, with a note, if
// not every row could be held against it.
bool review_baseline(Review *review, History *history, size_t end, const char *path,
                     const char *previous);

// For when standard output is taken by a file.
void print_problems_to_stderr(const json_t *problems);

bool has_unknown_failure(const Review *review);
void review_free(Review *review);

// Refuses, before the work is done, a report that could not be written.
bool check_reports(const ReportPaths *paths, Error *error);

// Writes all that are named, even after one fails. Returns `status`, or a worse one.
Status write_reports(const Review *review, const ReportPaths *paths, Status status);
