// How one row stands, and how near it is to its bound. All formats of report agree through this.
#pragma once

#include "tools/results/labels.h"

// From the least alarming to the most.
typedef enum {
    ROW_SKIPPED,
    ROW_PASS,
    ROW_UNRATED,
    ROW_PARTIAL,
    ROW_KNOWN, // it fails, and the file of known failures lists it
    ROW_MISSING,
    ROW_ERROR,
    ROW_FAIL,
    ROW_COUNT
} RowStatus;

// A row that is damaged or contradicts itself is never a pass.
RowStatus row_status(const json_t *row);
const char *row_status_name(RowStatus status);

// Whether the row has figures to show.
bool has_figures(const json_t *row);
bool is_known_failure(const json_t *row);

u64 fault_count(const json_t *row);

// "retargeted" or "modelled"; "" for a native row.
const char *fidelity_mark(const json_t *row);

// A modelled row that passes, but fails at an end of its spread.
bool may_fail(const json_t *row);

// The one bound for all inputs in this unit, "ulp" or "steps"; negative if there is none.
double bound_in(const json_t *row, const char *unit);

// The share of its bound that the row uses, at the worse end of any spread; negative if unknown.
double bound_used(const json_t *row);

// Not negative, and 0 if it is no number.
double figure_of(const json_t *number);
Label figure_text(double ulp);

// The largest error; for a row of an older or damaged file too.
Label largest_text(const json_t *row);

// Why the row is not a plain pass, or "".
void write_reason(Text *reason, const json_t *row);

// The input that shows most about the row, or NULL.
const json_t *telling_example(const json_t *row);

// 2026-12-25 14:47 UTC
Label date_text(const char *date);
