// A report's rows, grouped and counted, and its verdict in one line.
#pragma once

#include "tools/report/report.h"
#include "tools/results/row_status.h"

// The rows of one function, variant and rounding.
typedef struct {
    json_t *rows, *comparisons;
    char page[96]; // a file name that is safe, and unique even where case is ignored
} Test;

typedef enum { TONE_GOOD, TONE_NOTE, TONE_WARN, TONE_BAD } Tone;

typedef struct {
    const Report *report;
    const json_t *environment;
    json_t *rows;      // the results, then one with the verdict "missing" for each that is gone
    json_t *providers; // the first row of each
    Test *tests;
    size_t test_count;
    size_t counts[ROW_COUNT];
    bool off_hardware; // some row or change is retargeted or modelled
    json_t *by_key, *test_places, *provider_places, *changes, *baseline_changes;
} ReportModel;

bool report_model_init(ReportModel *model, const Report *report, Error *error);
void report_model_free(ReportModel *model);

// A `subject` is a row, or anything else with a row's identifying fields. These may give NULL.
const json_t *row_of(const ReportModel *model, const json_t *subject);
const Test *test_of(const ReportModel *model, const json_t *subject);
const json_t *change_of(const ReportModel *model, const json_t *subject);

// The change that is a regression, since the last run or else since the baseline.
const json_t *regression_of(const ReportModel *model, const json_t *subject);
bool says_regression(const json_t *change);

size_t provider_place(const ReportModel *model, const json_t *subject);

// If a provider has several rows in the test, the most alarming.
const json_t *row_at(const ReportModel *model, const Test *test, size_t provider);

// The text of the bound that the test's rows share.
const char *bound_of(const Test *test);

// Whether to mark the row as the best of its test.
bool is_marked_best(const Test *test, const json_t *row);

const char *title_of(const ReportModel *model);
Tone write_verdict(Text *line, const ReportModel *model);
